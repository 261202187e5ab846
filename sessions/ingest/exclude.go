package ingest

import (
	"cmp"
	"math"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"smol/internal/config"
	"smol/internal/disk"
	"smol/internal/pathname"
	"smol/internal/project"
	"smol/sessions/store"
)

// An exclusion is one entry of excludeProjects: a folder or a pattern, with everything below it.
type exclusion struct {
	typed    string
	digest   string
	patterns []string // as project.Key spells them: as typed, and with links resolved
	folders  []string // those on this machine that it names
	verdicts sync.Map // by question, since a search asks about every session
}

// spellings matches the ways of writing the home folder, and the endings that mean "and everything below".
var spellings = sync.OnceValues(func() (home, below *regexp.Regexp) {
	return regexp.MustCompile(`^(?:~|\$HOME|\$\{HOME\}|(?i:%USERPROFILE%|\$env:USERPROFILE))(?:[/\\]|$)`),
		regexp.MustCompile(`(?:[/\\]+(?:\*{1,2}|\*\.\*|\.{3}|\.git)?)+$`)
})

// TrimBelow returns a folder without an ending such as /**, which only says "and everything below".
func TrimBelow(typed string) string {
	_, below := spellings()
	return cmp.Or(below.ReplaceAllString(typed, ""), typed)
}

// parseExclusion reports false for a path that is neither absolute nor in the home folder.
func parseExclusion(env config.Env, typed string) (*exclusion, bool) {
	home, _ := spellings()
	pattern := strings.TrimPrefix(strings.TrimSpace(typed), "file://")
	pattern = TrimBelow(strings.ReplaceAll(pattern, `\ `, " ")) // A terminal escapes the spaces of a folder that is dropped on it.
	if prefix := home.FindString(pattern); prefix != "" {
		pattern = filepath.Join(env.Home, pathname.Slashed(pattern[len(prefix):]))
	}
	key := project.Key(pattern)
	onDrive := len(key) > 1 && key[1] == ':'
	if !strings.HasPrefix(key, "/") && !strings.HasPrefix(key, "**/") && !onDrive {
		return nil, false
	}
	e := &exclusion{typed: typed, digest: store.Digest(key), patterns: []string{key}}
	if resolved, err := filepath.EvalSymlinks(pattern); err == nil {
		e.folders = slices.DeleteFunc([]string{pattern}, disk.IsFile)
		e.patterns = append(e.patterns, project.Key(resolved))
		return e, true
	}
	base, rest := doublestar.SplitPattern(filepath.ToSlash(pattern))
	if resolved, err := filepath.EvalSymlinks(base); err == nil && filepath.IsAbs(resolved) {
		e.patterns = append(e.patterns, project.Key(filepath.Join(resolved, rest)))
		e.folders, _ = filepath.Glob(pattern) // A malformed pattern names none.
		e.folders = slices.DeleteFunc(e.folders, disk.IsFile)
	}
	return e, true
}

// matches reports whether the exclusion names a folder, given as a Key, or one of so many levels above it.
func (e *exclusion) matches(key string, levels int) bool {
	type question struct {
		key    string
		levels int
	}
	if verdict, known := e.verdicts.Load(question{key, levels}); known {
		return verdict.(bool)
	}
	verdict := slices.ContainsFunc(e.patterns, func(pattern string) bool {
		matched, _ := doublestar.Match(pattern, key) // A malformed pattern may still be a folder's name.
		return matched || pattern == key
	})
	if parent := path.Dir(key); !verdict && levels > 0 && parent != key {
		verdict = e.matches(parent, levels-1)
	}
	e.verdicts.Store(question{key, levels}, verdict)
	return verdict
}

// excludedBy returns the exclusion that covers a session which began in a folder at some time, or nil.
func (s *Settings) excludedBy(folder string, started int64) *exclusion {
	if len(s.exclusions) == 0 || folder == "" {
		return nil
	}
	for _, e := range s.exclusions {
		if s.covers(e, folder, started) {
			return e
		}
	}
	return nil
}

// covers also follows a project's renames and worktrees. But a folder such as /tmp, which only holds
// one of its worktrees, does not stand for the whole project.
func (s *Settings) covers(e *exclusion, folder string, started int64) bool {
	names, main, depth := s.projects.names(folder, started)
	return e.matches(project.Key(folder), math.MaxInt) || e.matches(project.Key(main), math.MaxInt) ||
		slices.ContainsFunc(names, func(name string) bool { return e.matches(name, depth) })
}

// Excludes reports whether a transcript is neither read nor shown.
func (s *Settings) Excludes(t *store.Transcript) bool {
	return slices.Contains(s.ExcludeHosts, t.Host) || s.excludedBy(t.Project, t.Started) != nil
}

// ExcludesFolder reports whether a session that began in folder at this time would be excluded.
func (s *Settings) ExcludesFolder(folder string, at time.Time) bool {
	return s.excludedBy(folder, at.UnixMilli()) != nil
}

func (s *Settings) hasRule(digest string) bool {
	return slices.ContainsFunc(s.exclusions, func(e *exclusion) bool { return e.digest == digest })
}

// UnusedExclusions returns the entries of excludeProjects that name no folder and no session.
func (s *Settings) UnusedExclusions(catalog *store.Catalog) (unused []string) {
	for _, e := range s.exclusions {
		used := len(e.folders) > 0
		for _, t := range catalog.Transcripts {
			used = used || t.ExcludedBy == e.digest || t.Project != "" && s.covers(e, t.Project, t.Started)
		}
		if !used {
			unused = append(unused, e.typed)
		}
	}
	return unused
}
