package pages

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"smol/codemap/index"
	"smol/internal/parallel"
)

// A Report says how the project differs from its map.
type Report struct {
	Diff
	// Stale are the pages whose summaries are older than their code, from the project's root.
	Stale []string `json:"staleSummaries"`
	// Unsummarised are the pages of changed folders that have no summary.
	Unsummarised []string      `json:"-"`
	Skipped      index.Skipped `json:"skipped"`
	Files        int           `json:"files"`
	// First says that there was no map to compare with, and Damaged that this is because codemap.json did not parse.
	First   bool `json:"-"`
	Damaged bool `json:"-"`
	// Written are the files that an update wrote or removed, from the project's root.
	Written []string `json:"-"`
}

// Changes compares the project with its map, and writes nothing into it.
func Changes(ctx context.Context, files *index.Index, progress index.Progress) (Report, error) {
	s, err := loadStatus(ctx, files, progress)
	if err != nil {
		return Report{}, err
	}
	return s.report, nil
}

// A status is the project and its map, side by side.
type status struct {
	report  Report
	listing *index.Listing
	tree    tree
	state   state
	dir     *pageDir

	dropped  int
	pageAt   map[string]string // for a source folder, the folder under .smol where its page is now
	outdated []string          // the source folders whose pages must be written or removed
	lists    map[string]string // the listDigests of each folder, as they should be
	// before is the source files of each changed folder at the last update, as folderState takes them.
	before map[string][]string
}

func loadStatus(ctx context.Context, files *index.Index, progress index.Progress) (*status, error) {
	s := &status{pageAt: map[string]string{}, lists: map[string]string{}}
	var loading errgroup.Group
	loading.Go(func() (err error) {
		s.state, err = loadState(files.Root())
		return err
	})
	loading.Go(func() (err error) {
		s.dir, err = openPageDir(files.Root())
		return err
	})
	listing, listErr := files.Refresh(ctx, index.Request{Progress: progress})
	loadErr := loading.Wait()
	if err := cmp.Or(loadErr, listErr); err != nil {
		return nil, err
	}

	s.listing = listing
	s.tree = newTree(listing.Files)
	s.report = Report{
		Stale:   []string{},
		Skipped: listing.SkipCounts(),
		Files:   len(listing.Files),
		First:   s.state.sums == nil,
		Damaged: s.state.damaged,
	}
	s.report.Diff, s.dropped = s.state.compare(listing)
	s.before = s.statesBefore()

	folders := slices.DeleteFunc(s.locatePages(), files.Hidden().Has)
	return s, s.checkPages(ctx, folders)
}

// checkPages finds the pages that are outdated, and those whose summaries are missing or stale.
func (s *status) checkPages(ctx context.Context, folders []string) error {
	type result struct {
		record  summaryRecord
		digests string
		current bool
	}
	results := make([]result, len(folders))
	err := parallel.Each(ctx, len(folders), func(i int) error {
		dir := folders[i]
		var old []byte
		at, found := s.pageAt[dir]
		if found {
			old = s.dir.pages[at]
		}
		p := s.reconcile(dir, old)
		current := found && at == pageFolder(dir) && bytes.Equal(old, s.render(p))
		results[i] = result{p.record, listDigests(p.list), current}
		return nil
	})
	for i, dir := range folders {
		r := results[i]
		if !r.current {
			s.outdated = append(s.outdated, dir)
		}
		if r.digests != "" && (s.tree.hasPage(dir) || r.record.summary != "") {
			s.lists[dir] = r.digests
		}
		_, changed := slices.BinarySearch(s.report.ChangedFolders, dir)
		switch {
		case r.record.summary == "" && changed && s.tree.hasPage(dir):
			s.report.Unsummarised = append(s.report.Unsummarised, Path(dir))
		case r.record.summary != "" && r.record.state != s.stateNow(dir):
			s.report.Stale = append(s.report.Stale, Path(dir))
		}
	}
	return err
}

// locatePages fills in pageAt, and returns the source folders that have or need a page, in order.
func (s *status) locatePages() []string {
	var folders []string
	lacking := map[string]string{} // the folders that lack their page, by their names in lower case
	for _, dir := range slices.Sorted(maps.Keys(s.tree)) {
		if !s.tree.hasPage(dir) {
			continue
		}
		folders = append(folders, dir)
		if _, found := s.dir.pages[pageFolder(dir)]; !found {
			lacking[strings.ToLower(dir)] = dir
		}
	}
	for _, at := range slices.Sorted(maps.Keys(s.dir.pages)) {
		dir := sourceFolder(at)
		// A page follows a folder whose name changed only in case. On many file systems it is the same page.
		if renamed, ok := lacking[strings.ToLower(dir)]; ok && !s.tree.hasPage(dir) && s.pageAt[renamed] == "" {
			dir = renamed
		}
		if s.pageAt[dir] != pageFolder(dir) {
			s.pageAt[dir] = at
			folders = append(folders, dir)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// render returns what a page should hold, or nil if it should go.
func (s *status) render(p page) []byte {
	if p.record.summary == "" && !s.tree.hasPage(p.folder) {
		return nil
	}
	return p.render()
}
