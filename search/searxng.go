package search

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"smol/internal/text"
)

// searxng is the user's own instance, so its address may be a private one.
type searxng struct{ address string }

func (searxng) name() string { return "SearXNG" }

func (s searxng) request(ctx context.Context, q Query) (*http.Request, error) {
	params := url.Values{"q": {literalQuery(q.Text)}, "format": {"json"}}
	if q.Freshness != "" {
		params.Set("time_range", q.Freshness)
	}
	address, err := endpoint("SEARXNG_URL", s.address, "/search", params)
	if err != nil {
		return nil, err
	}
	return http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
}

// literalQuery quotes the words that SearXNG would obey: !! redirects, !go
// picks an engine, :is a language, and <3 a time limit.
func literalQuery(query string) string {
	words := strings.Fields(query)
	for i, word := range words {
		if strings.IndexByte("!:<", word[0]) >= 0 {
			words[i] = `"` + word + `"`
		}
	}
	return strings.Join(words, " ")
}

func (s searxng) parse(r reply) (Answer, error) {
	var body struct {
		Results      []struct{ Title, URL, Content, PublishedDate string }
		Unresponsive [][]any `json:"unresponsive_engines"`
	}
	err := json.Unmarshal(r.body, &body)
	switch {
	case r.status == http.StatusForbidden:
		return Answer{}, errors.New("SearXNG answered 403, as it does while JSON is off; add json to search.formats in its settings.yml")
	case r.status == http.StatusTooManyRequests:
		return Answer{}, errors.New("SearXNG answered 429, as its limiter does for programs; set server.limiter to false in its settings.yml")
	case err != nil || r.status != http.StatusOK || body.Results == nil:
		return Answer{}, statusError(s, r, "")
	case len(body.Results) == 0 && len(body.Unresponsive) > 0:
		engines := text.Clip(plainLine(fmt.Sprint(body.Unresponsive)), maxDetailLen)
		return Answer{}, fmt.Errorf("SearXNG found nothing while engines were failing %s; try again later", engines)
	}
	var answer Answer
	for _, found := range body.Results {
		date, _ := text.Split(found.PublishedDate, len("2006-01-02"))
		answer.Results = append(answer.Results, Result{Title: found.Title, URL: found.URL, Age: date, Snippet: found.Content})
	}
	return answer, nil
}
