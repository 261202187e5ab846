package page

import (
	"runtime"
	"sync"
)

// Each calls read for 0 to n-1, on several cores if there are enough files to repay that.
func Each(n int, read func(i int)) {
	const filesPerCore = 8
	shares := make([]func(), min(runtime.GOMAXPROCS(0), 1+n/filesPerCore))
	for first := range shares {
		shares[first] = sync.OnceFunc(func() {
			for i := first; i < n; i += len(shares) {
				read(i)
			}
		})
	}
	for _, share := range shares[1:] {
		go func() {
			defer func() { _ = recover() }() // it is raised again below, where the caller can catch it
			share()
		}()
	}
	for _, share := range shares {
		share()
	}
}
