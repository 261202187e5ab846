package pages

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"smol/codemap/index"
	"smol/internal/project"
)

// reconcile parses a page and brings its record in line with its summary.
//
// A summary that the record does not know was written since the last update. It is taken to
// describe the folder as that update left it, unless it is newer than all of the folder's files.
func (s *status) reconcile(dir string, old []byte) page {
	list := s.tree.list(dir)
	p := parsePage(old, dir, list, func(item string) bool { return s.wasGenerated(dir, list, item) })
	summary := p.summaryDigest()
	if summary == "" || summary == p.record.summary {
		p.record.summary = summary
		return p
	}
	p.record = summaryRecord{summary, s.stateNow(dir)}
	if before, changed := s.before[dir]; changed && !s.pageIsNewest(dir) {
		p.record.state = folderState(before)
	}
	return p
}

// pageIsNewest reports whether a folder's page was written after the last change to the folder's files.
func (s *status) pageIsNewest(dir string) bool {
	page, pageErr := os.Lstat(s.dir.path(s.pageAt[dir], pageName))
	folder, folderErr := os.Lstat(filepath.Join(s.listing.Root, dir))
	// A folder's own time tells when a file was removed from it.
	if errors.Join(pageErr, folderErr) != nil || !folder.ModTime().Before(page.ModTime()) {
		return false
	}
	written := page.ModTime().UnixNano()
	return !slices.ContainsFunc(s.tree[dir], func(file *index.File) bool { return file.Changed >= written })
}

// folderState digests the source files of one folder, each given as its path, a space and its hash.
func folderState(files []string) string { return digest(slices.Sorted(slices.Values(files))) }

func (s *status) stateNow(dir string) string {
	var files []string
	for _, file := range s.tree[dir] {
		if index.IsSource(file.Path) {
			files = append(files, file.Path+" "+file.Sum)
		}
	}
	return folderState(files)
}

// statesBefore returns the source files that each changed folder had at the last update.
func (s *status) statesBefore() map[string][]string {
	before := map[string][]string{}
	if s.report.First {
		return before
	}
	for _, dir := range s.report.ChangedFolders {
		before[dir] = nil
	}
	for file, sum := range s.state.sums {
		dir := project.Parent(file)
		if files, changed := before[dir]; changed && index.IsSource(file) {
			before[dir] = append(files, file+" "+sum)
		}
	}
	return before
}
