package tools

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"runtime"
	"strconv"

	"smol/sessions"
)

const (
	// maxPerRead is the most sessions, turns or messages that one reading of a resource gives.
	maxPerRead = 500
	// Without a limit, a reading gives this many turns or messages.
	turnsPerRead, messagesPerRead = 200, 100
)

// resources are the archive as data. None changes it: only the user forgets.
func (s sessionSearch) resources() []Resource {
	return []Resource{
		{URI: "smol://sessions{?query,host,scope,limit}", Description: "Past sessions that match a query, or the latest", Read: s.hitsResource},
		{
			URI:         "smol://sessions/search{?query,project,host,since,until,sort,offset,limit}",
			Description: "One page of the sessions that match a query, with the passages that answer it", Read: s.searchResource,
		},
		{URI: "smol://sessions/choices", Description: "The projects and hosts that have sessions", Read: s.choicesResource},
		{URI: "smol://sessions/digest{?id,offset,limit}", Description: "A session's outline, and how to resume it", Read: s.digestResource},
		{URI: "smol://sessions/messages{?id,from,limit}", Description: "Some of a session's messages, with edits", Read: s.messagesResource},
		{URI: "smol://sessions/handover{?id}", Description: "A prompt that takes up a session's work", Markdown: true, Read: s.handoverResource},
		{URI: "smol://blame{?file}", Description: "The sessions that wrote PATH, PATH:LINE or PATH:FROM-TO", Read: s.blameResource},
		s.hintResource(),
	}
}

// pageOf reads the variable that says where a page starts, and the variable limit.
func pageOf(vars url.Values, startName string, usualLimit int) (start, limit int, err error) {
	if start, err = wholeNumber(vars, startName); err != nil {
		return 0, 0, err
	}
	limit, err = wholeNumber(vars, "limit")
	return start, min(cmp.Or(limit, usualLimit), maxPerRead), err
}

func wholeNumber(vars url.Values, name string) (int, error) {
	n, err := strconv.ParseUint(cmp.Or(vars.Get(name), "0"), 10, 31)
	if err != nil {
		return 0, fmt.Errorf("%s must be a whole number, not %.20q", name, vars.Get(name))
	}
	return int(n), nil
}

// resourceQuery reads the variables of a search. A person is asking, so no session is left out as the asker's own.
func (s sessionSearch) resourceQuery(vars url.Values) (sessions.Query, error) {
	offset, limit, err := pageOf(vars, "offset", maxSessions)
	if err != nil {
		return sessions.Query{}, err
	}
	q, err := s.query(sessionArgs{
		Query: vars.Get("query"), Host: vars.Get("host"), Scope: vars.Get("scope"), Sort: vars.Get("sort"),
		Since: vars.Get("since"), Until: vars.Get("until"), Offset: offset, Limit: limit,
	})
	q.Anonymous = true
	if folder := vars.Get("project"); folder != "" { // It may be gone, or on another machine.
		q.Root, q.OnlyProject = folder, true
	}
	return q, err
}

func (s sessionSearch) hitsResource(ctx context.Context, vars url.Values) (any, error) {
	q, err := s.resourceQuery(vars)
	if err != nil {
		return nil, err
	}
	result, _, err := s.archive.SearchAsTyped(ctx, q)
	return result.Hits, err
}

// searchPage is the resource smol://sessions/search.
type searchPage struct {
	Query      string         `json:"query"` // as it was searched, for the next page
	Hits       []sessions.Hit `json:"hits"`
	Total      int            `json:"total"`
	UpperBound bool           `json:"upper_bound,omitempty"`
	Waiting    int            `json:"waiting,omitempty"` // transcripts that are still to be indexed
	Notes      []string       `json:"notes,omitempty"`   // what a reader should know of the hits
}

func (s sessionSearch) searchResource(ctx context.Context, vars url.Values) (any, error) {
	q, err := s.resourceQuery(vars)
	if err != nil {
		return nil, err
	}
	result, searched, err := s.archive.SearchAsTyped(ctx, q)
	page := searchPage{Query: searched, Hits: result.Hits, Total: result.Total, UpperBound: result.UpperBound, Waiting: result.Gaps.Waiting}
	if result.Absent && len(result.Hits) > 0 {
		page.Notes = append(page.Notes, result.Denial()+" These come nearest.")
	}
	if result.Loose {
		page.Notes = append(page.Notes, "No session has the exact phrase. These have its words.")
	}
	for _, word := range result.Respellings {
		page.Notes = append(page.Notes, fmt.Sprintf("Searched for %s in place of %s.", word.Tried, word.Typed))
	}
	for _, problem := range result.Gaps.Problems {
		page.Notes = append(page.Notes, problem.String())
	}
	return page, err
}

func (s sessionSearch) choicesResource(ctx context.Context, _ url.Values) (any, error) {
	return s.archive.Choices(ctx)
}

func (s sessionSearch) digestResource(ctx context.Context, vars url.Values) (any, error) {
	offset, limit, err := pageOf(vars, "offset", turnsPerRead)
	if err != nil {
		return nil, err
	}
	digest, err := s.archive.Digest(ctx, sessions.Query{Session: vars.Get("id"), Offset: offset, Limit: limit})
	return struct {
		sessions.Digest
		OpenEnds []string `json:"open_ends,omitempty"`
		Resume   string   `json:"resume"` // a line for the user's shell
	}{digest, digest.OpenEnds(), sessions.UserShell(s.env, runtime.GOOS).Resume(digest.Session)}, err
}

func (s sessionSearch) messagesResource(ctx context.Context, vars url.Values) (any, error) {
	from, limit, err := pageOf(vars, "from", messagesPerRead)
	if err != nil {
		return nil, err
	}
	return s.archive.Read(ctx, vars.Get("id"), from, limit)
}

func (s sessionSearch) handoverResource(ctx context.Context, vars url.Values) (any, error) {
	digest, err := s.archive.Digest(ctx, sessions.Query{Session: vars.Get("id")})
	return WordHandover(s.env, digest), err
}
