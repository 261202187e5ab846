package ingest

import (
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"smol/sessions/transcript"
)

// A Problem is a reason why some sessions could not be taken in.
type Problem struct {
	Host  string // whose store it is in; empty if it is the archive's own
	Path  string // of the store or the file, if Host is set
	Cause string
	More  int // how many other transcripts of that host failed for the same cause
}

func (p Problem) String() string {
	switch {
	case p.Host == "":
		return p.Cause
	case p.More > 0:
		return fmt.Sprintf("%s and %d more: %s", p.Path, p.More, p.Cause)
	}
	return p.Path + ": " + p.Cause
}

// MarshalText writes the problem as one line.
func (p Problem) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// hostProblem describes an error in a store, or in the transcript at path.
func hostProblem(store *transcript.Store, path string, err error) Problem {
	if inFile, ok := errors.AsType[*fs.PathError](err); ok {
		path, err = inFile.Path, inFile.Err
	}
	return Problem{Host: store.Host.Name, Path: path, Cause: err.Error()}
}

// addProblem notes a problem, or counts it if its host has had that cause before.
func (p *plan) addProblem(problem Problem) {
	for i, known := range p.problems {
		if known.Host == problem.Host && known.Cause == problem.Cause {
			if known.Path != problem.Path {
				p.problems[i].More++
			}
			return
		}
	}
	p.problems = append(p.problems, problem)
}

// damagedSources remembers the transcripts whose content cannot be read, so that they cost later
// searches nothing until they change. Other failures, such as a lock, may pass without a change.
type damagedSources struct{ byKey sync.Map }

type damagedSource struct {
	stamp   string
	problem Problem
}

// note returns the problem of a job that failed.
func (d *damagedSources) note(j *job) Problem {
	problem := hostProblem(j.source.Store, j.source.Name, j.err)
	if _, isDamage := errors.AsType[transcript.DamageError](j.err); isDamage {
		d.byKey.Store(j.sourceKey, damagedSource{j.source.Stamp, problem})
	}
	return problem
}

// find returns the problem that a transcript had, unless it has changed since.
func (d *damagedSources) find(key, stamp string) (Problem, bool) {
	value, _ := d.byKey.Load(key)
	known, found := value.(damagedSource)
	return known.problem, found && known.stamp == stamp
}
