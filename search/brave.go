package search

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"smol/internal/config"
	"smol/internal/secrets"
)

// BraveDashboard is where Brave issues keys.
const BraveDashboard = "https://api-dashboard.search.brave.com"

// brave is the Brave Search API.
type brave struct {
	key     config.Key
	gateway string // replaces Brave's address, if set
}

func (brave) name() string { return "Brave" }

func (b brave) request(ctx context.Context, q Query) (*http.Request, error) {
	if strings.ContainsFunc(b.key.Value, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, fmt.Errorf("BRAVE_API_KEY (%s) holds a space or a character that no key has; copy the key again", b.key.Source)
	}
	params := url.Values{
		"q":                {q.Text},
		"count":            {strconv.Itoa(MaxResults)},
		"text_decorations": {"false"},
		"result_filter":    {"web,query"},
	}
	if q.Freshness != "" {
		params.Set("freshness", "p"+q.Freshness[:1]) // pd, pw, pm, py
	}
	address, err := endpoint("SMOL_BRAVE_URL", cmp.Or(b.gateway, "https://api.search.brave.com"), "/res/v1/web/search", params)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("X-Subscription-Token", b.key.Value)
	return req, nil
}

func (b brave) parse(r reply) (Answer, error) {
	var body struct {
		Type  string
		Error struct{ Code, Detail string }
		Query struct{ Altered string }
		Web   *struct { // missing when nothing was found
			Results []struct{ Title, URL, Description, Age string }
		}
	}
	// A gateway may echo the request, with the key in it.
	masked := secrets.Redactor{b.key.Value}.Mask(string(r.body))
	err := json.Unmarshal([]byte(masked), &body)
	isSearch := body.Type == "search" || body.Web != nil
	if err != nil || r.status != http.StatusOK || !isSearch {
		return Answer{}, b.explain(r, body.Error.Code, body.Error.Detail)
	}
	answer := Answer{Searched: body.Query.Altered}
	if body.Web != nil {
		for _, found := range body.Web.Results {
			answer.Results = append(answer.Results, Result{
				Title: undecorate(found.Title), URL: found.URL, Age: found.Age, Snippet: undecorate(found.Description),
			})
		}
	}
	return answer, nil
}

// explain words a failure. It goes by Brave's error code, since the status misleads:
// a bad key is a 422, and a spent quota may be a 429.
func (b brave) explain(r reply, code, detail string) error {
	// A monthly limit of 0 means none, and what remains of it is then 0 too.
	hasMonthlyLimit := headerNumber(r.header, "X-RateLimit-Limit", perMonth) > 0
	monthSpent := hasMonthlyLimit && headerNumber(r.header, "X-RateLimit-Remaining", perMonth) == 0
	switch {
	case code == "SUBSCRIPTION_TOKEN_INVALID":
		return fmt.Errorf("the key in BRAVE_API_KEY (%s) is invalid; replace it with one from %s", b.key.Source, BraveDashboard)
	case code == "QUOTA_LIMITED", code == "USAGE_LIMIT_EXCEEDED", code == "CREDIT_EXHAUSTED",
		r.status == http.StatusPaymentRequired, r.status == http.StatusTooManyRequests && monthSpent:
		return fmt.Errorf("the quota of BRAVE_API_KEY (%s) is spent; searches fail until it resets or the plan is raised", b.key.Source)
	}
	return statusError(b, r, code+" "+detail)
}

// undecorate undoes Brave's highlighting and escaping. It is no HTML parser,
// which would take the <T> of a title such as Vec<T> for a tag.
func undecorate(s string) string {
	if strings.Contains(s, "</strong>") {
		s = strings.ReplaceAll(strings.ReplaceAll(s, "<strong>", ""), "</strong>", "")
	}
	return html.UnescapeString(s)
}
