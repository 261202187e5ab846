package rank

import (
	"cmp"
	"slices"

	"smol/sessions/query"
	"smol/sessions/store"
)

// A Match is a message that has been read and holds words of the query.
type Match struct {
	Transcript *store.Transcript
	Number     int
	Message    store.Message
	// Start and End are the bytes of its text where the words stand best.
	Start, End int

	mentions   []query.Mention
	isVerbatim bool // it holds the query as typed
	features   Features
	score      float64
}

// readsPerField is how many messages of each field are read to judge a session.
var readsPerField = [fields]int{prose: 2, calls: 1, edits: 1, output: 2}

// byPromise returns postings in the order in which to read them. A long message with every word may
// hold them side by side, which only reading can tell, so length counts for less here than in a score.
func (r *ranker) byPromise(postings []Posting) []Posting {
	const shareBonus = 2 // for the share of the query, whatever the message's length
	sorted := slices.Clone(postings)
	for i, p := range sorted {
		sorted[i].score += shareBonus * r.terms.InMessage.Of(p.Terms)
	}
	slices.SortFunc(sorted, func(a, b Posting) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.Row, b.Row)) })
	return sorted
}

func sortMatches(matches []Match) {
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.score, a.score) })
}

// readBest reads the most promising messages in each field of a session, and completes its features.
func (r *ranker) readBest(c *Candidate, earlier []Hit) error {
	room := readsPerField
	fullest := 0.0
	for _, p := range r.byPromise(c.Postings) {
		field := fieldOf(p.Row.Kind())
		share := r.terms.InMessage.Of(p.Terms)
		// Edits and output are long to read, and tell little unless they have more of the query than the rest.
		isOutdone := (field == edits || field == output) && share < fullest
		if room[field] == 0 || isOutdone || r.misses >= maxMisses {
			continue
		}
		matched, err := r.read(c, p, earlier)
		if err != nil {
			return err
		}
		if matched {
			room[field]--
			fullest = max(fullest, share)
		}
	}
	sortMatches(c.Matches)
	measureMatches(c)
	return nil
}

// read opens a posting's message, and adds it to the session's matches unless its text fails the
// query or repeats an earlier match.
func (r *ranker) read(c *Candidate, p Posting, earlier []Hit) (matched bool, err error) {
	defer func() {
		if !matched {
			r.misses++
		}
	}()
	m := Match{Transcript: r.Snapshot.Transcripts[p.Row.Transcript()], Number: p.Row.Number()}
	if m.Message, err = r.Snapshot.Message(m.Transcript, m.Number); err != nil {
		return false, err
	}
	anchor, accepted := r.Query.Accepts(m.Message.Text)
	if !accepted || !r.Filter.AdmitsMessage(m.Message) || slices.ContainsFunc(c.Matches, m.isCopy) {
		return false, nil
	}
	for _, hit := range earlier {
		if shared, err := r.sharedWithFork(m, hit.Transcript); shared || err != nil {
			return false, err
		}
	}
	if !r.measureText(&m, anchor) {
		return false, nil
	}
	c.Matches = append(c.Matches, m)
	return true, nil
}

// isCopy reports whether two matches are one message in two copies of a transcript.
func (m Match) isCopy(other Match) bool {
	return m.Number == other.Number && m.Transcript.ID == other.Transcript.ID && m.Message.Text == other.Message.Text
}

// sharedWithFork reports whether a match's transcript and another are forks that both have its message.
func (r *ranker) sharedWithFork(m Match, other *store.Transcript) (bool, error) {
	t := m.Transcript
	sameStart := t.Lineage == other.Lineage && min(t.Messages, other.Messages) >= store.LineageMessages
	if !sameStart || t.Host != other.Host || t.Project != other.Project || m.Number > other.Messages {
		return false, nil
	}
	twin, err := r.Snapshot.Message(other, m.Number)
	return twin.Text == m.Message.Text, err
}
