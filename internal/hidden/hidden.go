// Package hidden knows the paths that a host's sandbox hides. No tool may read, quote or name them.
package hidden

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"smol/internal/config"
)

// Variable is set by a host with a sandbox, as smol-agent is. It lists absolute
// patterns with forward slashes, in the manner of PATH, for what the sandbox hides.
const Variable = "SMOL_HIDDEN"

var globQuoter = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// Quote returns a pattern that matches only path.
func Quote(path string) string { return globQuoter.Replace(filepath.ToSlash(path)) }

// Covers reports whether pattern matches path or a folder above it. Letter case is ignored, as on macOS and Windows.
func Covers(pattern, path string) bool {
	return doublestar.MatchUnvalidated(strings.ToLower(pattern)+"/**", strings.ToLower(filepath.ToSlash(path)))
}

// Paths is the hidden paths, as seen from a project.
type Paths struct {
	root     string
	patterns []string
}

// Listed returns the paths that the environment's patterns match, for the project at root. It does not look at the disk.
func Listed(env config.Env, root string) Paths {
	return Paths{filepath.ToSlash(root), filepath.SplitList(env.Vars[Variable])}
}

// In is Listed, and also hides where a hidden link leads. Finding those links may walk many folders.
func In(env config.Env, root string) Paths {
	hidden := Listed(env, root)
	for _, pattern := range filepath.SplitList(env.Vars[Variable]) {
		var options []doublestar.GlobOption
		if strings.Contains(pattern, "**") { // It would never end in a circle of links.
			options = append(options, doublestar.WithNoFollow())
		}
		matches, _ := doublestar.FilepathGlob(pattern, options...)
		for _, match := range matches {
			if target, err := filepath.EvalSymlinks(match); err == nil && target != match {
				hidden.patterns = append(hidden.patterns, Quote(target))
			}
		}
	}
	return hidden
}

// Any reports whether anything is hidden.
func (h Paths) Any() bool { return len(h.patterns) > 0 }

// Has reports whether file, a path from the project's root, or a folder above it is hidden. Letter case does not count.
func (h Paths) Has(file string) bool {
	for _, pattern := range h.patterns {
		if Covers(pattern, path.Join(h.root, file)) {
			return true
		}
	}
	return false
}
