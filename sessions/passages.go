package sessions

import (
	"fmt"
	"slices"
	"strings"

	"smol/sessions/internal/quote"
	"smol/sessions/rank"
	"smol/sessions/transcript"
)

const (
	// passageBudget is the bytes of all passages of a result, about 800 tokens. Each hit beyond usualHits
	// adds budgetPerHit.
	passageBudget = 3200
	usualHits     = 5
	budgetPerHit  = 250
	// fewWords is the most words of a query that is taken to look something up, rather than to ask.
	fewWords = 3
	// lookupLiteralness is the Literalness from which a longer query is taken so too.
	lookupLiteralness = 0.5
)

// A Passage is whole sentences of one message, on one line.
type Passage struct {
	MessageID int             `json:"message_id"`
	Kind      transcript.Kind `json:"kind"`
	Failed    bool            `json:"failed,omitempty"`
	Subagent  bool            `json:"subagent,omitempty"`
	// Cure marks the edit or command that followed a failure, and most likely ended it.
	Cure bool `json:"cure,omitempty"`
	// Text is empty if the message only repeats an earlier passage.
	Text string `json:"text"`
	// Matches are the bytes of Text that hold words of the query.
	Matches [][2]int `json:"matches,omitempty"`
}

// Heading says which message the passage is from: "#12 assistant", "then #1000007 subagent's edit".
func (p Passage) Heading() string {
	label := Message{Kind: p.Kind, Failed: p.Failed}.Label()
	if p.Subagent {
		label = "subagent's " + label
	}
	heading := fmt.Sprintf("#%d %s", p.MessageID, label)
	if p.Cure {
		return "then " + heading
	}
	return heading
}

// quote gives the hits of a result their passages.
func (s *search) quote(found []rank.Hit, result *Result) error {
	request := quote.Request{
		Snapshot: s.filter.view.Snapshot, Query: s.expression, Filter: s.filter, Weights: &s.ranking.Terms.InMessage, Hits: found,
		Budget: passageBudget + budgetPerHit*max(0, len(found)-usualHits),
	}
	for i, hit := range found[:s.matchesToShow(len(found))] {
		request.Required = append(request.Required, quote.Place{
			Hit: i, Transcript: hit.Transcript, Number: hit.Number, Start: hit.Start, End: hit.End,
		})
	}
	c, err := s.followUp(found[0], &result.Hits[0])
	if err != nil {
		return err
	}
	action := quote.Place{Transcript: found[0].Transcript, Number: c.action}
	showsCure := c.action > 0 && len(request.Required) > 0 && !slices.ContainsFunc(request.Required, action.IsAt)
	if showsCure {
		request.Required = append(request.Required, action)
	}

	passages, err := request.Choose()
	if err != nil {
		return err
	}
	idOf := func(p quote.Passage) int { return messageID(found[p.Hit].Session, p.Transcript, p.Number) }
	slices.SortStableFunc(passages, func(a, b quote.Passage) int { return idOf(a) - idOf(b) })
	for _, p := range passages {
		failed, err := s.filter.view.hasFailed(p.Transcript, p.Number, p.Message)
		if err != nil {
			return err
		}
		result.Hits[p.Hit].Passages = append(result.Hits[p.Hit].Passages, Passage{
			MessageID: idOf(p), Kind: p.Message.Kind, Failed: failed,
			Subagent: p.Transcript.ID != found[p.Hit].Session.ID, Cure: showsCure && action.IsAt(p.Place),
			Text: p.Text, Matches: s.expression.Highlights(p.Text),
		})
	}
	return nil
}

// matchesToShow returns how many of the hits must show where they match. Someone who looks a text up
// wants to see each place. Someone who asks a question wants the answer, and the match only if it is a failure.
func (s *search) matchesToShow(hits int) int {
	e, q := s.expression, s.filter.query
	switch {
	case e.IsStrict(), rank.Order(q.Sort).IsByTime(), q.Session != "", q.Offset > 0:
		return hits
	case e.Intent.Error:
		return 1
	case e.Literalness >= lookupLiteralness, len(e.Terms) <= fewWords && !e.Intent.Why:
		return hits
	case s.ranking.Hits[0].Message.Failed:
		return 1
	}
	return 0
}

// followUp finds what was done about a hit that is a failure, and notes it in the hit.
func (s *search) followUp(found rank.Hit, hit *Hit) (cure, error) {
	v := s.filter.view
	c, err := v.findCure(found.Transcript, found.Number, linesAround(found.Message.Text, found.Start, found.End))
	if err != nil {
		return c, err
	}
	for _, number := range []int{c.action, c.conclusion} {
		if number == 0 {
			continue
		}
		m, err := v.message(found.Session, found.Transcript, number)
		if err != nil {
			return c, err
		}
		hit.Followed = append(hit.Followed, m)
	}
	return c, nil
}

// linesAround returns the whole lines that hold the bytes from start to end.
func linesAround(content string, start, end int) string {
	start = strings.LastIndexByte(content[:start], '\n') + 1
	rest, _, _ := strings.Cut(content[end:], "\n")
	return strings.TrimSpace(content[start : end+len(rest)])
}
