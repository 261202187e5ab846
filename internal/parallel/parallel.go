// Package parallel spreads a loop over the cores.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each runs the jobs 0 to n-1 on every core. It stops at the first error, and when ctx ends.
// A panic in a job becomes an error, since the caller could not recover from it.
func Each(ctx context.Context, n int, do func(job int) error) error {
	return Workers(ctx, n, func() func(int) error { return do })
}

// Workers is [Each] for jobs that need state, such as a buffer: each core gets its own function from newWorker.
func Workers(ctx context.Context, n int, newWorker func() func(job int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range min(n, runtime.GOMAXPROCS(0)) {
		group.Go(func() (err error) {
			defer func() {
				if fault := recover(); fault != nil {
					err = fmt.Errorf("a fault in smol stopped the work: %v", fault)
				}
			}()
			do := newWorker()
			for ctx.Err() == nil {
				job := int(taken.Add(1)) - 1
				if job >= n {
					return nil
				}
				if err := do(job); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}
