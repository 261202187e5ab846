// Package search asks Brave or SearXNG about the live web, and quotes the pages
// that they find.
//
// Every call ends within a deadline. A key goes to the configured address and
// nowhere else, and appears in no result or error. Pages are fetched only from
// public addresses. Nothing is written to disk.
package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"smol/internal/config"
	"smol/internal/keys"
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

	// maxPastedLen is how much of a query is cleaned before it is cut to those limits.
	maxPastedLen = 100 * maxQueryLen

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
	cachedAnswers  cache[searchKey, Answer]
	cachedPassages cache[pageKey, string]
}

// A searchKey is a query with the settings that it runs under.
type searchKey struct {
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
	pageClient := &http.Client{Transport: pages, CheckRedirect: limitRedirects}
	return &Client{env: env, services: &services, pages: pageClient}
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
	q.Text = cleanQuery(q.Text, keys.Redactor(c.env))
	if q.Text == "" {
		return Answer{}, errors.New("the query is empty")
	}
	key.Source = c.env.Tilde(key.Source)
	s := searchKey{Query: q, brave: brave{key: key, gateway: gateway.Value}, searxngURL: instance.Value}
	return c.cachedAnswers.get(ctx, s, func() (Answer, error) { return c.askWithFallback(ctx, s) })
}

// askWithFallback asks Brave, then SearXNG if Brave gave no answer.
func (c *Client) askWithFallback(ctx context.Context, s searchKey) (Answer, error) {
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

// cleanQuery makes a query that can be sent. Models paste whole error messages,
// which may be too long and may quote a credential.
func cleanQuery(query string, redactor secrets.Redactor) string {
	query, _ = text.Split(query, maxPastedLen)
	query = redactor.Redact(text.ForModel(query))
	words := strings.Fields(strings.ReplaceAll(query, secrets.Mark, ""))
	words = words[:min(len(words), maxQueryWords)]
	query, _ = text.Split(strings.Join(words, " "), maxQueryLen)
	return strings.TrimSpace(query)
}

// cleanResults keeps the first MaxResults results that are distinct web pages.
func cleanResults(found []Result) []Result {
	var results []Result
	for _, r := range found {
		address := strings.ReplaceAll(plainLine(r.URL), " ", "%20")
		u, ok := parseWebURL(address)
		seen := slices.ContainsFunc(results, func(kept Result) bool { return kept.URL == address })
		if !ok || seen || len(address) > maxURLLen {
			continue
		}
		title := cmp.Or(plainLine(r.Title), u.Host)
		results = append(results, Result{Title: title, URL: address, Age: plainLine(r.Age), Snippet: plainLine(r.Snippet)})
		if len(results) == MaxResults {
			break
		}
	}
	return results
}

// parseWebURL accepts only an HTTP or HTTPS address that has a host.
func parseWebURL(address string) (*url.URL, bool) {
	u, err := url.Parse(address)
	return u, err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
}

// plainLine makes untrusted text one line that is safe to show.
func plainLine(s string) string { return text.OneLine(text.ForModel(s)) }
