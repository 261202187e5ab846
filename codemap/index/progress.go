package index

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// inParallel runs the jobs 0 to n-1 on every core. Each core gets its own function from newWorker.
func inParallel(ctx context.Context, n int, newWorker func() func(job int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(n, runtime.GOMAXPROCS(0)) {
		group.Go(func() (err error) {
			defer func() {
				if r := recover(); r != nil {
					err = fmt.Errorf("a fault in smol stopped the code map: %v", r)
				}
			}()
			work := newWorker()
			for job := int(next.Add(1) - 1); job < n && err == nil; job = int(next.Add(1) - 1) {
				err = errors.Join(work(job), ctx.Err())
			}
			return err
		})
	}
	return group.Wait()
}

// throttle returns a function for any goroutine that passes on a rising count every few hundred files.
// A short run reports nothing.
func throttle(progress Progress, total int) func(done int) {
	var mu sync.Mutex
	last := 0
	return func(done int) {
		if progress == nil || done%max(250, total/100) != 0 {
			return
		}
		mu.Lock()
		defer mu.Unlock()
		if done > last {
			last = done
			progress(done, total)
		}
	}
}
