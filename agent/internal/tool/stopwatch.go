package tool

import (
	"context"
	"sync/atomic"
	"time"
)

// A Stopwatch times a call, without the time that the user takes to answer its approvals.
type Stopwatch struct {
	now    func() time.Time
	began  time.Time
	paused atomic.Int64 // nanoseconds
	outer  *Stopwatch   // in a subagent, the stopwatch of the call that runs it
}

type stopwatchKey struct{}

// StartStopwatch starts timing the call that runs under the returned context.
func StartStopwatch(ctx context.Context, now func() time.Time) (context.Context, *Stopwatch) {
	watch := &Stopwatch{now: now, began: now()}
	watch.outer, _ = ctx.Value(stopwatchKey{}).(*Stopwatch)
	return context.WithValue(ctx, stopwatchKey{}, watch), watch
}

// Elapsed is the time since the start, less the pauses.
func (w *Stopwatch) Elapsed() time.Duration {
	return w.now().Sub(w.began) - time.Duration(w.paused.Load())
}

// Pause stops the stopwatch of every call that ctx is part of, until resume is called.
func Pause(ctx context.Context) (resume func()) {
	innermost, _ := ctx.Value(stopwatchKey{}).(*Stopwatch)
	if innermost == nil {
		return func() {}
	}
	since := innermost.now()
	return func() {
		pause := innermost.now().Sub(since)
		for watch := innermost; watch != nil; watch = watch.outer {
			watch.paused.Add(int64(pause))
		}
	}
}
