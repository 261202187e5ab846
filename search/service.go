package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"time"

	"smol/internal/config"
	"smol/internal/text"
)

const (
	// Both services and then the pages must fit in the minute that hosts give a call.
	serviceDeadline = 20 * time.Second
	attemptDeadline = 8 * time.Second
	maxFaults       = 3 // of the network or the server; being told to slow down is none
	maxReplyBytes   = 4 << 20
)

// A service is a search API. Its values are comparable: each has its own pacer.
type service interface {
	name() string
	request(ctx context.Context, q Query) (*http.Request, error)
	// parse wraps an error in slowDown or fault if another try may succeed.
	parse(r reply) (Answer, error)
}

type reply struct {
	status int
	header http.Header
	body   []byte
}

// fault is a failure that may pass.
type fault struct{ error }

// slowDown is a refusal that will pass after a wait.
type slowDown struct {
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
	for faults := 0; ; {
		if err := pace.wait(ctx); err != nil {
			return Answer{}, fmt.Errorf("%s has too many searches waiting (%w); try again with fewer at once", s.name(), err)
		}
		answer, err := c.attempt(ctx, s, pace, q)
		if err == nil {
			answer.Results, answer.Searched = tidy(answer.Results), cmp.Or(line(answer.Searched), q.Text)
			return answer, nil
		}
		var wait time.Duration
		if slow, ok := errors.AsType[slowDown](err); ok {
			wait = slow.wait
		} else if _, ok := errors.AsType[fault](err); ok && faults+1 < maxFaults {
			faults++
			wait = time.Duration(faults) * 250 * time.Millisecond
		} else {
			return Answer{}, err
		}
		// Several servers may share a key. The jitter keeps them from colliding again.
		wait += rand.N(wait/2 + 1)
		if wait+time.Second > time.Until(deadline) {
			return Answer{}, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return Answer{}, err
		}
	}
}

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
		return fault{fmt.Errorf("%s at %s failed: %w; check the network and try again", s.name(), req.URL.Host, cause(err))}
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
	pace.learn(headerNumber(resp.Header, "X-RateLimit-Limit", 0))
	return s.parse(reply{resp.StatusCode, resp.Header, body})
}

// refusal words a reply that the service's own parser has nothing to say about.
func refusal(s service, r reply, detail string) error {
	what := strings.TrimSuffix(fmt.Sprintf("%s answered %s: %s", s.name(), status(r.status), text.Clip(line(detail), 200)), ": ")
	switch {
	case r.status == http.StatusTooManyRequests:
		seconds := max(1, headerNumber(r.header, "Retry-After", 0), headerNumber(r.header, "X-RateLimit-Reset", 0))
		return slowDown{fmt.Errorf("%s; try again later", what), time.Duration(seconds) * time.Second}
	case r.status >= 500 || r.status == http.StatusRequestTimeout:
		return fault{fmt.Errorf("%s; try again later", what)}
	case r.status/100 == 3:
		return fmt.Errorf("%s, and redirects are not followed; configure the final address", what)
	case r.status == http.StatusOK:
		return fmt.Errorf("%s, but not with search results; check its address, and whether the network wants a login", what)
	}
	return errors.New(what)
}

func status(code int) string {
	return strings.TrimSpace(fmt.Sprintf("%d %s", code, http.StatusText(code)))
}

// endpoint joins a configured address and an API's path, which it may already end in.
// The error leaves the address out, since it may hold a password.
func endpoint(setting, address, path string, query url.Values) (string, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", fmt.Errorf("%s is not a URL; write it as http://host:port or https://host", setting)
	}
	u.Path = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), path) + path
	for name, values := range u.Query() {
		if !query.Has(name) {
			query[name] = values
		}
	}
	u.RawQuery = query.Encode()
	return u.String(), nil
}

// readBody refuses a body that is over the limit once it is decompressed.
func readBody(resp *http.Response, limit int64) ([]byte, error) {
	tooLarge := fmt.Errorf("it sent more than %d MiB", limit>>20)
	if resp.ContentLength > limit {
		return nil, tooLarge
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, limit+1))
	if int64(len(body)) > limit {
		return nil, tooLarge
	}
	return body, err
}

// cause drops the URL that net/http puts in its errors, with the query and any user name.
func cause(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("timed out")
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}
