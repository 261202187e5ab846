package history

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"smol/internal/safefile"
)

// Fork returns a new session that starts with the entries from the root to id. Close it when done.
func (l *Log) Fork(id *string) (*Log, error) {
	fork := l.fork(id)
	if err := fork.flush(); err != nil {
		fork.Close()
		return nil, err
	}
	return fork, nil
}

// copy returns a fork of the whole branch that leaves no file unless it goes on.
func (l *Log) copy() *Log {
	fork := l.fork(l.Leaf())
	fork.started = false
	fork.CopyOf, fork.Damaged = l.ID, l.Damaged
	return fork
}

// fork lies in the folder of its parent, since the names of subagents' logs and of attachments count from there.
func (l *Log) fork(id *string) *Log {
	l.mu.Lock()
	defer l.mu.Unlock()
	fork := create(filepath.Dir(l.Path), l.workspace, l.Path, l.now)
	fork.lockDir = l.lockDir
	for _, e := range l.path(id) {
		if e.CustomType != stateMark {
			fork.append(*e)
		}
	}
	state := l.state
	state.Queue = nil // The prompts wait for the parent.
	fork.append(Mark(stateMark, state))
	return fork
}

// folder is named like the session's file, and holds its subagents' logs and its attachments.
func (l *Log) folder() string { return strings.TrimSuffix(l.Path, ".jsonl") }

// Locate returns the path for a name that Child or Attach gave, in this session or in one that it was forked from.
func (l *Log) Locate(name string) (string, error) {
	if !filepath.IsLocal(name) {
		return "", fmt.Errorf("%q names no file of this session", name)
	}
	return filepath.Join(filepath.Dir(l.Path), name), nil
}

// Child returns a new session for a subagent, and the name by which OpenChild finds it.
func (l *Log) Child() (child *Log, name string) {
	child = create(l.folder(), l.workspace, l.Path, l.now)
	return child, filepath.Base(l.folder()) + "/" + filepath.Base(child.Path)
}

// OpenChild reads the session of a subagent.
func (l *Log) OpenChild(name string) (*Log, error) {
	path, err := l.Locate(name)
	if err != nil {
		return nil, err
	}
	return Open(path, l.now)
}

// Attach keeps data beside the session, and returns its name.
func (l *Log) Attach(data []byte) (name string, err error) {
	if err := os.MkdirAll(l.folder(), 0o700); err != nil {
		return "", err
	}
	file := safefile.Checksum(data) + ".before"
	return filepath.Base(l.folder()) + "/" + file, os.WriteFile(filepath.Join(l.folder(), file), data, 0o600)
}
