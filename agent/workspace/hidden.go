package workspace

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"smol/internal/config"
	"smol/internal/hidden"
)

// hiddenPaths is what neither a command nor a tool may read.
type hiddenPaths struct {
	root     string
	private  func() []string // credentials, and the coding agents' folders
	readable func() []string // the exceptions to those
	patterns []string        // the user's sandbox.hidden, as absolute globs with forward slashes

	maxFolders int // that one pattern may search outside the workspace

	mu      sync.Mutex
	matches []string // where the patterns' matches led when they were last sought; nil before that
}

func newHiddenPaths(env config.Env, root string, policy Policy) (*hiddenPaths, error) {
	h := &hiddenPaths{root: root, maxFolders: maxFolders}
	h.readable = sync.OnceValue(func() []string { return inHome(env, slices.Concat(skillPaths(env), policy.Readable)) })
	h.private = sync.OnceValue(func() []string {
		// A private folder stays readable if the user has opened it as the workspace, or listed it.
		return slices.DeleteFunc(privatePaths(env, root), func(path string) bool {
			return path == root || slices.Contains(h.readable(), path)
		})
	})
	for _, entry := range policy.Hidden {
		patterns, err := patternsFor(env, root, entry)
		if err != nil {
			return nil, fmt.Errorf("%s: sandbox.hidden has %q, %w", env.Data("config.json"), entry, err)
		}
		h.patterns = append(h.patterns, patterns...)
	}
	return h, nil
}

// patternsFor reads an entry of sandbox.hidden in each way that its writer may have meant: as a glob and as a
// plain path, and if it is relative, from the workspace and from the home folder. A bare name counts at any depth.
// A relative entry with ** is the workspace's alone, since it would have all of the home folder searched.
func patternsFor(env config.Env, root, entry string) (patterns []string, err error) {
	entry = strings.TrimRight(filepath.ToSlash(strings.TrimSpace(entry)), "/")
	switch {
	case entry == "":
		return nil, errors.New("which names nothing; give a path or a glob")
	case strings.HasPrefix(entry, "$"), strings.HasPrefix(entry, "%"):
		return nil, errors.New("but variables are not expanded there; write ~ for the home folder")
	case !doublestar.ValidatePattern(entry):
		return nil, errors.New("which is no valid glob; close its bracket, or write ? in its place")
	}
	dirs := []string{root, env.Home}
	if strings.Contains(entry, "**") {
		dirs = dirs[:1]
	}
	for _, dir := range dirs {
		env.Dir = dir
		patterns = append(patterns, hidden.Quote(resolve(env.Expand(entry))))
		if dir == root && entry != "~" && !strings.Contains(entry, "/") {
			patterns = append(patterns, hidden.Quote(root)+"/**/"+entry)
		} else if base, glob := doublestar.SplitPattern(entry); strings.ContainsAny(glob, "*?[{") {
			patterns = append(patterns, strings.TrimSuffix(hidden.Quote(resolve(env.Expand(base))), "/")+"/"+glob)
		}
	}
	slices.Sort(patterns)
	return slices.Compact(patterns), nil
}

// HiddenPatterns returns the user's sandbox.hidden as absolute globs, for the smol server to hide the same.
func (w *Workspace) HiddenPatterns() []string {
	return slices.DeleteFunc(slices.Clone(w.hidden.patterns), func(pattern string) bool { return hidden.Covers(pattern, w.Root) })
}

// all returns the paths to hide from a command.
func (h *hiddenPaths) all() []string { return slices.Concat(h.private(), h.matched()) }

// byUser reports whether sandbox.hidden covers path.
func (h *hiddenPaths) byUser(path string) bool {
	for _, pattern := range h.patterns {
		// A pattern that covers the whole workspace does not count inside it.
		if hidden.Covers(pattern, path) && (!hidden.Covers(pattern, h.root) || !inside(path, h.root)) {
			return true
		}
	}
	return h.within(path, h.matched())
}

// isPrivate reports whether path lies among the credentials or in an agent's folder.
func (h *hiddenPaths) isPrivate(path string) bool { return h.within(path, h.private()) }

func (h *hiddenPaths) within(path string, places []string) bool {
	return slices.ContainsFunc(places, func(place string) bool {
		holdsWorkspace := inside(h.root, place) && inside(path, h.root)
		return inside(strings.ToLower(path), strings.ToLower(place)) && !holdsWorkspace
	})
}
