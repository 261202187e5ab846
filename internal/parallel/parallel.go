// Package parallel spreads a loop over the cores.
package parallel

import (
	"runtime"
	"sync"
)

// Each calls do for 0 to n-1. Every batch of calls repays one more core, which
// takes a run of neighbours. A panic is raised in the caller, who can catch it.
func Each(n, batch int, do func(i int)) {
	shares := make([]func(), min(runtime.GOMAXPROCS(0), 1+n/batch))
	for k := range shares {
		shares[k] = sync.OnceFunc(func() {
			for i, end := k*n/len(shares), (k+1)*n/len(shares); i < end; i++ {
				do(i)
			}
		})
	}
	for _, share := range shares[1:] {
		go func() {
			defer func() { _ = recover() }() // it is raised again below
			share()
		}()
	}
	for _, share := range shares {
		share()
	}
}
