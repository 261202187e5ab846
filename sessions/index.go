package sessions

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"

	"smol/sessions/transcript"
)

const (
	maxReaders = 4
	// commitEvery is how often a long index shows its work to searches, and saves it from a kill.
	commitEvery = time.Second
)

// A Report says what one round of indexing did.
type Report struct {
	Read     int      `json:"read"`
	Total    int      `json:"total"`
	Problems []string `json:"problems,omitempty"` // stores and transcripts that could not be read
}

// Index takes in whatever has changed in the hosts' stores, after any other process has finished
// doing so. progress may be nil.
func (a *Archive) Index(ctx context.Context, progress func(done, total int)) (report Report, err error) {
	defer a.explain(&err)
	return a.index(ctx, progress, nil)
}

// Start indexes on behalf of a server that has just begun, so that its first search is quick and
// sessions are kept before they expire. With nothing to keep, it makes no archive.
func (a *Archive) Start(ctx context.Context) {
	_, err := os.Stat(a.Path())
	wanted := err == nil
	if settings, err := a.settings(); err == nil && !wanted {
		for _, p := range a.places(settings) {
			sources, _ := p.List()
			wanted = wanted || len(sources) > 0
			p.Close()
		}
	}
	if wanted {
		_, _ = a.index(ctx, nil, nil) // The first search meets any error again, and has someone to tell.
	}
}

// index calls then, if it is given, while the archive is current and still locked.
func (a *Archive) index(ctx context.Context, progress func(done, total int), then func(*run) error) (Report, error) {
	select {
	case a.indexing <- struct{}{}:
		defer func() { <-a.indexing }()
	case <-ctx.Done():
		return Report{}, ctx.Err()
	}
	s, err := a.survey(ctx)
	if err != nil {
		return Report{}, err
	}
	defer s.close()
	if then == nil && s.idle(a.env.Now()) {
		return Report{Total: len(s.listed), Problems: s.problems}, nil
	}
	lock := a.lock()
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return Report{}, err
	}
	defer func() { _ = lock.Unlock() }()
	db, err := a.open(ctx)
	if err != nil {
		return Report{}, err
	}
	r := &run{survey: s, writer: writer{db: db}, archive: a}
	if err := r.reload(ctx); err != nil {
		return Report{}, err
	}
	if r.current != s.catalog { // Another process wrote meanwhile.
		if r.survey, err = a.survey(ctx); err != nil {
			return Report{}, err
		}
		defer r.close()
	}
	if err = r.takeIn(ctx, progress); err == nil && r.setAside { // Those transcripts are now new ones.
		if r.survey, err = a.survey(ctx); err != nil {
			return Report{}, err
		}
		defer r.close()
		err = r.takeIn(ctx, progress)
	}
	if err == nil {
		err = r.tidy(ctx, then)
	}
	return Report{Read: r.read, Total: len(r.listed), Problems: r.problems}, err
}

// A run is one round of indexing, under the lock.
type run struct {
	*survey
	writer
	archive   *Archive
	current   *catalog
	forgotten map[string]bool
	keys      []string // exact secrets, whatever their shape
	done      <-chan struct{}
	read      int
	setAside  bool
}

func (r *run) reload(ctx context.Context) error {
	return r.archive.view(ctx, func(_ *sql.Tx, c *catalog) error { r.current = c; return nil })
}

func (r *run) ignores(t *thread) bool {
	return r.excludes(t.host, t.project) || r.forgotten[t.source] || r.forgotten[digest(t.host, t.id)] || r.forgotten[digest(t.host, t.parent)]
}

// takeIn reads transcripts side by side and writes them in order, each wholly or not at all.
func (r *run) takeIn(ctx context.Context, progress func(done, total int)) error {
	var name string
	r.forgotten, r.keys = map[string]bool{}, r.archive.keys()
	if err := transcript.EachRow(r.db, `SELECT digest FROM forgotten`, nil, []any{&name}, func() { r.forgotten[name] = true }); err != nil {
		return err
	}
	for _, t := range r.changed {
		r.save(t)
	}
	for _, t := range r.stale {
		r.remove(t)
	}
	var readers sync.WaitGroup
	defer readers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r.done = ctx.Done()
	queue := make(chan *job, len(r.jobs))
	for _, j := range r.jobs {
		j.batches = make(chan batch, 2)
		queue <- j
	}
	close(queue)
	ahead := make(chan struct{}, 2*maxReaders) // bounds the memory of what is read but not written
	for range min(maxReaders, runtime.GOMAXPROCS(0), len(r.jobs)) {
		readers.Go(func() { r.readJobs(ctx, queue, ahead) })
	}
	next := r.catalog.last
	for i, j := range r.jobs {
		number := next + 1
		if j.old != nil {
			number = j.old.number
		}
		next = max(next, number)
		if r.write(ctx, j, number); r.err != nil {
			break
		}
		<-ahead
		if time.Since(r.began) > commitEvery {
			_ = r.commit() // The error stays for the last commit.
		}
		if progress != nil {
			progress(i+1, len(r.jobs))
		}
	}
	return r.commit()
}

