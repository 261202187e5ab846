// Package codemap maps a project's source: what changed, a page for each
// folder, which files answer a question, and where a symbol is declared and used.
//
// Every answer starts from a fresh listing, so none is stale. Only [Map.Update]
// writes into the project, under .smol, and it never loses what a person wrote
// there. Everything else that is written is a cache. No link is followed, and
// nothing is read from a file that holds secrets.
//
// This package is the façade. The work is done by those below it:
//
//	outline   one file's text ─▶ its symbols
//	index     the project's files ─▶ a listing: hashes, purposes, words
//	find      a listing ─▶ ranked files, outlines, a symbol's source
//	refs      a listing and a declaration ─▶ its uses
//	pages     a listing ─▶ .smol/**/codemap.md, codemap.json
package codemap

import (
	"context"
	"sync"

	"smol/codemap/find"
	"smol/codemap/index"
	"smol/codemap/pages"
	"smol/codemap/refs"
	"smol/internal/config"
	"smol/internal/project"
)

// The results, as the packages that make them define them.
type (
	Found       = find.Found
	File        = find.File
	Symbol      = find.Symbol
	Mention     = find.Mention
	Outline     = find.Outline
	Shown       = find.Shown
	References  = find.References
	Declaration = find.Declaration
	SkippedFile = find.SkippedFile
	Use         = refs.Use
	Report      = pages.Report
	Diff        = pages.Diff
	Skipped     = index.Skipped
	Progress    = index.Progress
)

// A Map is the code map of one project. It is safe for concurrent use, and
// holds what it has learnt in memory, so a server should keep it.
type Map struct {
	env config.Env

	mu    sync.Mutex
	index *index.Index
}

// New returns the map of the project at root, which is absolute. It touches no file.
// With a zero filter, the one that was last given to [Map.Update] holds.
func New(env config.Env, root string, filter project.Filter) *Map {
	return &Map{env: env, index: index.New(env, root, filter)}
}

// Root returns the project's folder.
func (m *Map) Root() string { return m.index.Root() }

// Find ranks the files at or under path for a symbol's name or a question in words.
func (m *Map) Find(ctx context.Context, question, path string, progress Progress) (Found, error) {
	query, err := find.ParseQuery(question)
	if err != nil {
		return Found{}, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	listing, err := m.index.Refresh(ctx, index.Request{Path: path, Terms: true, History: true, Progress: progress})
	if err != nil {
		return Found{}, err
	}
	return find.Search(ctx, listing, query)
}

// Show returns the source of a symbol. The target is a name, Type.Name, PATH:NAME or
// PATH:LINE. Only declarations at or under path count.
func (m *Map) Show(ctx context.Context, target, path string, progress Progress) (Shown, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	listing, parsed, err := m.listFor(ctx, target, path, progress)
	if err != nil {
		return Shown{}, err
	}
	return find.Show(listing, parsed)
}

// Refs returns the uses, at or under path, of a target as Show takes it.
func (m *Map) Refs(ctx context.Context, target, path string, progress Progress) (References, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	listing, parsed, err := m.listFor(ctx, target, path, progress)
	if err != nil {
		return References{}, err
	}
	return find.Refs(ctx, listing, parsed)
}

func (m *Map) listFor(ctx context.Context, target, path string, progress Progress) (*index.Listing, find.Target, error) {
	parsed, err := find.ParseTarget(m.index, target)
	if err != nil {
		return nil, parsed, err
	}
	listing, err := m.index.Refresh(ctx, index.Request{Path: path, Terms: true, Progress: progress})
	return listing, parsed, err
}

// Outline describes the file or folder at path, or the whole project if that is empty.
func (m *Map) Outline(ctx context.Context, path string, progress Progress) (Outline, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	// Only the files of a folder are ordered by history, and git log would slow the first outline of a file.
	listing, err := m.index.Refresh(ctx, index.Request{Path: path, History: !m.index.IsFile(path), Progress: progress})
	if err != nil {
		return Outline{}, err
	}
	return find.Describe(listing), nil
}

// Changes compares the project with its map, and writes nothing into it.
func (m *Map) Changes(ctx context.Context, progress Progress) (Report, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return pages.Changes(ctx, m.index, progress)
}

// Update makes the map, or brings it up to date. It writes only the files that differ.
func (m *Map) Update(ctx context.Context, progress Progress) (Report, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return pages.Update(ctx, m.env, m.index, progress)
}

// Head returns at most limit characters from the start of a project's root page. It is empty if there is no map.
// Secrets and the known keys are redacted before the text is cut.
func Head(root string, limit int, knownKeys ...string) string {
	return pages.Head(root, limit, knownKeys)
}
