package pages

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"smol/internal/project"
)

// A survey is the project and its map, side by side.
type survey struct {
	Report
	root     string
	entries  []*entry
	tree     tree
	state    state
	dropped  int
	shelf    *shelf
	pageAt   map[string]string // for a source folder, the folder under .smol where its page is now
	outdated []string          // the source folders whose pages must be written or removed
	// before is the source files of each changed folder at the last update, as folderState takes them.
	before map[string][]string
}

func (m *Map) survey(ctx context.Context, progress Progress) (*survey, error) {
	s := &survey{root: m.root, pageAt: map[string]string{}}
	var group errgroup.Group
	group.Go(func() (err error) { s.state, err = loadState(m.root); return err })
	group.Go(func() (err error) { s.shelf, err = openShelf(m.root); return err })
	var err error
	s.entries, s.Skipped, err = m.refresh(ctx, request{under: ".", progress: progress})
	if err = cmp.Or(group.Wait(), err); err != nil {
		return nil, err
	}
	s.tree, s.Files, s.First, s.Damaged = newTree(s.entries), len(s.entries), s.state.sums == nil, s.state.damaged
	s.Diff, s.dropped = s.state.compare(m.root, s.entries)
	s.before = s.statesBefore()

	return s, s.judgePages(ctx)
}

// judgePages finds the pages that are outdated, and those whose summaries are missing or stale.
func (s *survey) judgePages(ctx context.Context) error {
	folders := s.placePages()
	pages, current := make([]page, len(folders)), make([]bool, len(folders))
	err := inParallel(ctx, len(folders), func() func(int) error {
		return func(i int) error {
			at, found := s.pageAt[folders[i]]
			pages[i] = s.reconcile(folders[i], s.shelf.pages[at])
			current[i] = found && at == pageFolder(folders[i]) && bytes.Equal(s.shelf.pages[at], s.render(pages[i]))
			return nil
		}
	})
	s.Stale = []string{}
	for i, dir := range folders {
		if !current[i] {
			s.outdated = append(s.outdated, dir)
		}
		_, changed := slices.BinarySearch(s.ChangedFolders, dir)
		switch p := pages[i]; {
		case p.recorded == "" && changed && s.tree.hasPage(dir):
			s.Unsummarised = append(s.Unsummarised, PagePath(dir))
		case p.recorded != "" && p.described != s.stateNow(dir):
			s.Stale = append(s.Stale, PagePath(dir))
		}
	}
	return err
}

// placePages fills in pageAt, and returns the source folders that have or need a page, in order.
func (s *survey) placePages() []string {
	var folders []string
	lacking := map[string]string{} // by their names in lower case
	for _, dir := range slices.Sorted(maps.Keys(s.tree)) {
		if s.tree.hasPage(dir) {
			folders = append(folders, dir)
			if _, found := s.shelf.pages[pageFolder(dir)]; !found {
				lacking[strings.ToLower(dir)] = dir
			}
		}
	}
	for _, at := range slices.Sorted(maps.Keys(s.shelf.pages)) {
		dir := sourceFolder(at)
		// A page follows a folder whose name changed only in case. On many file systems it is the same page.
		if renamed, ok := lacking[strings.ToLower(dir)]; ok && !s.tree.hasPage(dir) && s.pageAt[renamed] == "" {
			dir = renamed
		}
		if s.pageAt[dir] != pageFolder(dir) {
			s.pageAt[dir], folders = at, append(folders, dir)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// next returns what a folder's page should hold, or nil if it should go.
func (s *survey) next(dir string, old []byte) []byte { return s.render(s.reconcile(dir, old)) }

func (s *survey) render(p page) []byte {
	if p.recorded == "" && !s.tree.hasPage(p.folder) {
		return nil
	}
	return p.render()
}

// reconcile parses a page and brings its record in line with its summary.
//
// A summary that the record does not know was written since the last update. It is taken to
// describe the folder as that update left it, unless it is newer than all of the folder's files.
func (s *survey) reconcile(dir string, old []byte) page {
	p := parsePage(old, dir, s.tree.section(dir), func(line string) bool { return s.onceListed(dir, line) })
	summary := p.summary()
	if summary == "" || summary == p.recorded {
		p.recorded = summary
		return p
	}
	p.recorded, p.described = summary, s.stateNow(dir)
	if before, changed := s.before[dir]; changed && !s.writtenLast(dir) {
		p.described = folderState(before)
	}
	return p
}

func (s *survey) writtenLast(dir string) bool {
	written, err := os.Lstat(s.shelf.path(s.pageAt[dir], pageName))
	folder, errFolder := os.Lstat(filepath.Join(s.root, dir)) // its time tells when a file was removed
	return errors.Join(err, errFolder) == nil && folder.ModTime().Before(written.ModTime()) &&
		!slices.ContainsFunc(s.tree[dir], func(e *entry) bool { return e.Changed >= written.ModTime().UnixNano() })
}

// folderState digests the paths and hashes of the source files in one folder.
func folderState(files []string) string { return digest(slices.Sorted(slices.Values(files))) }

func (s *survey) stateNow(dir string) string {
	var files []string
	for _, e := range s.tree[dir] {
		if isSource(e.Path) {
			files = append(files, e.Path+" "+e.Sum)
		}
	}
	return folderState(files)
}

func (s *survey) statesBefore() map[string][]string {
	before := map[string][]string{}
	if s.First {
		return before
	}
	for _, dir := range s.ChangedFolders {
		before[dir] = nil
	}
	for p, sum := range s.state.sums {
		if files, changed := before[project.Parent(p)]; changed && isSource(p) {
			before[project.Parent(p)] = append(files, p+" "+sum)
		}
	}
	return before
}
