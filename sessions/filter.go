package sessions

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"smol/sessions/query"
	"smol/sessions/rank"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

// A Query says what to look for and where. Without Text it lists sessions or, given Roles, messages.
type Query struct {
	Text    string
	Session string // look only in this one, and return its best messages
	// Offset and Limit select a page of the results.
	Offset, Limit int
	Sort          string   // one of Sorts
	Roles         []string // some of Roles; none means all
	Host          string
	// Since and Until bound the time of a hit. A zero time is no bound.
	Since, Until time.Time

	// Root is the asker's project, which wins a close call.
	Root        string
	OnlyProject bool
	// PreferProject limits commands to the project, unless it has no sessions.
	PreferProject bool
	// Asker is the session that is searching, and Call its call, if its host says. Anonymous is set
	// when no session is: a person is asking.
	Asker, Call string
	Anonymous   bool
	// Explain asks for the features behind each hit's score.
	Explain bool
}

// The values that a Query's Sort and Roles may have.
var (
	Sorts = []string{string(rank.Relevance), string(rank.Newest), string(rank.Oldest)}
	Roles = []string{"user", "assistant", "tool", "command", "edit"}
)

var roleKinds = map[string][]transcript.Kind{
	"user":      {transcript.Prompt},
	"assistant": {transcript.Answer, transcript.Reasoning, transcript.Summary, transcript.Call, transcript.Edit},
	"tool":      {transcript.Call, transcript.Edit, transcript.Output},
	"command":   {transcript.Call},
	"edit":      {transcript.Edit},
}

// ParseTime reads a date, a time, or an age such as 7d, and returns the span that it names: a whole
// day for a date, an instant otherwise. An empty value gives zero times.
func ParseTime(value string, now time.Time) (start, end time.Time, err error) {
	period, err := query.ParseTime(value, now)
	return period.From, period.To, err
}

// SetPeriod bounds a query by two values that ParseTime reads. A date includes its whole day.
func (q *Query) SetPeriod(since, until string, now time.Time) (err error) {
	if q.Since, _, err = ParseTime(since, now); err != nil {
		return fmt.Errorf("since: %w", err)
	}
	if _, q.Until, err = ParseTime(until, now); err != nil {
		return fmt.Errorf("until: %w", err)
	}
	if !q.Until.IsZero() && q.Since.After(q.Until) {
		return fmt.Errorf("since (%s) is later than until (%s), so no time lies between them; swap the two", since, until)
	}
	return nil
}

// A filter holds the limits that a Query sets on sessions and messages.
type filter struct {
	view  *view
	query Query
	host  string
	kinds [store.Kinds]bool
	// within is the one session to look in, and asker the transcript that is searching. Either may be nil.
	within *store.Session
	asker  *store.Transcript
	place  int // among the transcripts of within, of the one whose id the query gives

	isHere func(*store.Session) bool // nil if the asker has no project
}

func newFilter(v *view, q Query) (*filter, error) {
	f := &filter{view: v, query: q}
	if q.Sort != "" && !slices.Contains(Sorts, q.Sort) {
		return nil, fmt.Errorf("sort must be one of %s, not %q", strings.Join(Sorts, ", "), q.Sort)
	}
	if q.Offset < 0 || q.Limit < 0 {
		return nil, fmt.Errorf("neither the offset nor the limit may be negative, but one is %d", min(q.Offset, q.Limit))
	}
	if err := f.setKinds(q.Roles); err != nil {
		return nil, err
	}
	if q.Host != "" {
		host, err := transcript.FindHost(q.Host)
		if err != nil {
			return nil, err
		}
		f.host = host.Name
	}
	if q.Root != "" {
		f.isHere = v.settings.Scope(q.Root)
	}
	var err error
	if q.Session != "" {
		f.within, f.place, err = v.find(q.Session)
	} else if !q.Anonymous {
		f.asker = findAsker(v, q)
	}
	return f, err
}

func (f *filter) setKinds(roles []string) error {
	for kind := range f.kinds {
		f.kinds[kind] = len(roles) == 0
	}
	if len(roles) > 1 && slices.Contains(roles, "command") {
		return errors.New("the role command stands alone, since it counts the runs of each command; ask for the other roles apart")
	}
	for _, role := range roles {
		if roleKinds[role] == nil {
			return fmt.Errorf("a role must be one of %s, not %q", strings.Join(Roles, ", "), role)
		}
		for _, kind := range roleKinds[role] {
			f.kinds[kind] = true
		}
	}
	return nil
}

// findAsker returns the transcript that the host names, or else the latest that awaits this very search.
func findAsker(v *view, q Query) (asker *store.Transcript) {
	asked := transcript.Fingerprint(q.Text)
	for _, session := range v.Sessions {
		for _, t := range session.Transcripts {
			marks := strings.Fields(t.Asking)
			if t.ID == q.Asker || slices.Contains(marks, q.Call) {
				return t
			}
			if q.Asker == "" && slices.Contains(marks, asked) && (asker == nil || t.Updated > asker.Updated) {
				asker = t
			}
		}
	}
	return asker
}

// IsHere reports whether a session is of the asker's project.
func (f *filter) IsHere(s *store.Session) bool { return f.isHere != nil && f.isHere(s) }

func (f *filter) isAsker(s *store.Session) bool {
	return f.asker != nil && f.view.SessionOf[f.asker.Number] == s
}

func (f *filter) admitsSession(s *store.Session) bool {
	switch {
	case f.within != nil && f.within != s, f.host != "" && f.host != s.Host:
		return false
	case !f.overlaps(s.Started, s.Time.UnixMilli()), f.query.OnlyProject && !f.IsHere(s):
		return false
	}
	return f.view.shows(s)
}

// overlaps reports whether a span of Unix milliseconds reaches into the query's period.
func (f *filter) overlaps(from, to int64) bool {
	since, until := f.query.Since, f.query.Until
	return (since.IsZero() || to >= since.UnixMilli()) && (until.IsZero() || from < until.UnixMilli())
}

// narrowTo leaves out what lies outside a period, if it is one.
func (f *filter) narrowTo(period query.Period) {
	if period.From.After(f.query.Since) {
		f.query.Since = period.From
	}
	if !period.To.IsZero() && (f.query.Until.IsZero() || period.To.Before(f.query.Until)) {
		f.query.Until = period.To
	}
}

// Visible returns the number below which a transcript's messages may be hits. The asking session
// already knows what it said, and what it told its subagents, since its last compaction.
func (f *filter) Visible(t *store.Transcript) int {
	const all = store.TitleNumber + 1
	s := f.view.SessionOf[t.Number]
	if !f.admitsSession(s) || !slices.Contains(s.Transcripts, t) {
		return 0
	}
	if f.isAsker(s) && (t.ID == f.asker.ID || t.ID == s.ID || s.Transcripts[0].LastSummary == 0) {
		return t.LastSummary
	}
	return all
}

// AdmitsKind reports whether a message is of a role that the query wants.
func (f *filter) AdmitsKind(kind transcript.Kind) bool {
	return kind != transcript.Recall && f.kinds[kind]
}

// AdmitsMessage reports whether a message is of a role and from a time that the query wants.
func (f *filter) AdmitsMessage(m store.Message) bool {
	return f.AdmitsKind(m.Kind) && f.overlaps(m.Time, m.Time)
}
