package sessions

import (
	"cmp"
	"context"
	"slices"

	"smol/sessions/store"
)

const (
	// runnersUp is how many more sessions are read than are wanted, since reading changes their order.
	runnersUp = 6
	// maxReads bounds the pieces that one search opens, for a phrase of common words that is nowhere.
	maxReads = 4000
)

// A finding is a lead whose text has been read.
type finding struct {
	*candidate
	thread       *store.Transcript
	number       int
	piece        store.Message
	passage      passage
	merit, dense float64
	total        float64 // by which findings are ordered
}

func (s *search) byTime() bool { return s.Sort == "newest" || s.Sort == "oldest" }

// run ranks sessions from the index, and then reads the best pieces of the first few.
func (s *search) run(ctx context.Context) (found []finding, err error) {
	s.weights, s.sessionWeights, s.skimmed, s.reads = termWeights{}, termWeights{}, 0, 0
	lists, err := s.readIndex()
	if err != nil {
		return nil, err
	}
	s.weights.normalise()
	s.sessionWeights.normalise()
	candidates, wanted := s.shortlist(s.gather(lists))
	for _, c := range candidates {
		if len(found) >= wanted || s.reads >= maxReads || ctx.Err() != nil {
			break
		}
		best, err := s.examine(c, found)
		if err != nil {
			return nil, err
		}
		found = append(found, best...)
	}
	s.creditSource(found)
	slices.SortStableFunc(found, func(a, b finding) int {
		switch s.Sort {
		case "newest":
			return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(b.piece.Time, a.piece.Time))
		case "oldest":
			return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.piece.Time, b.piece.Time))
		}
		return cmp.Compare(b.total, a.total)
	})
	return found[:min(len(found), s.Limit)], ctx.Err()
}

// shortlist orders the candidates, and says how many findings to choose from. In order of time, only
// the sessions that match most fully take part: nearly every session has one word of a question.
func (s *search) shortlist(candidates []*candidate) (_ []*candidate, wanted int) {
	for _, c := range candidates {
		s.rate(c)
	}
	newest := func(a, b *candidate) int { return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(a.ID, b.ID)) }
	if !s.byTime() {
		slices.SortFunc(candidates, func(a, b *candidate) int { return cmp.Or(cmp.Compare(b.outlook, a.outlook), newest(a, b)) })
		return candidates, s.Limit + runnersUp
	}
	fewest := maxTerms
	for _, c := range candidates {
		fewest = min(fewest, len(s.missing(c.terms)))
	}
	candidates = slices.DeleteFunc(candidates, func(c *candidate) bool { return len(s.missing(c.terms)) > fewest })
	slices.SortFunc(candidates, newest)
	if s.Sort == "oldest" {
		slices.Reverse(candidates)
	}
	return candidates, s.Limit
}

// examine reads the most promising pieces in each field of a session, and returns the best of them.
// A search within one session gets them all.
func (s *search) examine(c *candidate, earlier []finding) (found []finding, err error) {
	// A long piece with every word may hold them side by side, which only reading can tell.
	for i, l := range c.leads {
		c.leads[i].score += 2 * s.weights.of(l.terms)
	}
	slices.SortStableFunc(c.leads, func(a, b lead) int { return cmp.Compare(b.score, a.score) })
	room := [fields]int{prose: 2, calls: 2, edits: 1, output: 2}
	if s.within != nil {
		room = s.roomWithin(c)
	}
	for _, l := range c.leads {
		field := fieldOf(l.id.Kind())
		if room[field] == 0 || s.reads >= maxReads {
			continue
		}
		f, err := s.read(c, l, earlier)
		if err != nil {
			return nil, err
		}
		if f.merit > 0 && !slices.ContainsFunc(found, f.sameAs) {
			found = append(found, f)
			room[field]--
		}
	}
	if s.within != nil || found == nil {
		return found, nil
	}
	best := slices.MaxFunc(found, func(a, b finding) int { return cmp.Compare(a.total, b.total) })
	best.total = total(found)
	return []finding{best}, nil
}

// roomWithin says how many pieces of each field to read in a search of one session. In order of time,
// it keeps the leads that match most fully, and puts them in that order.
func (s *search) roomWithin(c *candidate) (room [fields]int) {
	if s.byTime() {
		fewest := len(s.missing(c.leads[0].terms))
		c.leads = slices.DeleteFunc(c.leads, func(l lead) bool { return len(s.missing(l.terms)) > fewest })
		slices.SortFunc(c.leads, func(a, b lead) int { return cmp.Compare(a.id, b.id) })
		if s.Sort == "newest" {
			slices.Reverse(c.leads)
		}
	}
	for f := range room {
		room[f] = s.Limit
	}
	return room
}

// read opens a lead. The finding has no merit if the text does not bear the lead out.
func (s *search) read(c *candidate, l lead, earlier []finding) (f finding, err error) {
	s.reads++
	f = finding{candidate: c, thread: s.Transcripts[l.id.Transcript()], number: l.id.Number()}
	if f.piece, err = s.Message(f.thread, f.number); err != nil {
		return f, err
	}
	anchor, ok := s.accepts(f.piece.Text)
	if !ok || !s.overlaps(f.piece.Time, f.piece.Time) {
		return f, nil
	}
	for _, other := range earlier {
		if repeated, err := s.repeats(f, other.thread); repeated || err != nil {
			return f, err
		}
	}
	s.judge(&f, s.mentions(f.piece.Text), anchor)
	f.total = f.merit + f.dense/2
	return f, nil
}

// sameAs reports whether two findings are one message in two copies of a transcript.
func (f finding) sameAs(other finding) bool {
	return f.number == other.number && f.thread.ID == other.thread.ID && f.piece.Text == other.piece.Text
}

// repeats reports whether a finding's thread and another are forks that both have its message.
func (s *search) repeats(f finding, other *store.Transcript) (bool, error) {
	t := f.thread
	forks := t.Lineage == other.Lineage && min(t.Messages, other.Messages) >= store.LineageMessages && t.Host == other.Host && t.Project == other.Project
	if !forks || f.number > other.Messages {
		return false, nil
	}
	twin, err := s.Message(other, f.number)
	return twin.Text == f.piece.Text, err
}
