// Package hidden knows the paths that a host's sandbox hides. No tool may read, quote or name them.
package hidden

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"smol/internal/config"
)

// Variable is set by a host with a sandbox, as smol-agent is. It lists absolute
// patterns with forward slashes, in the manner of PATH, for what the sandbox hides.
const Variable = "SMOL_HIDDEN"

var globQuoter = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// Quote returns a pattern that matches only path.
func Quote(path string) string { return globQuoter.Replace(filepath.ToSlash(path)) }

// Covers reports whether pattern matches path or a folder above it. Letter case is ignored, as on macOS and Windows.
func Covers(pattern, path string) bool { return matches(pattern+"/**", path) }

func matches(pattern, path string) bool {
	return doublestar.MatchUnvalidated(fold(pattern), fold(filepath.ToSlash(path)))
}

// fold also joins a letter and its accent, which macOS may store apart.
func fold(name string) string { return norm.NFC.String(strings.ToLower(name)) }

// Paths is the hidden paths, as seen from a project.
type Paths struct {
	root     string
	patterns []string
}

// Listed returns the paths that the environment's patterns match, for the project at root. It does not look at the disk.
func Listed(env config.Env, root string) Paths {
	return Paths{filepath.ToSlash(root), filepath.SplitList(env.Vars[Variable])}
}

// In is Listed, and also hides where a hidden link leads: one that a pattern spells out
// before its first wildcard, or one that it matches in the project. It lists no folder outside the project.
func In(env config.Env, root string) Paths {
	hidden := Listed(env, root)
	var globs []string
	for _, pattern := range filepath.SplitList(env.Vars[Variable]) {
		literal, glob := doublestar.SplitPattern(pattern + "/")
		resolved, err := filepath.EvalSymlinks(literal)
		if err != nil {
			continue // Nothing lies there to be matched.
		}
		pattern = path.Join(Quote(resolved), glob)
		hidden.patterns = append(hidden.patterns, pattern)
		if glob != "" && overlap(resolved, root) {
			globs = append(globs, pattern)
		}
	}
	if len(globs) > 0 {
		hidden.patterns = append(hidden.patterns, targetsOfLinks(root, globs)...)
	}
	return hidden
}

// overlap reports whether one of two folders holds the other.
func overlap(a, b string) bool { return Covers(Quote(a), b) || Covers(Quote(b), a) }

// targetsOfLinks returns a pattern for the target of each link under root that one of the globs matches.
func targetsOfLinks(root string, globs []string) (targets []string) {
	// A folder that cannot be listed is passed over, as it is by the tools.
	_ = filepath.WalkDir(root, func(file string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil: // The root is missing.
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.Type() == fs.ModeSymlink && slices.ContainsFunc(globs, func(glob string) bool { return matches(glob, file) }):
			if target, err := filepath.EvalSymlinks(file); err == nil {
				targets = append(targets, Quote(target))
			}
		}
		return nil
	})
	return targets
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
