package pages

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"smol/codemap/index"
	"smol/internal/config"
	"smol/internal/parallel"
	"smol/internal/project"
	"smol/internal/safefile"
)

// Update makes the map, or brings it up to date. It writes only the files that differ.
func Update(ctx context.Context, env config.Env, files *index.Index, progress index.Progress) (Report, error) {
	lock := flock.New(files.CachePath("lock"))
	if err := os.MkdirAll(filepath.Dir(lock.Path()), 0o700); err != nil {
		return Report{}, fmt.Errorf("%w; nothing was written. Set SMOL_HOME to a folder that can be written", err)
	}
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return Report{}, err
	}
	defer func() { _ = lock.Close() }()

	s, err := loadStatus(ctx, files, progress)
	if err != nil {
		return Report{}, err
	}
	for _, dir := range s.outdated {
		if err := s.dir.check(pageFolder(dir)); err != nil {
			return Report{}, err
		}
	}
	if err := s.write(ctx, env, files); err != nil {
		return Report{}, fmt.Errorf("the map is only partly updated, and no summary is lost; the next update carries on: %w", err)
	}
	return s.report, nil
}

// A writer changes the files in .smol.
type writer struct {
	*status
	root  *os.Root // of .smol
	store safefile.Store
}

// write saves the state last, so that a run that is cut short is repeated whole.
func (s *status) write(ctx context.Context, env config.Env, files *index.Index) error {
	if err := os.MkdirAll(s.dir.root, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(s.dir.root)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	w := writer{s, root, safefile.New(env.Data(), env.Now)}

	if err := w.writePages(ctx); err != nil {
		return err
	}
	if filter, narrows := files.GivenFilter(); narrows {
		if err := w.writeScope(filter); err != nil {
			return err
		}
	}
	if s.report.First || s.dropped > 0 || len(s.report.ChangedFolders) > 0 || !maps.Equal(s.lists, s.state.lists) {
		return w.writeFile(stateName, encodeState(s.listing.Files, s.lists, env.Now()))
	}
	return nil
}

func (w writer) writePages(ctx context.Context) error {
	err := parallel.Each(ctx, len(w.outdated), func(i int) error { return w.writePage(ctx, w.outdated[i]) })
	if err != nil {
		return err
	}
	for _, dir := range w.outdated {
		w.report.Written = append(w.report.Written, Path(dir))
		if at, found := w.pageAt[dir]; found && (!w.tree.hasPage(dir) || at != pageFolder(dir)) {
			w.prune(at)
		}
	}
	return nil
}

// writePage reads the page afresh, since someone may have written a summary in the meantime.
func (w writer) writePage(ctx context.Context, dir string) error {
	next := func(old []byte) []byte { return w.render(w.reconcile(dir, old)) }
	at := pageFolder(dir)
	name := path.Join(at, pageName)
	if !w.dir.folders[at] {
		if err := w.root.MkdirAll(at, 0o755); err != nil {
			return err
		}
	}
	from, found := w.pageAt[dir]
	switch {
	case !found:
		// A new page that is cut short has no summary to lose, and the next run completes it.
		if err := w.create(name, next(nil)); !errors.Is(err, fs.ErrExist) {
			return err
		}
	case from != at:
		if err := w.root.Rename(path.Join(from, pageName), name); err != nil {
			return err
		}
	}

	old, err := w.dir.read(at)
	if err != nil {
		return err
	}
	p := w.reconcile(dir, old)
	switch {
	case p.record.summary != "":
		file := safefile.In(w.listing.Root, Path(dir))
		return w.store.Edit(ctx, file, func(old []byte) ([]byte, error) { return next(old), nil })
	case w.tree.hasPage(dir):
		return safefile.WriteGenerated(w.root, name, p.render(), 0o644)
	}
	return w.root.Remove(name)
}

// create writes a file that must not exist yet.
func (w writer) create(name string, data []byte) error {
	file, err := w.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// prune removes dir and the folders above it, as far as they are empty.
func (w writer) prune(dir string) {
	for dir != "." && w.root.Remove(dir) == nil {
		dir = path.Dir(dir)
	}
}

func (w writer) writeScope(filter project.Filter) error {
	scope, _ := json.MarshalIndent(filter, "", "  ") // lists of strings always encode
	scope = append(scope, '\n')
	old, _ := safefile.In(w.listing.Root, index.Folder, index.ScopeName).Read()
	if bytes.Equal(old, scope) {
		return nil
	}
	return w.writeFile(index.ScopeName, scope)
}

func (w writer) writeFile(name string, data []byte) error {
	w.report.Written = append(w.report.Written, path.Join(index.Folder, name))
	return safefile.WriteGenerated(w.root, name, data, 0o644)
}
