package sessions

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"smol/sessions/transcript"
)

const (
	maxReaders = 4
	// commitEvery is how often a long index shows its work to searches, and saves it from a kill.
	commitEvery = time.Second
)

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
	r.starved = make(chan struct{}, 1)
	cores := runtime.GOMAXPROCS(0)
	for i := range min(maxReaders, cores, len(r.jobs)) {
		readers.Go(func() { r.readJobs(ctx, queue, ahead, i > 0 && i == cores-1) })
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

// readJobs builds jobs from the queue. A spare reader shares the writer's core, so it begins one only
// when the writer has run out of work: otherwise it would slow the one part that cannot be spread.
func (r *run) readJobs(ctx context.Context, queue <-chan *job, ahead chan<- struct{}, spare bool) {
	var words lexicon
	for {
		if spare {
			select {
			case <-r.starved:
			case <-ctx.Done():
				return
			}
		}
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

// await returns a job's next batch, unless there is no more or the run has ended.
func (r *run) await(j *job) (b batch, open bool) {
	select {
	case b, open = <-j.batches:
		return b, open
	default:
	}
	select {
	case r.starved <- struct{}{}:
	default:
	}
	select {
	case b, open = <-j.batches:
	case <-r.done:
	}
	return b, open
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
		b, open = r.await(j)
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
