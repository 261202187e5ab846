package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"smol/internal/project"
	"smol/sessions"
)

const (
	defaultSessions, maxSessions = 5, 10
	defaultWindow, maxWindow     = 5, 20
	// Without a limit, a page has this many commands, messages of one session, or turns of a digest.
	commandsPerPage, messagesPerPage, turnsPerPage = 10, 30, 25
)

type sessionArgs struct {
	Query   string   `json:"query"`
	File    string   `json:"file"`
	Session string   `json:"session_id"`
	Around  int      `json:"around_message_id"`
	Window  int      `json:"window"`
	Limit   int      `json:"limit"`
	Offset  int      `json:"offset"`
	Sort    string   `json:"sort"`
	Roles   []string `json:"role_filter"`
	Scope   string   `json:"scope"`
	Host    string   `json:"host"`
	Since   string   `json:"since"`
	Until   string   `json:"until"`
	Project string   `json:"project"`

	Patterns bool `json:"patterns"`
}

// sessionSearch is session_search with the archive that it keeps open.
type sessionSearch struct {
	*Tools
	archive *sessions.Archive
}

func (t *Tools) sessionSearch() Tool {
	s := sessionSearch{t, t.archive}
	return Tool{
		Name: "session_search",
		Description: "Search past sessions of every coding agent on this machine, and get the passages that answer. " +
			"Use it when the user mentions earlier work, or before debugging an error that may have been solved before. " +
			"session_id alone gives a digest, to take up that work. No arguments lists recent sessions.",
		Params: []Param{
			{Name: "query", Doc: `A question, an error, words or a path. "phrase", prefix*, OR and NOT work`},
			{Name: "file", Doc: "PATH, PATH:LINE or PATH:FROM-TO: which sessions wrote it, and why"},
			{Name: "session_id", Doc: "Read, or search in, this session; a unique prefix will do"},
			{Name: "around_message_id", Type: Integer, Doc: "With session_id: show this message in context"},
			{
				Name: "window", Type: Integer, Default: defaultWindow, Max: maxWindow,
				Doc: fmt.Sprintf("Messages each side; default %d, at most %d", defaultWindow, maxWindow),
			},
			{Name: "limit", Type: Integer, Max: maxSessions, Doc: fmt.Sprintf("Default %d sessions, at most %d", defaultSessions, maxSessions)},
			{Name: "offset", Type: Integer, Doc: "Results to skip"},
			{Name: "sort", Enum: sessions.Sorts, Doc: "Default relevance"},
			{
				Name: "role_filter", Type: List, Enum: sessions.Roles,
				Doc: "Some of user,assistant,tool,edit; or command, for how things are run here and whether they worked",
			},
			{Name: "scope", Enum: []string{"all", "project"}, Doc: "Default all"},
			{Name: "host", Doc: "Such as opencode, claude, codex"},
			{Name: "since", Doc: "A date, or an age such as 7d"},
			{Name: "until", Doc: "Like since"},
			{Name: "patterns", Type: Boolean, Doc: "What recurs in this project: worth remembering"},
			projectParam,
		},
		Example:  `{"query":"connection refused in the checkout test"}`,
		ReadOnly: true, Idempotent: true,
		Call:      typed(s.call),
		Resources: s.resources(),
		Start:     s.archive.Follow,
		Close:     s.archive.Close,
	}
}

func (s sessionSearch) call(ctx context.Context, a sessionArgs) (string, error) {
	a.Query, a.File = strings.TrimSpace(a.Query), strings.TrimSpace(a.File)
	if err := a.check(); err != nil {
		return "", err
	}
	q, err := s.query(a)
	if err != nil {
		return "", err
	}
	q.Asker, q.Call = callerOf(ctx).Session, callerOf(ctx).CallID

	switch {
	case a.Patterns:
		return s.patterns(ctx, a, q)
	case a.File != "":
		blame, err := s.blame(ctx, q, a.File)
		return wordBlame(s.env, q, blame), err
	case a.Around > 0:
		excerpt, err := s.archive.AroundIn(ctx, q, a.Around, a.Window)
		return wordExcerpt(s.env, excerpt, a.Around), err
	case slices.Contains(a.Roles, "command"):
		q.Limit = cmp.Or(q.Limit, commandsPerPage)
		commands, err := s.archive.Commands(ctx, q)
		return wordCommands(q, commands), err
	case a.Session != "" && a.Query == "" && a.Roles == nil:
		q.Limit = cmp.Or(q.Limit, turnsPerPage)
		digest, err := s.archive.Digest(ctx, q)
		return WordDigest(s.env, digest, q.Offset), err
	case a.Session != "" && a.Query == "":
		q.Limit = cmp.Or(q.Limit, messagesPerPage)
	}
	q.Limit = cmp.Or(q.Limit, defaultSessions)
	result, err := s.archive.Search(ctx, q)
	return wordResult(s.env, q, result), err
}

// check refuses an argument that could not act beside the others. Models fill the arguments that they
// do not need with 0 or with the default, so those values count as absent.
func (a sessionArgs) check() error {
	if err := a.checkFile(); err != nil {
		return err
	}
	if a.Around == 0 {
		if a.Window != 0 && a.Window != defaultWindow {
			return errors.New("window needs around_message_id, the #number of the message to show; pass both, with session_id")
		}
		return nil
	}
	var idle string
	switch {
	case a.Session == "":
		return errors.New("around_message_id needs session_id, since each session numbers its own messages; pass both")
	case a.Query != "":
		idle = "query"
	case a.Offset != 0:
		idle = "offset"
	case a.Limit != 0 && a.Limit != defaultSessions:
		idle = "limit"
	case a.Sort != "" && a.Sort != "relevance":
		idle = "sort"
	default:
		return nil
	}
	return fmt.Errorf("around_message_id shows the messages near one, as many as window says, and takes no %s; leave out one of the two", idle)
}

func (s sessionSearch) query(a sessionArgs) (sessions.Query, error) {
	q := sessions.Query{
		Text: a.Query, Session: a.Session, Offset: a.Offset, Limit: a.Limit, Sort: a.Sort, Roles: a.Roles, Host: a.Host,
		OnlyProject: a.Scope == "project", PreferProject: a.Scope == "",
	}
	if err := q.SetPeriod(a.Since, a.Until, s.env.Now()); err != nil {
		return q, err
	}
	p, err := s.finder.Resolve(a.Project)
	if err == nil {
		q.Root = p.Root
	} else if q.OnlyProject || !errors.Is(err, project.ErrNone) {
		return q, err
	}
	return q, nil
}
