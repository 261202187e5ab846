package parallel

import (
	"slices"
	"testing"
)

func TestEachNumberComesOnce(t *testing.T) {
	for n := range 100 {
		calls := make([]int, n)
		Each(n, 3, func(i int) { calls[i]++ })
		if !slices.Equal(calls, slices.Repeat([]int{1}, n)) {
			t.Errorf("n = %d: %v", n, calls)
		}
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if got := recover(); got != "last" {
			t.Errorf("recovered %v", got)
		}
	}()
	Each(100, 1, func(i int) {
		if i == 99 {
			panic("last")
		}
	})
}
