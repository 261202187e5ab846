// Package index keeps what is known of each file of a project: its hash, role,
// purpose, main symbols and words, and what the recent commits say about it.
//
// [Index.Refresh] lists the files afresh and reads those that changed, so no
// answer is stale. The package writes only its cache, which may be deleted at any
// time. It follows no link, and opens no file that is hidden or named like a secret.
package index

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"smol/internal/config"
	"smol/internal/project"
	"smol/internal/secrets"
)

// An Index describes the files of one project. It serves one goroutine at a time.
type Index struct {
	env   config.Env
	root  string
	given project.Filter

	files       []*File // the latest listing, by path; nil until the cache is loaded
	termsLoaded bool
	history     *History
	kept        sync.Map

	// unsaved counts the bytes of source that a new process would have to read again,
	// and unsavedTerms those that it would have to index again.
	unsaved, unsavedTerms atomic.Int64
}

// New returns the index of the project at root, which is absolute. It touches no file.
// With a zero filter, the one that is stored in the project holds.
func New(env config.Env, root string, filter project.Filter) *Index {
	return &Index{env: env, root: root, given: filter}
}

// Root returns the project's folder.
func (x *Index) Root() string { return x.root }

// A File is what is known of one listed file.
type File struct {
	Path string
	project.Stamp
	Skip    Reason // why the file is left out of the map, if it is
	Sum     string // SHA-256 in hex; empty if skipped
	Role    Role
	Purpose string
	Main    string // its main symbols, as a page lists them
	Symbols int
	Terms   Terms // nil until a search needs them

	// settled says that the file was old enough, when read, for any later edit to change its stamp.
	settled bool
}

// A Listing is the files of a project as they are now. Each list is sorted by path.
type Listing struct {
	Root    string
	Under   string  // the file or folder that was asked for, "." for the whole project
	Files   []*File // the mapped files at or under Under
	Skipped []*File // the other files there
	All     []*File // every listed file of the project, mapped or skipped
	// History is empty unless it was asked for and the project is a repository.
	History *History
	Secrets secrets.Redactor
	// Kept is shared by all listings of an index, for what their users derive from files.
	// A file that may have changed since an earlier listing is another *File.
	Kept *sync.Map
}

// Lookup returns the mapped file at path, wherever in the project it lies, or nil.
func (l *Listing) Lookup(path string) *File {
	i, found := slices.BinarySearchFunc(l.All, path, comparePath)
	if !found || l.All[i].Skip != "" {
		return nil
	}
	return l.All[i]
}

// Below returns the listed files in the folder dir and in its subfolders.
func (l *Listing) Below(dir string) []*File {
	if dir == "." {
		return l.All
	}
	first, _ := slices.BinarySearchFunc(l.All, dir+"/", comparePath)
	end, _ := slices.BinarySearchFunc(l.All, dir+string('/'+1), comparePath)
	return l.All[first:end]
}

// SkipCounts counts the skipped files by reason.
func (l *Listing) SkipCounts() Skipped {
	counts := Skipped{}
	for _, file := range l.Skipped {
		counts[file.Skip]++
	}
	return counts
}

func comparePath(file *File, path string) int { return strings.Compare(file.Path, path) }

// Within reports whether path is dir or lies below it.
func Within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return dir == "." || ok && (rest == "" || rest[0] == '/')
}
