// Package hidden knows the paths that a host's sandbox hides. No tool may read, quote or name them.
package hidden

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"smol/internal/config"
)

// variable is set by a host with a sandbox, as smol-agent is. It lists absolute
// patterns with forward slashes, in the manner of PATH, for what the sandbox hides.
const variable = "SMOL_HIDDEN"

// GlobQuote makes a path a pattern that matches only itself.
var GlobQuote = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`)

// Paths is the hidden paths, as seen from a project.
type Paths struct {
	root     string
	patterns []string
}

// In returns what the environment hides, for the project at root.
func In(env config.Env, root string) Paths {
	hidden := Paths{root: filepath.ToSlash(root)}
	for _, pattern := range filepath.SplitList(env.Vars[variable]) {
		hidden.patterns = append(hidden.patterns, strings.ToLower(pattern))
		// A file behind a hidden link is also hidden where the link leads.
		matches, _ := doublestar.FilepathGlob(pattern)
		for _, match := range matches {
			if target, err := filepath.EvalSymlinks(match); err == nil && target != match {
				hidden.patterns = append(hidden.patterns, strings.ToLower(GlobQuote.Replace(filepath.ToSlash(target))))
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
		if doublestar.MatchUnvalidated(pattern+"/**", strings.ToLower(path.Join(h.root, file))) {
			return true
		}
	}
	return false
}
