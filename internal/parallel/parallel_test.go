package parallel

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestEachNumberComesOnce(t *testing.T) {
	for n := range 100 {
		calls := make([]int, n)
		err := Each(t.Context(), n, func(i int) error {
			calls[i]++
			return nil
		})
		if err != nil || !slices.Equal(calls, slices.Repeat([]int{1}, n)) {
			t.Errorf("n = %d: %v, %v", n, calls, err)
		}
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	err := Each(t.Context(), 100, func(i int) error {
		if i == 99 {
			panic("last")
		}
		return nil
	})
	if err == nil || !strings.HasSuffix(err.Error(), "last") {
		t.Errorf("got %v", err)
	}
}

func TestAnEndedContextStopsTheLoop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Each(ctx, 100, func(int) error { return errors.New("ran") }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
