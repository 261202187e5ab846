package history

import (
	"bytes"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"smol/internal/textfile"
)

// Log is one session's tree, and the leaf from which it goes on. It is safe for concurrent use.
type Log struct {
	Header
	Path    string
	Damaged int // lines that could not be read

	now     func() time.Time
	mu      sync.Mutex
	entries []*Entry
	byID    map[string]*Entry
	leaf    *string
	used    Usage
	pending bytes.Buffer // lines not yet in the file
	started bool         // a session in which nothing was said leaves no file
}

func create(dir, cwd, parent string, now func() time.Time) *Log {
	h := Header{Type: "session", Version: Version, ID: uuid.NewString(), Time: stamp(now), Cwd: cwd, Parent: parent}
	name := strings.ReplaceAll(h.Time.Format("2006-01-02T15-04-05.000Z"), ".", "-") + "_" + h.ID + ".jsonl"
	l := &Log{Header: h, Path: filepath.Join(dir, name), now: now, byID: map[string]*Entry{}}
	l.pending.Write(Line(h))
	return l
}

func stamp(now func() time.Time) time.Time { return now().UTC().Truncate(time.Millisecond) }

// Line is a header or an entry as a file holds it.
func Line(v any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // the only raw JSON in an entry was checked when it arrived
	return out.Bytes()
}

// Open reads a session. Its leaf is its last entry.
func Open(path string, now func() time.Time) (*Log, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	l := &Log{Path: path, now: now, byID: map[string]*Entry{}, started: true}
	head, body, _ := strings.Cut(textfile.Decode(data), "\n")
	if json.Unmarshal([]byte(head), &l.Header) != nil || l.Type != "session" {
		return nil, fmt.Errorf("%s is not a session", path)
	}
	if l.Version != Version {
		return nil, fmt.Errorf("%s has format version %d, and this smol-agent reads version %d", path, l.Version, Version)
	}
	for row := range strings.Lines(body) {
		var e Entry
		switch {
		case strings.TrimSpace(row) == "":
		case json.Unmarshal([]byte(row), &e) != nil || e.ID == "" || l.byID[e.ID] != nil:
			l.Damaged++
		default:
			if e.Parent != nil && l.byID[*e.Parent] == nil {
				e.Parent = l.leaf // its own was on a damaged line
			}
			l.add(&e)
		}
	}
	if !bytes.HasSuffix(data, []byte("\n")) {
		l.pending.WriteByte('\n') // or the next entry would join the torn one
	}
	return l, nil
}

func (l *Log) add(e *Entry) {
	l.entries = append(l.entries, e)
	l.byID[e.ID] = e
	l.leaf = &e.ID
	l.used.Add(e.Usage)
	if e.Message != nil {
		l.used.Add(e.Message.Usage)
	}
}

// Append adds entries below the leaf, and writes them.
func (l *Log) Append(entries ...Entry) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, e := range entries {
		for e.ID == "" || l.byID[e.ID] != nil {
			var id [4]byte
			rand.Read(id[:])
			e.ID = hex.EncodeToString(id[:])
		}
		e.Parent = l.leaf
		if e.Time.IsZero() {
			e.Time = stamp(l.now)
		}
		if e.Message != nil && e.Message.Time == 0 {
			e.Message.Time = e.Time.UnixMilli()
		}
		l.add(&e)
		l.pending.Write(Line(e))
		l.started = l.started || e.Is(User) || e.Is(Shell)
	}
	if !l.started {
		return nil
	}
	if err := l.flush(); err != nil {
		return fmt.Errorf("the session cannot be saved: %w", err)
	}
	return nil
}

// flush keeps what it could not write, for the next try.
func (l *Log) flush() error {
	if err := os.MkdirAll(filepath.Dir(l.Path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(l.Path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = l.pending.WriteTo(file)
	return errors.Join(err, file.Close())
}

// Entries returns the whole tree, oldest first. Entries never change.
func (l *Log) Entries() []*Entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clip(l.entries)
}

// Entry returns the entry with that id, or nil.
func (l *Log) Entry(id string) *Entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.byID[id]
}

// Leaf returns the id of the entry from which the session goes on, or nil before the first.
func (l *Log) Leaf() *string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.leaf
}

// Used is what the whole tree has cost.
func (l *Log) Used() Usage {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.used
}

// Branch returns the entries from the root to the leaf.
func (l *Log) Branch() Branch {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.path(l.leaf)
}

func (l *Log) path(id *string) (b Branch) {
	for ; id != nil; id = l.byID[*id].Parent {
		b = append(b, l.byID[*id])
	}
	slices.Reverse(b)
	return b
}

// Jump goes on from the entry with that id, or from before the first if id is nil.
func (l *Log) Jump(id *string) error {
	l.mu.Lock()
	l.leaf = id
	l.mu.Unlock()
	return l.Append(Entry{Type: TypeMark, CustomType: "jump"})
}

// Fork returns a new session that starts with the entries from the root to id.
func (l *Log) Fork(id *string) (*Log, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var copies []Entry
	for _, e := range l.path(id) {
		copies = append(copies, *e)
	}
	fork := create(filepath.Dir(l.Path), l.Cwd, l.Path, l.now)
	return fork, fork.Append(copies...)
}

// Child returns a new session for a subagent, kept in a folder named like this file, and the name by which OpenChild finds it.
func (l *Log) Child() (child *Log, name string) {
	folder := strings.TrimSuffix(l.Path, ".jsonl")
	child = create(folder, l.Cwd, l.Path, l.now)
	return child, filepath.Base(folder) + "/" + filepath.Base(child.Path)
}

// OpenChild reads the session of a subagent of this session, or of one that it was forked from.
func (l *Log) OpenChild(name string) (*Log, error) {
	if !filepath.IsLocal(name) {
		return nil, fmt.Errorf("%q names no subagent's session", name)
	}
	return Open(filepath.Join(filepath.Dir(l.Path), name), l.now)
}
