package sessions

import (
	"context"
	"fmt"
	"strings"

	"smol/sessions/query"
	"smol/sessions/rank"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

// A Hit is a session, with the message in it that matches best.
type Hit struct {
	Session
	Branch     string          `json:"branch,omitempty"`
	LastPrompt string          `json:"last_prompt,omitempty"` // in a list of sessions
	MessageID  int             `json:"message_id"`
	Kind       transcript.Kind `json:"kind"`
	Subagent   bool            `json:"subagent,omitempty"`
	Snippet    string          `json:"snippet"`
	Missing    []string        `json:"missing,omitempty"`  // words of the query that the session lacks
	Followed   []Message       `json:"followed,omitempty"` // if the best hit is a failure, what was done about it
	// Passages are the session's share of what most likely answers the query.
	Passages []Passage `json:"passages,omitempty"`
	// Explanation is set if the query asks for it.
	Explanation *rank.Explanation `json:"explanation,omitempty"`
	// Changed and Gone name files that the session wrote, and that differ today or are no longer there.
	Changed []string `json:"changed,omitempty"`
	Gone    []string `json:"gone,omitempty"`
	// OfCommit is set if the query is a commit's hash, and the session wrote lines of that commit or made it.
	OfCommit Basis `json:"of_commit,omitempty"`
}

// A Result is one page of the answer to a Query.
type Result struct {
	Hits []Hit
	// Total counts the hits of all pages. If it is an UpperBound, some of them may fail the query once they are read.
	Total      int
	UpperBound bool
	// ByMessage is set if the hits are messages, of which several may be of one session.
	ByMessage bool
	// Listed is set if the hits were not searched for: they are all that pass the filters, in order of time.
	Listed bool

	Loose bool // no hit has the query's phrases or punctuation
	// Absent is set if no session has what the query asks for. The hits are then only the nearest.
	Absent bool
	// IsError is set if the query was taken for an error message.
	IsError     bool
	Respellings []Respelling
	// Loanwords is set if the query is in another language than the sessions, and only these words of it were used.
	Loanwords string
	Gaps      Gaps
}

// Denial says, of a result that is Absent, what no session has.
func (r Result) Denial() string {
	denial := "No session is about this"
	if r.IsError {
		denial = "No session has this error"
	}
	if r.ByMessage {
		denial += ", but only the one given was searched"
	}
	return denial + "."
}

// Changes says in what ways the search differs from the query as it was typed, a sentence for each.
func (r Result) Changes() (changes []string) {
	if r.Loose && !r.Absent {
		changes = append(changes, "Nothing matches exactly as typed; these have some of the words.")
	}
	for _, respelt := range r.Respellings {
		changes = append(changes, fmt.Sprintf("%q is nowhere, so this is for %q.", respelt.Typed, respelt.Tried))
	}
	if r.Loanwords != "" {
		changes = append(changes, fmt.Sprintf("The sessions are in another language, so this is only for %q.", r.Loanwords))
	}
	return changes
}

// nearMisses is how many hits a result has at most if what was asked for is absent.
const nearMisses = 2

// Search takes in what has changed, and answers a query.
func (a *Archive) Search(ctx context.Context, q Query) (result Result, err error) {
	q.Limit = max(q.Limit, 1)
	gaps, err := a.readFresh(ctx, func(v *view) error {
		f, err := newFilter(v, q)
		hash := hashIn(q.Text)
		switch {
		case err != nil:
		case hash != "" && q.Session == "" && len(q.Roles) == 0:
			result, err = a.searchCommit(ctx, f, hash)
		case strings.TrimSpace(q.Text) != "":
			result, err = a.search(ctx, f)
		case len(q.Roles) > 0:
			result, err = listMessages(f)
		default:
			result = listSessions(f)
		}
		if err != nil {
			return err
		}
		return a.bringUpToDate(v, q, result.Hits)
	})
	result.Gaps = gaps
	if result.Hits == nil {
		result.Hits = []Hit{}
	}
	return result, err
}

// A search is a query with its ranking.
type search struct {
	filter     *filter
	expression *query.Expression
	ranking    rank.Ranking
	loose      bool
}

func (a *Archive) search(ctx context.Context, f *filter) (Result, error) {
	e := query.Parse(f.query.Text, a.env.Now())
	if e.AsksForLatest() && f.within == nil && len(f.query.Roles) == 0 {
		f.narrowTo(e.Period)
		return listSessions(f), nil
	}
	s, err := rankQuery(ctx, f, e)
	if err != nil {
		return Result{}, err
	}
	if loanwords := s.loanwords(); loanwords != "" {
		return a.searchLoanwords(ctx, f, loanwords)
	}
	text, respellings, err := s.respell()
	if err != nil {
		return Result{}, err
	}
	if len(respellings) > 0 {
		respelt, err := rankQuery(ctx, f, query.Parse(text, a.env.Now()))
		if err != nil {
			return Result{}, err
		}
		if respelt.found(respellings) {
			s = respelt
		} else {
			respellings = nil
		}
	}
	result, err := s.result()
	result.Respellings = respellings
	return result, err
}

// rankQuery ranks by a query as it was typed or, if nothing has its phrases or punctuation, by its words.
func rankQuery(ctx context.Context, f *filter, e *query.Expression) (s *search, err error) {
	s = &search{filter: f, expression: e}
	if len(e.Terms) == 0 {
		return s, nil
	}
	request := rank.Request{
		Snapshot: f.view.Snapshot, Query: e, Filter: f,
		Order: rank.Order(f.query.Sort), Wanted: f.query.Offset + f.query.Limit, ByMessage: f.within != nil,
	}
	s.ranking, err = rank.Rank(ctx, request)
	if err == nil && len(s.ranking.Hits) == 0 && e.Relax() {
		s.loose = true
		s.ranking, err = rank.Rank(ctx, request)
	}
	return s, err
}

func (s *search) result() (Result, error) {
	q, e := s.filter.query, s.expression
	isFiltered := e.IsStrict() || !q.Since.IsZero() || !q.Until.IsZero()
	result := Result{
		Total: s.ranking.Total, UpperBound: isFiltered && !s.ranking.Exact, ByMessage: s.filter.within != nil,
		Loose: s.loose, Absent: s.ranking.Absent, IsError: e.Intent.Error,
	}
	if result.Absent && q.Offset == 0 {
		q.Limit = min(q.Limit, nearMisses)
	}
	found := page(s.ranking.Hits, q)
	if len(found) == 0 {
		return result, nil
	}
	for _, one := range found {
		hit := newHit(one.Session, one.Transcript, one.Number, one.Message.Kind)
		hit.Snippet = snippet(one.Message.Text, one.Start, one.End)
		hit.Missing = e.Missing(one.Terms | s.ranking.Terms.Common)
		if q.Explain {
			hit.Explanation = s.ranking.Explain(one)
		}
		if result.Absent { // A near miss gets only its snippet.
			hit.Passages = []Passage{hit.passage(hit.Snippet, one.Message.Failed)}
			hit.Passages[0].Matches = e.Highlights(hit.Snippet)
		}
		result.Hits = append(result.Hits, hit)
	}
	if result.Absent {
		return result, nil
	}
	return result, s.quote(found, &result)
}

func newHit(s *store.Session, t *store.Transcript, number int, kind transcript.Kind) Hit {
	return Hit{
		Session: s.SessionInfo, Branch: s.Transcripts[0].Branch,
		MessageID: messageID(s, t, number), Kind: kind, Subagent: t.ID != s.ID,
	}
}

// passage makes a passage of some text from the hit's own message.
func (h Hit) passage(text string, failed bool) Passage {
	return Passage{MessageID: h.MessageID, Kind: h.Kind, Failed: failed, Subagent: h.Subagent, Text: text}
}

// page returns the items that a query's offset and limit select.
func page[T any](all []T, q Query) []T {
	all = all[min(len(all), q.Offset):]
	return all[:min(len(all), q.Limit)]
}
