// Package codemap maps a project's source: what changed, a page for each
// folder, and which files answer a question.
//
// Every answer starts from a fresh listing, so none is stale. Only [Map.Update]
// writes into the project, under .smol, and it never loses a summary. Everything
// else that is written is a cache. No link is followed, and nothing is read
// from a file that holds secrets.
package codemap

import (
	"sync"
	"sync/atomic"

	"smol/internal/config"
	"smol/internal/project"
)

// A Map is the code map of one project. It is safe for concurrent use, and
// holds what it has learnt in memory, so a server should keep it.
type Map struct {
	env   config.Env
	root  string
	given project.Filter

	mu      sync.Mutex
	entries []*entry // the latest listing, by path; nil until the cache is loaded
	indexed bool     // whether the cached terms were loaded
	// The bytes of source that a new process would have to read again, and to index again.
	unsaved, unsavedTerms atomic.Int64
	history               *history
}

// New returns the map of the project at root, which is absolute. It touches no file.
// With a zero filter, the one that was last given to [Map.Update] holds.
func New(env config.Env, root string, filter project.Filter) *Map {
	return &Map{env: env, root: root, given: filter}
}

// Root returns the project's folder.
func (m *Map) Root() string { return m.root }

// Progress hears how many of the files that a long run must read are done. It may be nil.
type Progress func(done, total int)
