package pages

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"smol/internal/safefile"
)

// A Report says how the project differs from its map.
type Report struct {
	Diff
	// Stale are the pages whose summaries are older than their code, from the project's root.
	Stale []string `json:"staleSummaries"`
	// Unsummarised are the pages of changed folders that have no summary.
	Unsummarised []string `json:"-"`
	Skipped      Skipped  `json:"skipped"`
	Files        int      `json:"files"`
	// First says that there was no map to compare with, and Damaged that this is because codemap.json did not parse.
	First   bool `json:"-"`
	Damaged bool `json:"-"`
	// Written are the files that an update wrote or removed, from the project's root.
	Written []string `json:"-"`
}

// Changes compares the project with its map, and writes nothing into it.
func (m *Map) Changes(ctx context.Context, progress Progress) (Report, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s, err := m.survey(ctx, progress)
	if err != nil {
		return Report{}, err
	}
	return s.Report, nil
}

// Update makes the map, or brings it up to date. It writes only the files that differ.
func (m *Map) Update(ctx context.Context, progress Progress) (Report, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	lock := flock.New(m.cachePath("lock"))
	if err := os.MkdirAll(filepath.Dir(lock.Path()), 0o700); err != nil {
		return Report{}, fmt.Errorf("%w; nothing was written. Set SMOL_HOME to a folder that can be written", err)
	}
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return Report{}, err
	}
	defer func() { _ = lock.Close() }()

	s, err := m.survey(ctx, progress)
	if err != nil {
		return Report{}, err
	}
	for _, dir := range s.outdated {
		if err := s.shelf.check(pageFolder(dir)); err != nil {
			return Report{}, err
		}
	}
	if err := m.write(ctx, s); err != nil {
		return Report{}, fmt.Errorf("the map is only partly updated, and no summary is lost; the next update carries on: %w", err)
	}
	return s.Report, nil
}

// write saves the state last, so that a run that is cut short is repeated whole.
func (m *Map) write(ctx context.Context, s *survey) error {
	store := safefile.New(m.env.Data(), m.env.Now)
	err := inParallel(ctx, len(s.outdated), func() func(int) error {
		return func(i int) error { return s.writePage(ctx, store, s.outdated[i]) }
	})
	if err != nil {
		return err
	}
	for _, dir := range s.outdated {
		s.Written = append(s.Written, PagePath(dir))
		if at, found := s.pageAt[dir]; found && (!s.tree.hasPage(dir) || at != pageFolder(dir)) {
			s.shelf.prune(at)
		}
	}
	save := func(name string, data []byte) error {
		s.Written = append(s.Written, path.Join(folderName, name))
		return renameInto(s.shelf.path(name), data, 0o644)
	}
	if m.narrowed() {
		scope, _ := json.MarshalIndent(m.given, "", "  ") // lists of strings always encode
		scope = append(scope, '\n')
		if old, _ := safefile.In(m.root, folderName, scopeName).Read(); !bytes.Equal(old, scope) {
			if err := save(scopeName, scope); err != nil {
				return err
			}
		}
	}
	if s.First || s.dropped > 0 || len(s.ChangedFolders) > 0 {
		return save(stateName, encodeState(s.entries, m.env.Now()))
	}
	return nil
}

// writePage reads the page afresh, since someone may have written a summary in the meantime.
func (s *survey) writePage(ctx context.Context, store safefile.Store, dir string) error {
	at := pageFolder(dir)
	file := s.shelf.path(at, pageName)
	if !s.shelf.folders[at] {
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		}
	}
	switch from, found := s.pageAt[dir]; {
	case !found:
		// A page that is cut short here has no summary to lose, and the next run mends it.
		if err := create(file, s.next(dir, nil), 0o644); !errors.Is(err, fs.ErrExist) {
			return err
		}
	case from != at:
		if err := os.Rename(s.shelf.path(from, pageName), file); err != nil {
			return err
		}
	}
	old, err := s.shelf.read(at)
	if err != nil {
		return err
	}
	if s.reconcile(dir, old).recorded != "" {
		return store.Edit(ctx, safefile.In(s.root, PagePath(dir)), func(old []byte) ([]byte, error) { return s.next(dir, old), nil })
	}
	if data := s.next(dir, old); data != nil {
		return renameInto(file, data, 0o644)
	}
	return os.Remove(file)
}
