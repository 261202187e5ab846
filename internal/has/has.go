// Package has tests a string against several others at once.
package has

import (
	"slices"
	"strings"
)

// AnyPart reports whether s contains one of the parts.
func AnyPart(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// AnyPrefix reports whether s begins with one of the prefixes.
func AnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// AnySuffix reports whether s ends with one of the suffixes.
func AnySuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}
