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
	mu        sync.Mutex
	perSecond int
	limiter   *rate.Limiter
	replaced  chan struct{} // closed with a new limiter, so that those waiting queue again
}

func newPacer() *pacer {
	return &pacer{perSecond: 1, limiter: limiterFor(1), replaced: make(chan struct{})}
}

// limiterFor keeps any sliding second within the limit: half of it may go at
// once, and half is refilled. A single request gets a margin for uneven latency.
func limiterFor(perSecond int) *rate.Limiter {
	if perSecond == 1 {
		return rate.NewLimiter(rate.Every(1050*time.Millisecond), 1)
	}
	return rate.NewLimiter(rate.Limit(perSecond/2), perSecond/2)
}

func (p *pacer) wait(ctx context.Context) error {
	for {
		p.mu.Lock()
		turn, replaced := p.limiter.Reserve(), p.replaced
		p.mu.Unlock()
		select {
		case <-time.After(turn.Delay()):
			return nil
		case <-ctx.Done():
			turn.Cancel()
			return ctx.Err()
		case <-replaced:
		}
	}
}

// learn adopts the limit that a reply stated, if it stated one.
func (p *pacer) learn(perSecond int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if perSecond > 0 && perSecond != p.perSecond {
		close(p.replaced)
		p.perSecond, p.limiter, p.replaced = perSecond, limiterFor(perSecond), make(chan struct{})
		p.limiter.Allow() // the request that brought the news
	}
}

// headerNumber returns an element of a header such as "1, 15000", or -1.
// Brave's rate-limit headers are such pairs: for the second and for the month.
func headerNumber(h http.Header, name string, index int) int {
	if list := strings.Split(h.Get(name), ","); index < len(list) {
		if n, err := strconv.ParseInt(strings.TrimSpace(list[index]), 10, 32); err == nil {
			return int(n)
		}
	}
	return -1
}
