package ingest

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"smol/sessions/store"
)

const maxReaders = 4

// ingest reads transcripts side by side and writes them in order, each wholly or not at all.
func (r *run) ingest(ctx context.Context, progress Progress) (err error) {
	r.keys = knownKeys(r.ingester.env)
	r.forgotten, err = r.writer.Forgotten()
	if err != nil {
		return err
	}
	for _, t := range r.plan.missing {
		r.writer.Save(t)
	}
	for _, t := range r.plan.stale {
		r.writer.Remove(t)
	}
	var readers sync.WaitGroup
	defer readers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r.done = ctx.Done()
	jobs := r.plan.jobs
	queue := make(chan *job, len(jobs))
	for _, j := range jobs {
		j.parts = make(chan part, 2)
		queue <- j
	}
	close(queue)
	ahead := make(chan struct{}, 2*maxReaders) // bounds the memory of what is read but not written
	r.starved = make(chan struct{}, 1)
	cores := runtime.GOMAXPROCS(0)
	for i := range min(maxReaders, cores, len(jobs)) {
		readers.Go(func() { r.readJobs(ctx, queue, ahead, i > 0 && i == cores-1) })
	}
	last := r.plan.catalog.LastNumber
	for i, j := range jobs {
		number := last + 1
		if j.old != nil {
			number = j.old.Number
		}
		last = max(last, number)
		r.write(ctx, j, number)
		if r.writer.Err() != nil {
			break
		}
		<-ahead
		r.writer.CommitIfDue()
		if progress != nil {
			progress(i+1, len(jobs))
		}
	}
	return r.writer.Commit()
}

// readJobs builds jobs from the queue. A spare reader shares the writer's core, so it begins one only
// when the writer has run out of work: otherwise it would slow the one part that cannot be spread.
func (r *run) readJobs(ctx context.Context, queue <-chan *job, ahead chan<- struct{}, spare bool) {
	var encoder store.Encoder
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
		j.err = r.build(ctx, j, &encoder)
		close(j.parts)
	}
}

// await returns a job's next part, unless there is no more or the run has ended.
func (r *run) await(j *job) (p part, open bool) {
	select {
	case p, open = <-j.parts:
		return p, open
	default:
	}
	select {
	case r.starved <- struct{}{}:
	default:
	}
	select {
	case p, open = <-j.parts:
	case <-r.done:
	}
	return p, open
}

// write stores one job's parts under a transcript's number.
func (r *run) write(ctx context.Context, j *job, number int64) {
	w := r.writer
	if j.old != nil { // A savepoint makes FTS5 flush, which a first index cannot afford for each transcript.
		w.Savepoint()
		defer w.Release()
	}
	written := false
	for {
		p, open := r.await(j)
		w.Fail(ctx.Err())
		if w.Err() != nil {
			return
		}
		if !open {
			break
		}
		if j.old != nil && !written {
			w.Truncate(number, p.from)
		}
		written = true
		w.Append(number, p.batch)
		if p.transcript != nil {
			r.complete(j, number, p)
		}
	}
	if j.err == nil {
		return
	}
	if j.old != nil {
		w.Rollback()
	} else if written {
		w.Truncate(number, 0)
		w.RequestScrub()
	}
	r.recordSkip(j, number)
}

// complete writes what comes with a job's last part.
func (r *run) complete(j *job, number int64, last part) {
	t := *last.transcript
	t.Number = number
	r.writer.Save(t)
	r.writer.SaveBookmark(number, last.bookmark, last.skipped)
	r.read++
	if old := j.old; old != nil && old.State == store.Hidden && (t.Messages < old.Messages || t.Started != old.Started) {
		r.writer.RequestScrub() // What the user deleted has not come back.
	}
}

// recordSkip notes a transcript that was not taken in. One that could not be read is tried again next time.
func (r *run) recordSkip(j *job, number int64) {
	unwanted := errors.Is(j.err, errIgnored)
	switch {
	case errors.Is(j.err, store.ErrDamaged):
		r.writer.Fail(j.err)
	case errors.Is(j.err, errReplaced):
		aside := *j.old
		aside.SourceKey = store.Digest(aside.SourceKey, fmt.Sprint(aside.Revision))
		aside.State, aside.Asking = store.Kept, ""
		r.writer.Rename(aside)
		r.setAside = true
	case errors.Is(j.err, errCutShort), unwanted && j.old != nil && j.old.Messages > 0:
		same := *j.old
		same.Stamp, same.State = j.source.Stamp, store.Live
		r.writer.Save(same)
	case unwanted:
		r.writer.Save(store.Transcript{
			Number: number, SourceKey: j.sourceKey, StoreKey: j.storeKey, Stamp: j.source.Stamp + r.plan.exclusions, State: store.Ignored,
		})
	default:
		r.plan.problems = append(r.plan.problems, fmt.Sprintf("%s: %v", j.source.Name, j.err))
	}
}
