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
	Damaged int    // lines that could not be read
	CopyOf  string // the id of the session that was asked for, if that was in use and this is a copy of it

	workspace string // where the session works now; Cwd is where it began
	now       func() time.Time
	lockDir   string // empty for a log that no second writer can come to

	mu      sync.Mutex
	lock    *lock // nil until there is a file to guard
	entries []*Entry
	byID    map[string]*Entry
	leaf    *string
	used    Usage
	state   State
	pending bytes.Buffer // lines not yet in the file
	started bool         // a session in which nothing has happened leaves no file
	closed  bool
}

func create(dir, workspace, parent string, now func() time.Time) *Log {
	h := Header{Type: "session", Version: Version, ID: uuid.NewString(), Time: stamp(now), Cwd: workspace, Parent: parent}
	name := strings.ReplaceAll(h.Time.Format("2006-01-02T15-04-05.000Z"), ".", "-") + "_" + h.ID + ".jsonl"
	l := &Log{Header: h, Path: filepath.Join(dir, name), workspace: workspace, now: now, byID: map[string]*Entry{}}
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
	l.workspace = l.Cwd
	for row := range strings.Lines(body) {
		var e Entry
		switch {
		case strings.TrimSpace(row) == "":
		case json.Unmarshal([]byte(row), &e) != nil || e.ID == "" || l.byID[e.ID] != nil:
			l.Damaged++
		default:
			if e.Parent != nil && l.byID[*e.Parent] == nil {
				e.Parent = l.leaf // Its own parent was on a damaged line.
			}
			l.add(&e)
		}
	}
	if !bytes.HasSuffix(data, []byte("\n")) {
		l.pending.WriteByte('\n') // The next entry would otherwise join the torn line.
	}
	return l, nil
}

func (l *Log) add(e *Entry) {
	l.entries = append(l.entries, e)
	l.byID[e.ID] = e
	l.leaf = &e.ID
	if e.CustomType == stateMark {
		l.state = State{}
		e.Decode(stateMark, &l.state)
	}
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
		l.append(e)
	}
	return l.flush()
}

func (l *Log) append(e Entry) {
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
	isEvent := e.Type == TypeCompaction || e.Type == TypeMark && e.CustomType != stateMark
	l.started = l.started || isEvent || e.Is(User) || e.Is(Shell)
}

// Save writes the session even though nothing has happened in it, so that it can be resumed by its id.
func (l *Log) Save() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.started = true
	return l.flush()
}

// flush keeps what it could not write, for the next try.
func (l *Log) flush() error {
	if !l.started || l.pending.Len() == 0 {
		return nil
	}
	if l.closed {
		return errors.New("the session is closed")
	}
	if l.lock == nil && l.lockDir != "" {
		l.lock, _ = tryLock(l.lockDir, l.ID) // Nobody can have taken a session that has no file yet.
	}
	if err := l.writePending(); err != nil {
		return fmt.Errorf("the session cannot be saved: %w", err)
	}
	return nil
}

func (l *Log) writePending() error {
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

// Close lets another Log go on with the session.
func (l *Log) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lock.release()
	l.lock, l.closed = nil, true
}
