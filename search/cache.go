package search

import (
	"context"
	"sync"
	"time"
)

// cacheLife is short, and the cache is only in memory, because Brave's terms
// allow no more than transient storage.
const cacheLife = 5 * time.Minute

// A cache remembers successes. It needs no size limit, since pacing bounds how many arrive within cacheLife.
type cache[K comparable, V any] struct {
	entries sync.Map // of *entry[V], by K
}

type entry[V any] struct {
	lock   chan struct{} // a channel, so that a waiting caller can be cancelled
	value  V
	filled bool
}

// get returns the value for key, from fill if need be. Callers with one key
// take turns, so they share a success but not a failure or a cancellation.
func (c *cache[K, V]) get(ctx context.Context, key K, fill func() (V, error)) (value V, err error) {
	stored, known := c.entries.LoadOrStore(key, &entry[V]{lock: make(chan struct{}, 1)})
	if !known {
		time.AfterFunc(cacheLife, func() { c.entries.Delete(key) })
	}
	e := stored.(*entry[V])
	select {
	case e.lock <- struct{}{}:
		defer func() { <-e.lock }()
	case <-ctx.Done():
		return value, ctx.Err()
	}
	if !e.filled {
		e.value, err = fill()
		e.filled = err == nil
	}
	return e.value, err
}
