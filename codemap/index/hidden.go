package index

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// hiddenVariable is set by a host with a sandbox, as smol-agent is. It lists absolute
// patterns with forward slashes, in the manner of PATH, for what the sandbox hides.
const hiddenVariable = "SMOL_HIDDEN"

// Hidden is the paths of a project that the map must neither read nor name.
type Hidden struct {
	root     string
	patterns []string
}

// Hidden returns what the environment hides.
func (x *Index) Hidden() Hidden {
	hidden := Hidden{root: filepath.ToSlash(x.root)}
	for _, pattern := range filepath.SplitList(x.env.Vars[hiddenVariable]) {
		hidden.patterns = append(hidden.patterns, strings.ToLower(pattern))
		// The listing follows no link, so a file behind a hidden link is listed where the link leads.
		matches, _ := doublestar.FilepathGlob(pattern)
		for _, match := range matches {
			if target, err := filepath.EvalSymlinks(match); err == nil && target != match {
				hidden.patterns = append(hidden.patterns, strings.ToLower(globQuote.Replace(filepath.ToSlash(target))))
			}
		}
	}
	return hidden
}

// Has reports whether file, a path from the project's root, or a folder above it is hidden. Letter case does not count.
func (h Hidden) Has(file string) bool {
	for _, pattern := range h.patterns {
		if doublestar.MatchUnvalidated(pattern+"/**", strings.ToLower(path.Join(h.root, file))) {
			return true
		}
	}
	return false
}
