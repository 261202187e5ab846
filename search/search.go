// Package search asks Brave or SearXNG about the live web, and quotes the pages
// that they find.
//
// Every call ends within a deadline. A key goes to the configured address and
// nowhere else, and appears in no result or error. Pages are fetched only from
// public addresses. Nothing is written to disk.
package search

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"smol/internal/config"
	"smol/internal/secrets"
	"smol/internal/text"
)

const (
	// MaxResults is the most results in an answer. Every request asks for this
	// many, so that a repeat which wants more of them is not billed again.
	MaxResults = 8

	// Brave refuses a longer query.
	maxQueryLen   = 400
	maxQueryWords = 50

	maxURLLen = 1000
)

// ErrNoService reports that neither Brave nor SearXNG is set up.
var ErrNoService = errors.New("no search service is set up")

// Query is what to search for.
type Query struct {
	Text      string
	Freshness string // "", "day", "week", "month" or "year"
}

// Result is one page that was found. Each field is one line of plain text.
type Result struct {
	Title, URL, Age, Snippet string
}

// Answer is the results of a search, best first.
type Answer struct {
	Results []Result
	// Searched is the query as the service took it: cut to length, without
	// secrets, and perhaps with its spelling corrected.
	Searched string
	// BraveErr is why Brave did not answer, when SearXNG took over.
	BraveErr error
}

// Client searches and reads. It is safe for concurrent use.
type Client struct {
	env            config.Env
	services       *http.Client
	pages          *http.Client
	pacers         sync.Map // of *pacer, by service
	cachedAnswers  cache[search, Answer]
	cachedPassages cache[reading, string]
}

// A search is a query and the settings that it runs under.
type search struct {
	Query
	brave      brave
	searxngURL string
}

// New returns a client that reaches the services through env.HTTP, and result
// pages through pages, which outside tests is PublicOnly(env).
func New(env config.Env, pages http.RoundTripper) *Client {
	services := *env.HTTP
	// A redirect would carry the key's header to wherever it points.
	services.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{env: env, services: &services, pages: &http.Client{Transport: pages, CheckRedirect: limitRedirects}}
}

// Search asks Brave, and SearXNG if Brave is not set up or fails. Settings are
// read on each call.
func (c *Client) Search(ctx context.Context, q Query) (Answer, error) {
	key, keyErr := c.env.Key("BRAVE_API_KEY")
	gateway, gatewayErr := c.env.UserKey("SMOL_BRAVE_URL")
	instance, instanceErr := c.env.UserKey("SEARXNG_URL")
	if err := errors.Join(keyErr, gatewayErr, instanceErr); err != nil {
		return Answer{}, err
	}
	if key.Value == "" && instance.Value == "" {
		return Answer{}, ErrNoService
	}
	if q.Text = fit(q.Text, key.Value); q.Text == "" {
		return Answer{}, errors.New("the query is empty")
	}
	key.Source = c.env.Tilde(key.Source)
	s := search{q, brave{key, gateway.Value}, instance.Value}
	return c.cachedAnswers.get(ctx, s, func() (Answer, error) { return c.askInTurn(ctx, s) })
}

func (c *Client) askInTurn(ctx context.Context, s search) (Answer, error) {
	var braveErr error
	if s.brave.key.Value != "" {
		answer, err := c.ask(ctx, s.brave, s.Query)
		if err == nil || s.searxngURL == "" || ctx.Err() != nil {
			return answer, err
		}
		braveErr = err
	}
	answer, err := c.ask(ctx, searxng{s.searxngURL}, s.Query)
	if err != nil && braveErr != nil {
		return Answer{}, fmt.Errorf("%w. %w", braveErr, err)
	}
	answer.BraveErr = braveErr
	return answer, err
}

// fit makes a query that can be sent. Models paste whole error messages, which
// may be too long and may quote a credential.
func fit(query, key string) string {
	query, _ = text.Split(query, 100*maxQueryLen)
	words := strings.Fields(strings.ReplaceAll(secrets.Redact(visible(query), key), secrets.Mark, ""))
	query, _ = text.Split(strings.Join(words[:min(len(words), maxQueryWords)], " "), maxQueryLen)
	return strings.TrimSpace(query)
}

// tidy keeps the first MaxResults results that are distinct web pages.
func tidy(found []Result) []Result {
	var results []Result
	for _, r := range found {
		r = Result{line(r.Title), strings.ReplaceAll(line(r.URL), " ", "%20"), line(r.Age), line(r.Snippet)}
		u, err := url.Parse(r.URL)
		if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || len(r.URL) > maxURLLen {
			continue
		}
		if r.Title == "" {
			r.Title = u.Host
		}
		if len(results) < MaxResults && !slices.ContainsFunc(results, func(kept Result) bool { return kept.URL == r.URL }) {
			results = append(results, r)
		}
	}
	return results
}

// visible drops what a terminal would obey and what a person could not see.
func visible(s string) string { return secrets.Visible(text.Printable(s)) }

func line(s string) string { return text.OneLine(visible(s)) }
