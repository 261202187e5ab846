// Package heap sets how often a program collects garbage.
//
// Go collects when the heap has doubled, and first at 4 MB. A start allocates about that much, and a server
// keeps less, so each start and many a small call would pay a millisecond or two to free very little.
package heap

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// slack is how much garbage may always gather, in bytes. A heap that is larger doubles as usual.
	slack = 16 << 20
	// runtimeMinimum is the size that Go assumes for any smaller heap, in bytes.
	runtimeMinimum = 4 << 20
)

// CollectSeldom lets at least 16 MB of garbage gather between collections, for the rest of the process.
func CollectSeldom() { pace(0) }

// pace sets the next collection for a heap with live bytes in use, and runs again after that collection.
func pace(live uint64) {
	debug.SetGCPercent(percentFor(live))
	garbage := new(*byte)
	runtime.AddCleanup(garbage, func(struct{}) { pace(liveBytes()) }, struct{}{})
}

func percentFor(live uint64) int {
	return max(100, int(100*slack/max(live, runtimeMinimum)))
}

func liveBytes() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
