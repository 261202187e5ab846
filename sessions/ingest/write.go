package ingest

import (
	"context"
	"errors"
	"fmt"

	"smol/sessions/store"
)

// write stores one job's parts under a transcript's number.
func (r *run) write(ctx context.Context, j *job, number int64) {
	w := r.writer
	first, sent := r.nextPart(j)
	// Only a read that has more parts to come can still fail. Savepoints are too slow to set for the others.
	mayFail := sent && first.transcript == nil
	if mayFail && j.old != nil && j.kind == readJob {
		w.Savepoint()
		defer w.Release()
	}
	if sent && j.old != nil && j.kind != indexJob {
		w.Truncate(j.old, first.from)
	}
	for p, more := first, sent; more; p, more = r.nextPart(j) {
		w.Append(number, p.batch)
		if p.transcript != nil {
			r.complete(j, number, p)
		}
	}
	w.Fail(ctx.Err())
	switch {
	case j.err == nil:
		return
	case mayFail && j.kind != readJob:
		w.Fail(j.err)
		return
	case mayFail && j.old != nil:
		w.Rollback()
	case mayFail:
		w.Truncate(&store.Transcript{Number: number}, 1)
		w.RequestScrub()
	}
	r.recordSkip(j, number)
}

// complete writes what comes with a job's last part.
func (r *run) complete(j *job, number int64, last part) {
	t := *last.transcript
	t.Number = number
	r.writer.Save(t)
	if j.kind == indexJob {
		return
	}
	// A rewrite leaves no bookmark, since messages may have other numbers after it.
	r.writer.SaveBookmark(number, last.bookmark, last.skipped)
	if j.kind == readJob {
		r.read++
	}
	if j.old != nil && needsRewriting(j.old) {
		r.writer.RequestScrub()
	}
}

// recordSkip notes a transcript that was not taken in. One that could not be read is tried again next time.
func (r *run) recordSkip(j *job, number int64) {
	unwanted := errors.Is(j.err, errIgnored)
	excluded, isExcluded := errors.AsType[excludedError](j.err)
	archived := j.old != nil && j.old.Messages > 0
	switch {
	case errors.Is(j.err, store.ErrDamaged) && archived:
		r.plan.addProblem(Problem{Cause: "session " + j.old.ID + ": its copy in the archive is damaged, and was left as it is. " +
			"Restore the archive from a backup, or forget that session"})
	case j.kind != readJob:
		r.writer.Fail(j.err)
	case errors.Is(j.err, errReplaced):
		aside := *j.old
		aside.SourceKey = store.Digest(aside.SourceKey, fmt.Sprint(aside.Revision))
		aside.State, aside.Asking = store.Kept, ""
		r.writer.Rename(aside)
		r.setAside = true
	case isExcluded && archived: // It has moved into an excluded folder, or was archived under another name for it.
		moved := *j.old
		moved.Project, moved.State = excluded.folder, store.Live
		r.writer.Save(moved)
	case errors.Is(j.err, errCutShort), unwanted && archived:
		same := *j.old
		same.Stamp, same.ReaderVersion = j.source.Stamp, j.source.Store.Version
		if same.State != store.Hidden || !errors.Is(j.err, errEmpty) {
			same.State = store.Live
		}
		r.writer.Save(same)
	case unwanted:
		r.writer.Save(store.Transcript{
			Number: number, SourceKey: j.sourceKey, StoreKey: j.storeKey, Stamp: j.source.Stamp,
			State: store.Ignored, ExcludedBy: excluded.rule,
		})
	default:
		r.plan.addProblem(r.plan.damaged.note(j))
	}
}
