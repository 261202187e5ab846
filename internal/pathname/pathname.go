// Package pathname takes paths apart by their spelling, without looking at the disk.
//
// A path from a transcript or a model may be spelt for another system than this one, so package
// filepath cannot read it. To compare folders whatever their letter case, use project.Key.
package pathname

import (
	"path/filepath"
	"strings"
)

// Slashed returns a path of any system with forward slashes.
func Slashed(path string) string { return strings.ReplaceAll(path, `\`, "/") }

// Plain returns a Windows path without the \\?\ that some programs put before it. Any other path stays as it is.
func Plain(path string) string {
	rest, found := strings.CutPrefix(Slashed(path), "//?/")
	switch {
	case found && strings.HasPrefix(strings.ToUpper(rest), "UNC/"):
		return `\` + path[len("//?/UNC"):]
	case found && strings.Index(rest, ":") == 1:
		return path[len("//?/"):]
	}
	return path
}

// IsAbs reports whether a path of any system begins at a root or a drive.
func IsAbs(path string) bool {
	slashed := Slashed(path)
	return strings.HasPrefix(slashed, "/") || len(slashed) > 2 && slashed[1:3] == ":/"
}

// Split parts a path of any system at its last separator, which neither part keeps.
func Split(path string) (folder, name string) {
	at := strings.LastIndexAny(path, `/\`)
	return path[:max(0, at)], path[at+1:]
}

// Base returns what follows the last separator in a path of any system.
func Base(path string) string {
	_, name := Split(path)
	return name
}

// Inside returns a path of this system relative to folder, if it is that folder or lies below it.
func Inside(path, folder string) (relative string, ok bool) {
	relative, err := filepath.Rel(folder, path)
	if err != nil || !filepath.IsLocal(relative) {
		return "", false
	}
	return relative, true
}
