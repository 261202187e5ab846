package index

import (
	"context"
	"slices"
	"sync"
	"time"

	"smol/internal/keys"
	"smol/internal/parallel"
	"smol/internal/project"
	"smol/internal/secrets"
)

// settleTime is the coarsest tick of a file system's clock, that of FAT.
const settleTime = 2 * time.Second

// A Request says what Refresh must bring up to date.
type Request struct {
	Path     string // a file or folder as the user gave it; empty for the whole project
	Terms    bool
	History  bool
	Progress Progress
}

// Refresh lists the project's files, and reads those that are new or changed.
func (x *Index) Refresh(ctx context.Context, request Request) (*Listing, error) {
	under, err := x.Relative(request.Path)
	if err != nil {
		return nil, err
	}
	listing := &Listing{Root: x.root, Under: under, History: &History{}, Secrets: keys.Redactor(x.env), Kept: &x.kept}

	var loadingHistory, loadingCache sync.WaitGroup
	defer loadingHistory.Wait()
	if request.History {
		loadingHistory.Go(func() { listing.History = x.loadHistory(ctx, listing.Secrets) })
	}
	loadFiles := sync.OnceFunc(x.loadFiles)
	loadingCache.Go(func() {
		loadFiles()
		if request.Terms {
			x.loadTerms()
		}
	})
	knownPaths := func(yield func(string) bool) {
		loadFiles()
		for _, file := range x.files {
			if !yield(file.Path) {
				return
			}
		}
	}
	listed, err := x.list(ctx, under, knownPaths)
	loadingCache.Wait()
	if err != nil {
		return nil, err
	}

	first := len(x.files) == 0
	err = x.readChanged(ctx, request, listed, listing)
	x.saveCache(first) // also after a cancelled run, so that the next one carries on
	if err != nil {
		return nil, err
	}
	if err := listing.fill(x.files); err != nil {
		return nil, err
	}
	return listing, nil
}

// readChanged makes x.files agree with listed. After an error it holds what was known or read until then.
func (x *Index) readChanged(ctx context.Context, request Request, listed []project.File, listing *Listing) error {
	files := make([]*File, len(listed))
	var stale []int
	known := x.files
	for i, now := range listed {
		files[i], known = seek(known, now.Path)
		if files[i] == nil || files[i].needsReading(now, request.Terms, listing.Secrets) {
			stale = append(stale, i)
		}
	}

	settledBefore := x.env.Now().Add(-settleTime).UnixNano()
	report := throttle(request.Progress, len(stale))
	err := parallel.Workers(ctx, len(stale), func() func(int) error {
		reader := listing.NewReader()
		return func(job int) error {
			i := stale[job]
			file := reader.describe(listed[i], files[i], request.Terms)
			// A file can become readable without changing, when its folder's permissions do.
			file.settled = file.Changed < settledBefore && file.Skip != Unreadable
			x.countUnsaved(files[i], file)
			files[i] = file
			report(job)
			return nil
		}
	})
	x.files = slices.DeleteFunc(files, func(file *File) bool { return file == nil })
	return err
}

// seek finds path in files, which are sorted. The rest serves to seek a later path.
func seek(files []*File, path string) (found *File, rest []*File) {
	for len(files) > 0 && files[0].Path < path {
		files = files[1:]
	}
	if len(files) > 0 && files[0].Path == path {
		return files[0], files[1:]
	}
	return nil, files
}

func (f *File) needsReading(now project.File, wantTerms bool, known secrets.Redactor) bool {
	return !f.settled || f.Stamp != now.Stamp || f.Skip == "" && f.lacks(wantTerms, known)
}

// lacks reports whether f will not do even for the same content: it is without
// the terms that are wanted, or quotes a key that was not known when it was read.
func (f *File) lacks(wantTerms bool, known secrets.Redactor) bool {
	return wantTerms && f.Terms == nil || known.Mask(f.Purpose) != f.Purpose || known.Mask(f.Main) != f.Main
}

// fill sorts the project's files into the listing, and refuses a path that has none.
func (l *Listing) fill(all []*File) error {
	l.All = all
	l.Files = make([]*File, 0, len(all))
	for _, file := range all {
		switch {
		case !Within(file.Path, l.Under):
		case file.Skip == "":
			l.Files = append(l.Files, file)
		case file.Path != l.Under:
			l.Skipped = append(l.Skipped, file)
		}
	}
	if len(l.Files)+len(l.Skipped) == 0 && l.Under != "." {
		_, err := l.Mapped(l.Under)
		return err
	}
	return nil
}
