package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"smol/internal/config"
	"smol/internal/text"
)

const (
	// Both services and then the pages must fit in the minute that hosts give a call.
	serviceDeadline = 20 * time.Second
	attemptDeadline = 8 * time.Second
	maxFailures     = 3 // of the network or the server; a rate limit does not count
	firstRetryDelay = 250 * time.Millisecond
	maxDetailLen    = 200 // of a service's own words in an error
	maxReplyBytes   = 4 << 20
)

// A service is a search API. Its values must be comparable, since they are the keys of Client.pacers.
type service interface {
	name() string
	request(ctx context.Context, q Query) (*http.Request, error)
	// parse wraps an error in rateLimitError or transientError if another try may succeed.
	parse(r reply) (Answer, error)
}

type reply struct {
	status int
	header http.Header
	body   []byte
}

// A transientError is a failure of the network or the server, which another try may not meet.
type transientError struct{ error }

// A rateLimitError is a refusal that ends after a wait.
type rateLimitError struct {
	error
	wait time.Duration
}

// ask paces and repeats a request until it succeeds, cannot, or is out of time.
func (c *Client) ask(ctx context.Context, s service, q Query) (Answer, error) {
	stored, _ := c.pacers.LoadOrStore(s, newPacer())
	pace := stored.(*pacer)
	deadline := time.Now().Add(serviceDeadline)
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	var retry retrier
	for {
		if err := pace.wait(ctx); err != nil {
			return Answer{}, fmt.Errorf("%s has too many searches waiting (%w); try again with fewer at once", s.name(), err)
		}
		answer, err := c.attempt(ctx, s, pace, q)
		if err == nil {
			answer.Results = cleanResults(answer.Results)
			answer.Searched = cmp.Or(plainLine(answer.Searched), q.Text)
			return answer, nil
		}
		wait, ok := retry.delay(err)
		if !ok || wait+time.Second > time.Until(deadline) {
			return Answer{}, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return Answer{}, err
		}
	}
}

// A retrier counts the failures of one search.
type retrier struct{ failures int }

// delay returns how long to wait after err, and whether to try again at all.
func (r *retrier) delay(err error) (wait time.Duration, ok bool) {
	if limited, isLimit := errors.AsType[rateLimitError](err); isLimit {
		wait, ok = limited.wait, true
	} else if _, isTransient := errors.AsType[transientError](err); isTransient {
		r.failures++
		wait = time.Duration(r.failures) * firstRetryDelay
		ok = r.failures < maxFailures
	}
	// Several servers may share a key. The jitter keeps them from colliding again.
	return wait + rand.N(wait/2+1), ok
}

// attempt sends one request.
func (c *Client) attempt(ctx context.Context, s service, pace *pacer, q Query) (Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, attemptDeadline)
	defer cancel()
	req, err := s.request(ctx, q)
	if err != nil {
		return Answer{}, err
	}
	req.Header.Set("Accept", "application/json")
	req.Header.Set("User-Agent", "smol/"+config.Version)
	unreachable := func(err error) error {
		return transientError{fmt.Errorf("%s at %s failed: %w; check the network and try again", s.name(), req.URL.Host, cause(err))}
	}
	resp, err := c.services.Do(req)
	if err != nil {
		return Answer{}, unreachable(err)
	}
	defer resp.Body.Close()
	body, err := readBody(resp, maxReplyBytes)
	if err != nil {
		return Answer{}, unreachable(err)
	}
	pace.setLimit(headerNumber(resp.Header, "X-RateLimit-Limit", perSecond))
	return s.parse(reply{status: resp.StatusCode, header: resp.Header, body: body})
}

// statusError words a reply that the service's own parser has nothing to say about.
func statusError(s service, r reply, detail string) error {
	what := s.name() + " answered " + status(r.status)
	if said := text.Clip(plainLine(detail), maxDetailLen); said != "" {
		what += ": " + said
	}
	switch {
	case r.status == http.StatusTooManyRequests:
		seconds := max(1, headerNumber(r.header, "Retry-After", 0), headerNumber(r.header, "X-RateLimit-Reset", perSecond))
		return rateLimitError{fmt.Errorf("%s; try again later", what), time.Duration(seconds) * time.Second}
	case r.status >= 500 || r.status == http.StatusRequestTimeout:
		return transientError{fmt.Errorf("%s; try again later", what)}
	case r.status/100 == 3:
		return fmt.Errorf("%s, and redirects are not followed; configure the final address", what)
	case r.status == http.StatusOK:
		return fmt.Errorf("%s, but not with search results; check its address, and whether the network wants a login", what)
	}
	return errors.New(what)
}
