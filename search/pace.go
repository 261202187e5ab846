package search

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// A pacer spaces the requests to one service: one a second, until its headers allow more.
type pacer struct {
	mu       sync.Mutex
	limit    int // requests a second
	limiter  *rate.Limiter
	replaced chan struct{} // closed when the limiter is replaced, so that waiting requests queue again
}

func newPacer() *pacer {
	return &pacer{limit: 1, limiter: limiterFor(1), replaced: make(chan struct{})}
}

// limiterFor keeps any sliding second within the limit: half of it may go at
// once, and half is refilled. A single request gets a margin for uneven latency.
func limiterFor(limit int) *rate.Limiter {
	if limit == 1 {
		return rate.NewLimiter(rate.Every(1050*time.Millisecond), 1)
	}
	return rate.NewLimiter(rate.Limit(limit/2), limit/2)
}

// wait blocks until the next request may be sent.
func (p *pacer) wait(ctx context.Context) error {
	for {
		p.mu.Lock()
		reservation, replaced := p.limiter.Reserve(), p.replaced
		p.mu.Unlock()
		select {
		case <-time.After(reservation.Delay()):
			return nil
		case <-ctx.Done():
			reservation.Cancel()
			return ctx.Err()
		case <-replaced:
		}
	}
}

// setLimit adopts the limit that a reply stated, if it stated one.
func (p *pacer) setLimit(limit int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if limit <= 0 || limit == p.limit {
		return
	}
	p.limit = limit
	p.limiter = limiterFor(limit)
	p.limiter.Allow() // The request that this reply answered counts against the new limit.
	close(p.replaced)
	p.replaced = make(chan struct{})
}

// Brave's rate-limit headers are pairs such as "1, 15000". These are their indexes.
const (
	perSecond = 0
	perMonth  = 1
)

// headerNumber returns one of the numbers in a header, or -1.
func headerNumber(h http.Header, name string, index int) int {
	if list := strings.Split(h.Get(name), ","); index < len(list) {
		if n, err := strconv.ParseInt(strings.TrimSpace(list[index]), 10, 32); err == nil {
			return int(n)
		}
	}
	return -1
}
