package sessions

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"smol/sessions/internal/complaint"
	"smol/sessions/store"
)

// keepGiven is how long it is remembered that a session had a hint.
const keepGiven = 30 * 24 * time.Hour

// givenHints remembers which errors a session has had a hint for, as an empty file each. Creating one is
// atomic, so of several commands that fail at once only one gets the hint.
type givenHints struct {
	dir, session string
	now          time.Time
}

func (a *Archive) given(session string) givenHints {
	return givenHints{a.env.Data("cache", "hints"), session, a.env.Now()}
}

func (g givenHints) path(c complaint.Complaint) string {
	return filepath.Join(g.dir, store.Digest(g.session, c.Key))
}

func (g givenHints) has(c complaint.Complaint) bool {
	_, err := os.Stat(g.path(c))
	return err == nil
}

func (g givenHints) add(c complaint.Complaint) (isFirst bool, err error) {
	entries, _ := os.ReadDir(g.dir) // There is no folder before the first hint.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && g.now.Sub(info.ModTime()) > keepGiven {
			_ = os.Remove(filepath.Join(g.dir, entry.Name())) // The next hint tries again.
		}
	}
	if err := os.MkdirAll(g.dir, 0o700); err != nil {
		return false, err
	}
	file, err := os.OpenFile(g.path(c), os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return true, file.Close()
}
