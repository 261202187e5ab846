package safefile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	// The history keeps the latest keepChanges records that fit in keepBytes.
	keepChanges = 500
	keepBytes   = 64 << 20

	// Its size is checked after about this many changes or bytes.
	weighChanges = 50
	weighBytes   = 4 << 20

	// One change removes at most this much, while all other writers wait.
	maxChange = keepBytes / 2
	maxSteps  = 2000

	// pending holds the record of a change while its steps are being taken.
	pending = "pending"
)

func (s Store) path(name string) string { return filepath.Join(s.dir, name+".json") }

// commit saves the record first, so that no text is dropped without a copy.
// The record and the new file are synced side by side, which saves a tenth of a change's time.
func (s Store) commit(tx *Tx, author Author) error {
	size, saved, err := s.savePending(Record{
		Version: recordVersion, Time: s.now(), Author: author,
		Summary: tx.Summary, Group: tx.Group, Format: tx.Format, Undoes: tx.undoes, Steps: tx.steps,
	})
	if err != nil {
		_ = os.Remove(s.path(pending))
		return fmt.Errorf("%w; nothing was changed", err)
	}
	nextNumber := inBackground(s.makeRoom)
	applyErr := tx.apply(s.temp(), saved)
	number := nextNumber()
	saveErr := saved()
	if err := cmp.Or(applyErr, saveErr); err != nil {
		s.settle()
		return err
	}
	s.publish(number, size)
	return nil
}

// inBackground runs fn in the background, and returns a function that waits for its result.
func inBackground[T any](fn func() T) func() T {
	result := sync.OnceValue(fn)
	go result()
	return result
}

// savePending writes the record. It is safe once saved has returned nil.
func (s Store) savePending(r Record) (size int, saved func() error, err error) {
	failed := func(err error) error { return failure("keep an undo record in", s.dir, err) }
	data, err := r.encode()
	if err != nil {
		return 0, nil, failed(err)
	}
	f, err := os.OpenFile(s.path(pending), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return 0, nil, failed(err)
	}
	if _, err := f.Write(data); err != nil {
		_ = f.Close()
		return 0, nil, failed(err)
	}
	// Only a record that holds the last copy of some text must outlive a power cut.
	return len(data), inBackground(func() error { return failed(finish(f, r.holdsLastCopy())) }), nil
}

// makeRoom drops the record that the next one pushes out, and returns the next
// one's number, or 0 if the history cannot be read.
func (s Store) makeRoom() int {
	next, err := s.nextNumber()
	if err == nil && next > keepChanges {
		_ = os.Remove(s.path(strconv.Itoa(next - keepChanges)))
	}
	return next
}

// publish gives the pending record its number. The change is made by now, so a
// failure is not the caller's: the next holder of the lock tries again.
func (s Store) publish(number, size int) {
	rename := func() error { return os.Rename(s.path(pending), s.path(strconv.Itoa(number))) }
	if number == 0 || retryInUse(rename) != nil {
		return
	}
	// Checking the history's size costs more than a change does, so small records do it seldom.
	if number%min(max(weighBytes/size, 1), weighChanges) == 0 {
		s.prune()
	}
}

// nextNumber counts in a file, because listing 500 records adds a tenth to
// a change's time. The count is not synced, so it is checked against the records.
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
		last = 0
		if len(numbers) > 0 {
			last = numbers[0]
		}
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
		_ = place{Root: step.Root, Path: filepath.Join(filepath.Dir(step.Path), s.temp())}.store(nil, "", noWait)
		now, err := step.load(defaultLimit)
		return err == nil && now.same(step.Before)
	})
	if len(r.Files()) == 0 {
		_ = os.Remove(s.path(pending))
	} else if size, saved, err := s.savePending(r); err == nil && saved() == nil {
		s.publish(s.makeRoom(), size)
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
		r, err = decodeRecord(data)
	}
	if r.Version > recordVersion {
		return Record{Version: r.Version}, fmt.Errorf("%s was written by a newer smol; upgrade to read it", s.path(name))
	}
	return r, failure("read", s.path(name), err)
}
