package sessions

import (
	"context"
	"slices"
	"strings"

	"smol/sessions/query"
	"smol/sessions/rank"
	"smol/sessions/transcript"
)

// A Hit is a session, with the message in it that matches best.
type Hit struct {
	Session
	MessageID int             `json:"message_id"`
	Kind      transcript.Kind `json:"kind"`
	Subagent  bool            `json:"subagent,omitempty"`
	Snippet   string          `json:"snippet"`
	Matches   [][2]int        `json:"-"`                  // the bytes of Snippet that match
	Missing   []string        `json:"missing,omitempty"`  // words of the query that the session lacks
	Followed  []Message       `json:"followed,omitempty"` // if the best hit is a failure, what was done about it
	// Explanation is set if the query asks for it.
	Explanation *rank.Explanation `json:"explanation,omitempty"`
}

// A Result is the answer to a Query.
type Result struct {
	Hits  []Hit
	Loose bool // no hit has the query's phrases or punctuation
	Gaps  Gaps
}

// Search takes in what has changed, and answers a query.
func (a *Archive) Search(ctx context.Context, q Query) (result Result, err error) {
	q.Limit = max(q.Limit, 1)
	result.Hits = []Hit{}
	result.Gaps, err = a.readFresh(ctx, func(v *view) error {
		f, err := newFilter(v, q)
		if err != nil {
			return err
		}
		if strings.TrimSpace(q.Text) == "" {
			result.Hits = list(f)
			return nil
		}
		return search(ctx, f, query.Parse(q.Text, a.env.Now()), &result)
	})
	return result, err
}

func list(f *filter) []Hit {
	sessions := slices.Clone(f.view.Sessions)
	if rank.Order(f.query.Sort) == rank.Oldest {
		slices.Reverse(sessions)
	}
	hits := []Hit{}
	for _, s := range sessions {
		if len(hits) < f.query.Limit && f.admitsSession(s) && !f.isAsker(s) {
			hits = append(hits, Hit{Session: s.SessionInfo, MessageID: 1, Snippet: s.Transcripts[0].FirstPrompt})
		}
	}
	return hits
}

func search(ctx context.Context, f *filter, e *query.Expression, result *Result) error {
	if len(e.Terms) == 0 {
		return nil
	}
	request := rank.Request{
		Snapshot: f.view.Snapshot, Query: e, Filter: f,
		Order: rank.Order(f.query.Sort), Wanted: f.query.Limit, ByMessage: f.within != nil,
	}
	ranking, err := rank.Rank(ctx, request)
	if err == nil && len(ranking.Hits) == 0 && e.Relax() {
		result.Loose = true
		ranking, err = rank.Rank(ctx, request)
	}
	if err != nil || len(ranking.Hits) == 0 {
		return err
	}
	for _, found := range ranking.Hits[:min(len(ranking.Hits), f.query.Limit)] {
		hit := newHit(found, e)
		hit.Missing = e.Missing(found.Terms | ranking.Terms.Common)
		if f.query.Explain {
			hit.Explanation = ranking.Explain(found)
		}
		result.Hits = append(result.Hits, hit)
	}
	result.Hits[0].Followed, err = f.view.followUp(ranking.Hits[0], result.Hits[0].Snippet)
	return err
}

func newHit(found rank.Hit, e *query.Expression) Hit {
	line := snippet(found.Message.Text, found.Start, found.End)
	return Hit{
		Session:   found.Session.SessionInfo,
		MessageID: messageID(found.Session, found.Transcript, found.Number),
		Kind:      found.Message.Kind,
		Subagent:  found.Transcript.ID != found.Session.ID,
		Snippet:   line,
		Matches:   e.Highlights(line),
	}
}
