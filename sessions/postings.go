package sessions

import (
	"cmp"
	"math"
	"slices"

	"smol/sessions/store"
)

const (
	// rowBudget is about how many rows of the index one search reads. Words that do not fit it are
	// common, and count only in pieces that hold a rarer word of the query too.
	rowBudget = 60_000
	// partShare is what a part of an identifier counts beside a word.
	partShare = 0.5
	// rarityPower flattens the weights within a piece: a question's rarest word is often just the asker's own.
	rarityPower = 0.8

	chatterPrior = 5    // a word in fewer pieces than this is taken to be much like the query's others
	chatterFloor = 0.1  // a word that was only ever said still counts
	chatterPower = 0.75 // how closely a weight follows the word's share of commands and edits
)

// indexed returns the term as the index takes it.
func (t term) indexed() store.Term {
	if t.prefix {
		return store.Term{Stem: t.stem, Prefix: t.spelling}
	}
	return store.Term{Stem: t.stem}
}

// readIndex returns each term's rows, and sets the terms' weights.
func (s *search) readIndex() (lists [][]store.RowID, err error) {
	lists = make([][]store.RowID, len(s.terms))
	counts, order := make([]int, len(s.terms)), make([]int, len(s.terms))
	for i, t := range s.terms {
		if order[i] = i; len(s.terms) > 1 {
			if counts[i], err = s.EstimatePostings(t.indexed()); err != nil {
				return nil, err
			}
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(counts[a], counts[b]) })
	var rare []store.Term
	rows := 0
	for _, i := range order {
		t := s.terms[i]
		var beside []store.Term
		common := rows > 0 && rows+counts[i] > rowBudget && t.group == 1<<i && !s.exhaustive
		if common {
			beside, s.skimmed = rare, s.skimmed|1<<i
		}
		if lists[i], err = s.Postings(t.indexed(), beside...); err != nil {
			return nil, err
		}
		if !common {
			counts[i], rows, rare = len(lists[i]), rows+len(lists[i]), append(rare, t.indexed())
		}
		s.weigh(i, counts[i], lists[i])
	}
	s.discountChatter(lists)
	return s.addSpelling(lists)
}

// addSpelling makes a lone word's exact spelling a term of its own, so that it comes before the
// other words of its stem.
func (s *search) addSpelling(lists [][]store.RowID) ([][]store.RowID, error) {
	t := s.terms[0]
	if len(s.terms) > 1 || t.prefix || t.spelling == t.stem || len(t.stem) >= store.LongStem {
		return lists, nil
	}
	match := store.Term{Stem: t.spelling}
	if rows, err := s.EstimatePostings(match); err != nil || rows > rowBudget/4 {
		return lists, err
	}
	spelt, err := s.Postings(match)
	s.weigh(1, len(spelt), spelt)
	return append(lists, spelt), err
}

// weigh rates a term by how few pieces hold it, and by how few sessions do.
func (s *search) weigh(i, rows int, list []store.RowID) {
	threads := 0
	for j, id := range list {
		if j == 0 || id.Transcript() != list[j-1].Transcript() {
			threads++
		}
	}
	if rows > len(list) {
		threads = min(rows, len(s.SessionOf))
	}
	share := 1.0
	if i < len(s.terms) && s.terms[i].part {
		share = partShare
	}
	s.weights[i] = share * math.Pow(idf(s.Messages, rows), rarityPower)
	if rows > 0 { // A word that is nowhere tells no session from another.
		s.sessionWeights[i] = share * idf(len(s.SessionOf), threads)
	}
}

// discountChatter lowers the words that occur in talk but seldom in commands and edits, such as "sure"
// or "properly". They can be as rare as the names of things, yet say nothing of what the work was.
func (s *search) discountChatter(lists [][]store.RowID) {
	var done, all [maxTerms]float64
	var allDone, total float64
	for i, list := range lists {
		for _, id := range list {
			switch fieldOf(id.Kind()) {
			case calls, edits:
				done[i]++
				all[i]++
			case prose:
				all[i]++
			}
		}
		allDone, total = allDone+done[i], total+all[i]
	}
	for i := range lists {
		share := (done[i] + chatterPrior*allDone/max(total, 1)) / (all[i] + chatterPrior)
		factor := math.Pow(chatterFloor+share, chatterPower)
		s.weights[i] *= factor
		s.sessionWeights[i] *= factor
	}
}

func idf(total, having int) float64 {
	return math.Log(1 + (float64(max(total-having, 0))+0.5)/(float64(having)+0.5))
}

// A lead is a piece that holds some of the query's words.
type lead struct {
	id    store.RowID
	terms mask
	score float64
}

// A candidate is a session with leads.
type candidate struct {
	*store.Session
	leads []lead
	terms mask

	score    float64         // from the index alone
	promise  [fields]float64 // the score of each field's best lead
	fullness float64         // a factor, below 1 if the session lacks the words that matter
	outlook  float64         // a guess at the score once its pieces are read
	quoted   int64           // the time of the first piece read that holds the query as typed, or 0
}

// gather walks the terms' rows side by side, and returns the sessions that pass the filters.
func (s *search) gather(lists [][]store.RowID) (found []*candidate) {
	bySession := map[*store.Session]*candidate{}
	var leads []lead
	for {
		first := store.RowID(math.MaxInt64)
		for _, list := range lists {
			if len(list) > 0 {
				first = min(first, list[0])
			}
		}
		if first == math.MaxInt64 {
			return found
		}
		owner := s.SessionOf[first.Transcript()]
		limit, end := s.visible(owner, s.Transcripts[first.Transcript()]), store.FirstRow(first.Transcript()+1, 0)
		var terms mask
		leads = leads[:0]
		for l := nextLead(lists, end); l.terms != 0; l = nextLead(lists, end) {
			if l.id.Number() < limit && s.kinds[l.id.Kind()] && s.admits(l.terms) {
				leads, terms = append(leads, l), terms|l.terms
			}
		}
		if terms == 0 {
			continue
		}
		c := bySession[owner]
		if c == nil {
			c = &candidate{Session: owner}
			bySession[owner], found = c, append(found, c)
		}
		c.leads, c.terms = append(c.leads, leads...), c.terms|terms
	}
}

// nextLead takes the lowest row before end off the lists.
func nextLead(lists [][]store.RowID, end store.RowID) lead {
	l := lead{id: end - 1}
	for _, list := range lists {
		if len(list) > 0 {
			l.id = min(l.id, list[0])
		}
	}
	for i, list := range lists {
		if len(list) > 0 && list[0] == l.id {
			l.terms, lists[i] = l.terms|1<<i, list[1:]
		}
	}
	return l
}
