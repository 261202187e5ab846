package index

import "sync"

// Progress is told how many of the files that a long run must read are done. It may be nil.
type Progress func(done, total int)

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
