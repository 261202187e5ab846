package sessions

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	// rowBudget is about how many rows of the index one search reads. Words that do not fit it are
	// common, and count only in pieces that hold a rarer word of the query too.
	rowBudget = 60_000
	// samplePieces is how many of the latest pieces tell how common a word is in a large archive.
	samplePieces = 20_000
	// partShare is what a part of an identifier counts beside a word.
	partShare = 0.5
	// rarityPower flattens the weights within a piece: a question's rarest word is often just the asker's own.
	rarityPower = 0.8

	chatterPrior = 5    // a word in fewer pieces than this is taken to be much like the query's others
	chatterFloor = 0.1  // a word that was only ever said still counts
	chatterPower = 0.75 // how closely a weight follows the word's share of commands and edits
)

// match writes a term for FTS5. A word holds only letters and digits, so quotes are all it needs.
func (t term) match() string {
	if !t.prefix {
		return `"` + t.stem + `"`
	}
	// A long word is indexed by its stem alone, which may end before the prefix does.
	match := `"` + t.spelling + `"*`
	if len(t.stem) >= longStem {
		match += ` OR "` + t.stem + `"`
	}
	for end := longStem; end < len(t.spelling) && t.spelling[end] < utf8.RuneSelf; end++ {
		match += ` OR "` + t.spelling[:end] + `"`
	}
	return "(" + match + ")"
}

// postings returns the rows that match, in order.
func (v *view) postings(match string) ([]rowID, error) {
	var list string // One string costs a fraction of what as many rows would.
	err := v.tx.QueryRow(`SELECT coalesce(group_concat(rowid), '') FROM words WHERE words MATCH ?`, match).Scan(&list)
	if list == "" {
		return nil, err
	}
	rows := make([]rowID, 0, strings.Count(list, ",")+1)
	for number := range strings.SplitSeq(list, ",") {
		id, _ := strconv.ParseInt(number, 10, 64)
		rows = append(rows, rowID(id))
	}
	return rows, nil
}

// estimate returns about how many rows match. In a small archive it is 0: reading them all is as quick.
func (v *view) estimate(match string) (rows int, err error) {
	if v.pieces < 5*samplePieces {
		return 0, nil
	}
	sampled, from := 0, v.last
	for ; sampled < samplePieces && from > 0; from-- {
		if t := v.byNumber[from]; t != nil {
			sampled += t.Pieces
		}
	}
	err = v.tx.QueryRow(`SELECT count(*) FROM words WHERE words MATCH ? AND rowid >= ?`, match, firstRow(from+1, 0)).Scan(&rows)
	return int(float64(rows) * float64(v.pieces) / float64(sampled)), err
}

// readIndex returns each term's rows, and sets the terms' weights.
func (s *search) readIndex() (lists [][]rowID, err error) {
	lists = make([][]rowID, len(s.terms))
	counts, order := make([]int, len(s.terms)), make([]int, len(s.terms))
	for i, t := range s.terms {
		if order[i] = i; len(s.terms) > 1 {
			if counts[i], err = s.estimate(t.match()); err != nil {
				return nil, err
			}
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(counts[a], counts[b]) })
	var rare []string
	rows := 0
	for _, i := range order {
		t, match := s.terms[i], s.terms[i].match()
		common := rows > 0 && rows+counts[i] > rowBudget && t.group == 1<<i && !s.exhaustive
		if common {
			match, s.skimmed = match+" AND ("+strings.Join(rare, " OR ")+")", s.skimmed|1<<i
		}
		if lists[i], err = s.postings(match); err != nil {
			return nil, err
		}
		if !common {
			counts[i], rows, rare = len(lists[i]), rows+len(lists[i]), append(rare, match)
		}
		s.weigh(i, counts[i], lists[i])
	}
	s.discountChatter(lists)
	return s.addSpelling(lists)
}

// addSpelling makes a lone word's exact spelling a term of its own, so that it comes before the
// other words of its stem.
func (s *search) addSpelling(lists [][]rowID) ([][]rowID, error) {
	t := s.terms[0]
	if len(s.terms) > 1 || t.prefix || t.spelling == t.stem || len(t.stem) >= longStem {
		return lists, nil
	}
	match := term{stem: t.spelling}.match()
	if rows, err := s.estimate(match); err != nil || rows > rowBudget/4 {
		return lists, err
	}
	spelt, err := s.postings(match)
	s.weigh(1, len(spelt), spelt)
	return append(lists, spelt), err
}

// weigh rates a term by how few pieces hold it, and by how few sessions do.
func (s *search) weigh(i, rows int, list []rowID) {
	threads := 0
	for j, id := range list {
		if j == 0 || id.thread() != list[j-1].thread() {
			threads++
		}
	}
	if rows > len(list) {
		threads = min(rows, len(s.owner))
	}
	share := 1.0
	if i < len(s.terms) && s.terms[i].part {
		share = partShare
	}
	s.weights[i] = share * math.Pow(idf(s.pieces, rows), rarityPower)
	if rows > 0 { // A word that is nowhere tells no session from another.
		s.sessionWeights[i] = share * idf(len(s.owner), threads)
	}
}

// discountChatter lowers the words that occur in talk but seldom in commands and edits, such as "sure"
// or "properly". They can be as rare as the names of things, yet say nothing of what the work was.
func (s *search) discountChatter(lists [][]rowID) {
	var done, all [maxTerms]float64
	var allDone, total float64
	for i, list := range lists {
		for _, id := range list {
			switch fieldOf(id.kind()) {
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
	id    rowID
	terms mask
	score float64
}

// A candidate is a session with leads.
type candidate struct {
	*session
	leads []lead
	terms mask

	score    float64         // from the index alone
	promise  [fields]float64 // the score of each field's best lead
	fullness float64         // a factor, below 1 if the session lacks the words that matter
	outlook  float64         // a guess at the score once its pieces are read
	quoted   int64           // the time of the first piece read that holds the query as typed, or 0
}

// gather walks the terms' rows side by side, and returns the sessions that pass the filters.
func (s *search) gather(lists [][]rowID) (found []*candidate) {
	bySession := map[*session]*candidate{}
	var leads []lead
	for {
		first := rowID(math.MaxInt64)
		for _, list := range lists {
			if len(list) > 0 {
				first = min(first, list[0])
			}
		}
		if first == math.MaxInt64 {
			return found
		}
		owner := s.owner[first.thread()]
		limit, end := s.visible(owner, s.byNumber[first.thread()]), firstRow(first.thread()+1, 0)
		var terms mask
		leads = leads[:0]
		for l := nextLead(lists, end); l.terms != 0; l = nextLead(lists, end) {
			if l.id.number() < limit && s.kinds[l.id.kind()] && s.admits(l.terms) {
				leads, terms = append(leads, l), terms|l.terms
			}
		}
		if terms == 0 {
			continue
		}
		c := bySession[owner]
		if c == nil {
			c = &candidate{session: owner}
			bySession[owner], found = c, append(found, c)
		}
		c.leads, c.terms = append(c.leads, leads...), c.terms|terms
	}
}

// nextLead takes the lowest row before end off the lists.
func nextLead(lists [][]rowID, end rowID) lead {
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
