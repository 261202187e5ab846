package ingest

import (
	"context"
	"runtime"
	"sync"

	"smol/sessions/store"
	"smol/sessions/transcript"
)

const (
	maxReaders = 4
	// readAhead is how many transcripts may be read but not yet written, each with at most partsAhead parts.
	readAhead  = 16
	partsAhead = 2
)

type jobKind int

const (
	readJob    jobKind = iota // from a host's store
	rewriteJob                // from the archive's own text, which is redacted again
	indexJob                  // from the archive's own text, which stays as it is
)

// A job is a transcript to take in.
type job struct {
	kind                jobKind
	source              transcript.Source
	sourceKey, storeKey string
	old                 *store.Transcript // the archive's copy, or nil

	parts chan part
	err   error // set before parts is closed
}

// ingest builds jobs side by side, and writes them in order, each wholly or not at all.
func (r *run) ingest(ctx context.Context, jobs []*job) error {
	var readers sync.WaitGroup
	defer readers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	queue := make(chan *job, readAhead)
	defer close(queue)
	r.idle = make(chan struct{}, 1)
	cores := runtime.GOMAXPROCS(0)
	for i := range min(maxReaders, cores, len(jobs)) {
		isSpare := i > 0 && i == cores-1
		readers.Go(func() { r.buildJobs(ctx, queue, isSpare) })
	}
	queued := 0
	last := r.plan.catalog.LastNumber
	for done, j := range jobs {
		for ; queued < min(len(jobs), done+readAhead); queued++ {
			jobs[queued].parts = make(chan part, partsAhead)
			queue <- jobs[queued]
		}
		if j.old != nil {
			r.write(ctx, j, j.old.Number)
		} else {
			last++
			r.write(ctx, j, last)
		}
		r.writer.CommitIfDue()
		if err := r.writer.Err(); err != nil {
			return err
		}
		if r.task.progress != nil {
			r.task.progress(done+1, len(jobs))
		}
	}
	return r.writer.Commit()
}

// buildJobs builds jobs from a queue. A spare reader shares its core with the writer, whose work cannot be
// spread, and so it takes a job only when the writer has had nothing to do.
func (r *run) buildJobs(ctx context.Context, queue <-chan *job, isSpare bool) {
	var encoder store.Encoder
	for {
		if isSpare {
			select {
			case <-r.idle:
			case <-ctx.Done():
				return
			}
		}
		j, more := <-queue
		if !more {
			return
		}
		j.err = r.build(ctx, j, &encoder)
		close(j.parts)
	}
}

// nextPart returns a job's next part, if there is one. For as long as it must wait, the spare reader may work.
func (r *run) nextPart(j *job) (p part, more bool) {
	select {
	case p, more = <-j.parts:
		return p, more
	default:
	}
	for {
		select {
		case p, more = <-j.parts:
			return p, more
		case r.idle <- struct{}{}:
		}
	}
}
