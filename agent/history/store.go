package history

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"smol/internal/textfile"
)

// Store is the sessions of one workspace.
type Store struct {
	dir, cwd string
	now      func() time.Time
}

// NewStore returns the sessions of the workspace cwd, among all those under root.
func NewStore(root, cwd string, now func() time.Time) Store {
	name := strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(strings.TrimLeft(cwd, `/\`))
	name = strings.ToValidUTF8(name[:min(len(name), 200)], "") // a file name has 255 bytes
	return Store{filepath.Join(root, "--"+name+"--"), cwd, now}
}

// New starts a session.
func (s Store) New() *Log { return create(s.dir, s.cwd, "", s.now) }

// Info describes a saved session.
type Info struct {
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	Time    time.Time `json:"time"`              // of its last change
	Snippet string    `json:"snippet,omitempty"` // what matched a search
	Path    string    `json:"-"`
}

// All yields the sessions, the latest changed first.
func (s Store) All() iter.Seq[Info] { return s.matching("") }

// Open opens the session whose id starts with prefix; with no prefix, the latest.
func (s Store) Open(prefix string) (*Log, error) {
	var found []Info
	for info := range s.matching(prefix) {
		found = append(found, info)
		if prefix == "" {
			break
		}
	}
	switch {
	case len(found) == 1:
		return Open(found[0].Path, s.now)
	case len(found) > 1:
		return nil, fmt.Errorf("%d sessions start with %q; give more of the id", len(found), prefix)
	case prefix == "":
		return nil, fmt.Errorf("there is no session to continue in %s", s.cwd)
	}
	return nil, fmt.Errorf("there is no session %q in %s; /resume lists them", prefix, s.cwd)
}

func (s Store) matching(prefix string) iter.Seq[Info] {
	files, _ := os.ReadDir(s.dir) // no folder, no sessions
	var all []Info
	for _, file := range files {
		name, ok := strings.CutSuffix(file.Name(), ".jsonl")
		if _, id, _ := strings.Cut(name, "_"); ok && strings.HasPrefix(id, prefix) {
			if stat, err := file.Info(); err == nil {
				all = append(all, Info{ID: id, Time: stat.ModTime(), Path: filepath.Join(s.dir, file.Name())})
			}
		}
	}
	slices.SortFunc(all, func(a, b Info) int { return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(b.Path, a.Path)) })
	return func(yield func(Info) bool) {
		for _, info := range all {
			if s.describe(&info) && !yield(info) {
				return
			}
		}
	}
}

// describe reads a file up to its first prompt, and reports whether it is this
// workspace's: /w/shop-api and /w/shop/api share a folder.
func (s Store) describe(info *Info) bool {
	file, err := os.Open(info.Path)
	if err != nil {
		return false
	}
	defer file.Close()
	lines := bufio.NewReader(file)
	row, err := lines.ReadBytes('\n')
	var header Header
	if json.Unmarshal([]byte(textfile.Decode(row)), &header) != nil || header.Cwd != s.cwd {
		return false
	}
	for err == nil && info.Title == "" {
		var e Entry
		row, err = lines.ReadBytes('\n')
		if json.Unmarshal(row, &e) == nil {
			info.Title = Branch{&e}.Title()
		}
	}
	return true
}
