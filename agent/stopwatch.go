package agent

import (
	"context"
	"sync/atomic"
	"time"
)

// A stopwatch times a call, without the time that the user takes to answer its approvals.
type stopwatch struct {
	now    func() time.Time
	began  time.Time
	waited atomic.Int64 // nanoseconds
	outer  *stopwatch   // in a subagent, that of the call that runs it
}

type stopwatchKey struct{}

func startStopwatch(ctx context.Context, now func() time.Time) (context.Context, *stopwatch) {
	w := &stopwatch{now: now, began: now()}
	w.outer, _ = ctx.Value(stopwatchKey{}).(*stopwatch)
	return context.WithValue(ctx, stopwatchKey{}, w), w
}

func (w *stopwatch) worked() time.Duration {
	return w.now().Sub(w.began) - time.Duration(w.waited.Load())
}

// discount takes the time from since until now off every call that ctx is part of.
func discount(ctx context.Context, since time.Time) {
	for w, _ := ctx.Value(stopwatchKey{}).(*stopwatch); w != nil; w = w.outer {
		w.waited.Add(int64(w.now().Sub(since)))
	}
}
