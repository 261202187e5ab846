package safefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	recordVersion = 1

	// The history keeps the latest keepChanges records that fit in keepBytes.
	keepChanges = 500
	keepBytes   = 64 << 20

	// One change removes at most this much, while all other writers wait.
	maxChange = keepBytes / 2
	maxSteps  = 2000

	// pending holds the record of a change while its steps are being taken.
	pending = "pending"
)

// A Record is one change in the history.
type Record struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	Summary string    `json:"summary"`
	Group   string    `json:"group,omitempty"`
	// Undoes is the number of the change that this one took back, if any.
	Undoes int    `json:"undoes,omitempty"`
	Steps  []Step `json:"steps"`

	// Number counts changes from 1, and is the name of the record's file.
	Number int `json:"-"`
	// Undone says that a later change took this one back.
	Undone bool `json:"-"`
}

// Files returns the steps that are about files and links, not folders.
func (r Record) Files() []Step {
	return slices.DeleteFunc(slices.Clone(r.Steps), func(s Step) bool { return !s.isFile() })
}

func (s Store) path(name string) string { return filepath.Join(s.dir, name+".json") }

// commit saves the record first, so that no text is dropped without a copy.
func (s Store) commit(tx *Tx) error {
	size, err := s.savePending(Record{
		Version: recordVersion, Time: s.now(), Summary: tx.Summary, Group: tx.Group, Undoes: tx.undoes, Steps: tx.steps,
	})
	if err != nil {
		_ = os.Remove(s.path(pending))
		return fmt.Errorf("%w; nothing was changed", failure("keep an undo record in", s.dir, err))
	}
	if err := tx.apply(s.temp()); err != nil {
		s.settle()
		return err
	}
	s.publish(size)
	return nil
}

func (s Store) savePending(r Record) (size int, err error) {
	data, err := json.Marshal(r)
	if err != nil {
		return 0, err
	}
	f, err := os.OpenFile(s.path(pending), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return 0, err
	}
	// Only a record that holds the last copy of some text must outlive a power cut.
	lastCopy := slices.ContainsFunc(r.Steps, func(s Step) bool {
		return s.Before != nil && (s.After == nil || !bytes.HasPrefix(s.After.Data, s.Before.Data))
	})
	return len(data), fill(f, data, lastCopy)
}

// publish gives the pending record its number. The change is made by now, so a
// failure is not the caller's: the next holder of the lock tries again.
func (s Store) publish(size int) {
	next, err := s.nextNumber()
	if err != nil || os.Rename(s.path(pending), s.path(strconv.Itoa(next))) != nil {
		return
	}
	_ = os.Remove(s.path(strconv.Itoa(next - keepChanges)))
	// Weighing the history costs more than a small change does.
	if next%50 == 0 || size > keepBytes/keepChanges {
		s.prune()
	}
}

// nextNumber counts in a file, because listing the history would be a fifth of
// a change's work. The count is not synced, so it is checked against the records.
func (s Store) nextNumber() (int, error) {
	f, err := os.OpenFile(filepath.Join(s.dir, "count"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	var count [12]byte
	_, _ = f.Read(count[:])
	last, _ := strconv.Atoi(string(count[:]))
	if !s.has(last) || s.has(last+1) {
		numbers, err := s.numbers()
		if err != nil {
			return 0, err
		}
		last = append(numbers, 0)[0]
	}
	_, _ = f.WriteAt(fmt.Appendf(nil, "%0*d", len(count), last+1), 0)
	return last + 1, nil
}

func (s Store) has(number int) bool {
	_, err := os.Lstat(s.path(strconv.Itoa(number)))
	return err == nil
}

// prune drops the oldest records that are over the bounds, but never the latest.
func (s Store) prune() {
	numbers, _ := s.numbers()
	var size int64
	for i, n := range numbers {
		path := s.path(strconv.Itoa(n))
		if info, err := os.Stat(path); err == nil {
			size += info.Size()
		}
		if i >= keepChanges || i > 0 && size > keepBytes {
			_ = os.Remove(path)
		}
	}
}

// settle clears up after a change that was cut short: the history gets the
// steps that were taken, and the temporary file goes.
func (s Store) settle() {
	r, err := s.load(pending)
	if errors.Is(err, fs.ErrNotExist) || r.Version > recordVersion {
		return
	}
	r.Steps = slices.DeleteFunc(r.Steps, func(step Step) bool {
		_ = place{Root: step.Root, Path: filepath.Join(filepath.Dir(step.Path), s.temp())}.store(nil, "")
		now, err := step.load(defaultLimit)
		return err == nil && now.same(step.Before)
	})
	if len(r.Files()) == 0 {
		_ = os.Remove(s.path(pending))
	} else if size, err := s.savePending(r); err == nil {
		s.publish(size)
	}
}

func (s Step) isFile() bool { return !s.Before.isDir() && !s.After.isDir() }

// numbers lists the records, latest first.
func (s Store) numbers() ([]int, error) {
	dir, err := os.Open(s.dir)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	numbers := make([]int, 0, len(names))
	for _, name := range names {
		if n, err := strconv.Atoi(strings.TrimSuffix(name, ".json")); err == nil {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	slices.Reverse(numbers)
	return numbers, err
}

func (s Store) load(name string) (Record, error) {
	var r Record
	data, err := os.ReadFile(s.path(name))
	if err == nil {
		err = json.Unmarshal(data, &r)
	}
	if r.Version > recordVersion {
		return Record{Version: r.Version}, fmt.Errorf("%s was written by a newer smol; upgrade to read it", s.path(name))
	}
	return r, failure("read", s.path(name), err)
}
