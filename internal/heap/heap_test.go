package heap

import "testing"

func TestALargeHeapDoublesAsUsual(t *testing.T) {
	for megabytes, want := range map[uint64]int{0: 400, 4: 400, 8: 200, 16: 100, 1000: 100} {
		if got := percentFor(megabytes << 20); got != want {
			t.Errorf("with %d MB in use the heap may grow by %d%%, want %d%%", megabytes, got, want)
		}
	}
}
