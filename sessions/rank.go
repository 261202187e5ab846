package sessions

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"smol/sessions/transcript"
)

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
	score float64
}

// postings returns the rows between two ids that hold a word, in order.
func (v *view) postings(word string, prefix bool, from, to rowID) ([]rowID, error) {
	match := `"` + word + `"` // A word holds only letters and digits.
	if prefix {
		match += "*"
	}
	// One string costs a fraction of what as many rows would.
	var list string
	err := v.tx.QueryRow(`SELECT coalesce(group_concat(rowid), '') FROM words WHERE words MATCH ? AND rowid BETWEEN ? AND ?`, match, from, to).Scan(&list)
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

func idf(total, having int) float64 {
	return math.Log(1 + (float64(max(total-having, 0))+0.5)/(float64(having)+0.5))
}

// gather reads the index, and returns the sessions that pass the filters with their leads.
func (s *search) gather() ([]*candidate, error) {
	lists := make([][]rowID, len(s.terms), len(s.terms)+1)
	s.weights, s.sessionWeights = make([]float64, len(s.terms)+1), make([]float64, len(s.terms)+1)
	for i, t := range s.terms {
		var err error
		word := t.stem
		if t.prefix {
			word = t.spelling
		}
		if lists[i], err = s.postings(word, t.prefix, 0, math.MaxInt64); err != nil {
			return nil, err
		}
	}
	if t := s.terms[0]; len(s.terms) == 1 && t.spelling != t.stem && !t.prefix {
		spelt, err := s.postings(t.spelling, false, 0, math.MaxInt64)
		if err != nil {
			return nil, err
		}
		lists = append(lists, spelt)
	}
	for i, list := range lists {
		threads := 0
		for j, id := range list {
			if j == 0 || id.thread() != list[j-1].thread() {
				threads++
			}
		}
		s.weights[i], s.sessionWeights[i] = math.Pow(idf(s.pieces, len(list)), tune("pow", 1)), idf(len(s.owner), threads)
		s.weights[i] += tune("mix", 0) * s.sessionWeights[i]
		if i < len(s.terms) && s.terms[i].part {
			s.weights[i] *= tune("part", 0.5)
			s.sessionWeights[i] *= tune("part", 0.5)
		}
	}
	return s.merge(lists), nil
}

// merge walks the lists side by side, so that each row comes once with all its terms.
func (s *search) merge(lists [][]rowID) (found []*candidate) {
	bySession := map[*session]*candidate{}
	var c *candidate
	thread, limit := int64(-1), 0
	for {
		l := lead{id: math.MaxInt64}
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
		if l.terms == 0 {
			return slices.DeleteFunc(found, func(c *candidate) bool { return c.leads == nil })
		}
		if l.id.thread() != thread {
			thread = l.id.thread()
			owner := s.owner[thread]
			if limit = s.visible(owner, s.byNumber[thread]); limit > 0 && bySession[owner] == nil {
				bySession[owner] = &candidate{session: owner}
				found = append(found, bySession[owner])
			}
			c = bySession[owner]
		}
		if l.id.number() < limit && s.kinds[l.id.kind()] && s.admits(l.terms) {
			c.leads = append(c.leads, l)
			c.terms |= l.terms
		}
	}
}

// A field is a class of pieces of which a session's best one counts.
type field int

const (
	prose field = iota
	calls
	output
	fields
)

func fieldOf(kind transcript.Kind) field {
	switch kind {
	case transcript.Call:
		return calls
	case transcript.Output:
		return output
	}
	return prose
}

type knobs struct {
	kind, tf                [8]float64
	size                    [8]float64
	near, k1, b, ws, second float64
	field                   [fields]float64
}

func loadKnobs() (k knobs) {
	k.kind = [8]float64{tune("kPrompt", 1), 1, tune("kReason", 1), 1, 1, tune("kSummary", 0.8), 0, 1}
	k.tf = [8]float64{tune("tPrompt", 1), 1, tune("tReason", 1), tune("tCall", 1), tune("tOut", 0.2), 0.5, 0, 1}
	for i := range k.size {
		k.size[i] = 1 / (1 + tune("len", 0.1)*max(0, float64(i)-tune("len0", 2)))
	}
	k.near, k.k1, k.b, k.ws = tune("near", 0.3), tune("k1", 2), tune("b", 0.75), tune("ws", 1)
	k.field = [fields]float64{1, tune("fCall", 1), tune("fOut", 0.3)}
	return k
}

func (s *search) weigh(terms mask) (sum float64) {
	for ; terms != 0; terms &= terms - 1 {
		sum += s.weights[bits.TrailingZeros64(uint64(terms))]
	}
	return sum
}

// score rates a session from the index alone.
func (s *search) score(c *candidate) {
	k := &s.knobs
	var best [fields]float64
	var counts [maxTerms + 1]float64
	for i := range c.leads {
		l := &c.leads[i]
		kind := l.id.kind()
		var nearby mask
		for _, j := range [2]int{i - 1, i + 1} {
			if j >= 0 && j < len(c.leads) && fieldOf(c.leads[j].id.kind()) == prose && fieldOf(kind) == prose {
				if gap := c.leads[j].id.number() - l.id.number(); gap*gap == 1 {
					nearby |= c.leads[j].terms
				}
			}
		}
		l.score = (s.weigh(l.terms) + k.near*s.weigh(nearby&^l.terms)) * k.size[l.id.size()] * k.kind[kind]
		best[fieldOf(kind)] = max(best[fieldOf(kind)], l.score)
		for terms := l.terms; terms != 0; terms &= terms - 1 {
			counts[bits.TrailingZeros64(uint64(terms))] += k.tf[kind]
		}
	}
	c.score = 0
	for f, score := range best {
		c.score += k.field[f] * score
	}
	length := 1 - k.b + k.b*float64(c.pieces)*float64(len(s.sessions))/float64(s.pieces)
	for i, weight := range s.sessionWeights {
		c.score += k.ws * weight * counts[i] * (k.k1 + 1) / (counts[i] + k.k1*length)
	}
}

// byPromise orders a session's leads for a closer look.
func (s *search) byPromise(a, b lead) int {
	f := &s.knobs.field
	return cmp.Or(cmp.Compare(b.score*(1+f[fieldOf(b.id.kind())]), a.score*(1+f[fieldOf(a.id.kind())])), cmp.Compare(a.id, b.id))
}
