package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"smol/internal/project"
	"smol/sessions"
	"smol/sessions/transcript"
)

const (
	defaultSessions, maxSessions = 5, 10
	defaultWindow, maxWindow     = 5, 20
	// sessionEnds is how many things said are shown from each end of a session.
	sessionEnds = 6
	// maxListedSessions bounds the resource, which a program pages through no further.
	maxListedSessions = 500
)

type sessionArgs struct {
	Query   string   `json:"query"`
	Session string   `json:"session_id"`
	Around  *int     `json:"around_message_id"`
	Window  int      `json:"window"`
	Limit   int      `json:"limit"`
	Sort    string   `json:"sort"`
	Roles   []string `json:"role_filter"`
	Scope   string   `json:"scope"`
	Host    string   `json:"host"`
	Since   string   `json:"since"`
	Until   string   `json:"until"`
	Project string   `json:"project"`
}

// recall is session_search with the archive that it keeps open.
type recall struct {
	*Tools
	archive *sessions.Archive
}

func (t *Tools) sessionSearch() Tool {
	r := recall{t, sessions.New(t.env)}
	return Tool{
		Name: "session_search",
		Description: "Search past sessions of every coding agent on this machine: prompts, answers, commands, edits and output. " +
			"Use it when the user mentions earlier work, or before debugging an error that may have been solved before. " +
			"session_id alone reads a session's opening and end. No arguments lists recent sessions.",
		Params: []Param{
			{Name: "query", Doc: `Words, a question, an error or a path. "phrase", prefix*, OR and NOT work`},
			{Name: "session_id", Doc: "Read, or search in, this session; a unique prefix will do"},
			{Name: "around_message_id", Type: Integer, Doc: "With session_id: show this message in context"},
			{Name: "window", Type: Integer, Default: defaultWindow, Max: maxWindow, Doc: fmt.Sprintf("Messages each side; default %d, at most %d", defaultWindow, maxWindow)},
			{Name: "limit", Type: Integer, Default: defaultSessions, Min: 1, Max: maxSessions, Doc: fmt.Sprintf("Sessions; default %d, at most %d", defaultSessions, maxSessions)},
			{Name: "sort", Enum: sessions.Sorts, Doc: "Default relevance"},
			{Name: "role_filter", Type: List, Enum: sessions.Roles, Doc: "Some of " + strings.Join(sessions.Roles, ",")},
			{Name: "scope", Enum: []string{"all", "project"}, Doc: "Default all"},
			{Name: "host", Doc: strings.Join(transcript.HostNames(), ", ")},
			{Name: "since", Doc: "A date, or an age such as 7d"},
			{Name: "until", Doc: "Like since"},
			projectParam,
		},
		Example:  `{"query":"connection refused in the checkout test"}`,
		ReadOnly: true, Idempotent: true,
		Call: typed(r.call),
		Resources: []Resource{
			{URI: "smol://sessions{?query,host,scope,limit}", Description: "Past sessions that match a query, or the latest", Read: r.resource},
		},
		Start: r.archive.Start,
		Close: r.archive.Close,
	}
}

func (r recall) call(ctx context.Context, a sessionArgs) (string, error) {
	a.Query = strings.TrimSpace(a.Query)
	// Models fill unused numbers with 0, which is no message's id.
	switch around := a.Around != nil && *a.Around > 0; {
	case around && a.Session == "":
		return "", errors.New("around_message_id needs session_id, since each session numbers its own messages; pass both")
	case around:
		excerpt, err := r.archive.Around(ctx, a.Session, *a.Around, a.Window)
		return r.wordExcerpt(excerpt, *a.Around), err
	case a.Session != "" && a.Query == "":
		excerpt, err := r.archive.Ends(ctx, a.Session, sessionEnds)
		return r.wordExcerpt(excerpt, 0), err
	}
	q, err := r.query(a)
	if err != nil {
		return "", err
	}
	q.Asker, q.Call = callerOf(ctx).Session, callerOf(ctx).CallID
	result, err := r.archive.Search(ctx, q)
	return r.wordHits(a, result), err
}

func (r recall) query(a sessionArgs) (q sessions.Query, err error) {
	q = sessions.Query{Text: a.Query, Session: a.Session, Limit: a.Limit, Sort: a.Sort, Roles: a.Roles, Host: a.Host, OnlyProject: a.Scope == "project"}
	if err := q.SetPeriod(a.Since, a.Until, r.env.Now()); err != nil {
		return q, err
	}
	p, err := r.finder.Resolve(a.Project)
	if err == nil {
		q.Root, q.GitDir = p.Root, p.CommonDir()
	} else if q.OnlyProject || !errors.Is(err, project.ErrNone) {
		return q, err
	}
	return q, nil
}

func (r recall) resource(ctx context.Context, vars url.Values) (any, error) {
	limit, err := strconv.Atoi(cmp.Or(vars.Get("limit"), strconv.Itoa(maxSessions)))
	if err != nil {
		return nil, fmt.Errorf("limit must be a whole number, not %.20q", vars.Get("limit"))
	}
	q, err := r.query(sessionArgs{Query: vars.Get("query"), Host: vars.Get("host"), Scope: vars.Get("scope"), Limit: min(limit, maxListedSessions)})
	if err != nil {
		return nil, err
	}
	q.Anonymous = true
	result, err := r.archive.Search(ctx, q)
	return result.Hits, err
}