func (r *run) readJobs(ctx context.Context, queue <-chan *job, ahead chan<- struct{}) {
	var words lexicon
	for {
		select {
		case ahead <- struct{}{}:
		case <-ctx.Done():
			return
		}
		j, ok := <-queue
		if !ok {
			return
		}
		j.err = r.build(ctx, j, &words)
		close(j.batches)
	}
}

// write stores one job's batches under a thread's number.
func (r *run) write(ctx context.Context, j *job, number int64) {
	if j.old != nil { // A savepoint makes FTS5 flush, which a first index cannot afford for each thread.
		r.exec(`SAVEPOINT thread`)
		defer r.exec(`RELEASE thread`)
	}
	written := false
	for open := true; open && r.err == nil; {
		var b batch
		select {
		case b, open = <-j.batches:
		case <-ctx.Done():
		}
		if r.err = ctx.Err(); r.err != nil || !open {
			break
		}
		if j.old != nil && !written {
			r.truncate(number, b.from)
		}
		written = true
		if r.add(number, b); b.thread != nil {
			b.thread.number = number
			r.save(*b.thread)
			r.exec(`INSERT OR REPLACE INTO reads VALUES (?, ?, ?)`, number, b.bookmark, b.skipped)
			r.read++
			if old := j.old; old != nil && old.state == hidden && (b.thread.Pieces < old.Pieces || b.thread.Started != old.Started) {
				r.exec(`UPDATE clock SET unscrubbed = 1`) // What the user deleted has not come back.
			}
		}
	}
	if r.err != nil || j.err == nil {
		return
	}
	if j.old != nil {
		r.exec(`ROLLBACK TO thread`)
	} else if written {
		r.truncate(number, 0)
		r.exec(`UPDATE clock SET unscrubbed = 1`)
	}
	r.passOver(j, number)
}

// passOver notes a transcript that was not taken in. One that could not be read is tried again next time.
func (r *run) passOver(j *job, number int64) {
	unwanted := errors.Is(j.err, errIgnored)
	switch {
	case errors.Is(j.err, errDamaged):
		r.err = j.err
	case errors.Is(j.err, errReplaced):
		aside := *j.old
		aside.source, aside.state, aside.asking = digest(aside.source, fmt.Sprint(aside.version)), kept, ""
		r.save(aside)
		r.exec(`UPDATE clock SET removed = version`) // Catalogs know it by its old name.
		r.setAside = true
	case errors.Is(j.err, errCutShort), unwanted && j.old != nil && j.old.Pieces > 0:
		same := *j.old
		same.stamp, same.state = j.source.Stamp, live
		r.save(same)
	case unwanted:
		stub := j.stub()
		stub.number, stub.stamp = number, j.source.Stamp+r.rules
		r.save(*stub)
	default:
		r.problems = append(r.problems, fmt.Sprintf("%s: %v", j.source.Name, j.err))
	}
}

// tidy drops what has moved and purges what is due, now that every transcript has been seen.
func (r *run) tidy(ctx context.Context, then func(*run) error) error {
	if err := r.reload(ctx); err != nil {
		return err
	}
	for _, t := range r.current.moved {
		r.remove(t)
	}
	for _, t := range r.current.due(r.archive.env.Now()) {
		r.erase(t, r.rules)
		if t.state == live { // A subagent's file or an older store's copy must not bring the session back.
			r.exec(`INSERT OR IGNORE INTO forgotten VALUES (?)`, t.source)
		}
	}
	if then != nil {
		r.err = cmp.Or(r.err, then(r))
	}
	if err := cmp.Or(r.commit(), r.reload(ctx)); err != nil || !r.current.unscrubbed {
		return err
	}
	return r.scrub(ctx)
}

// keys returns the values of the keys that this process was given.
func (a *Archive) keys() (values []string) {
	if key, _ := a.env.Key("BRAVE_API_KEY"); key.Value != "" { // web_search reports a .env that it cannot read.
		values = append(values, key.Value)
	}
	for name, value := range a.env.Vars {
		if strings.HasSuffix(name, "_API_KEY") {
			values = append(values, value)
		}
	}
	return values
}
