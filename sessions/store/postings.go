package store

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Term is a word to look up in the index, as package words folds it.
type Term struct {
	// Stem finds the word in every inflection. A spelling whose stem is shorter than LongStem is
	// indexed too, and finds only itself.
	Stem string
	// Prefix, if it is set, finds the words whose spelling starts so. Stem is then the prefix's own.
	Prefix string
}

// match writes the term for FTS5. A word holds only letters and digits, so quotes are all it needs.
func (t Term) match() string {
	if t.Prefix == "" {
		return `"` + t.Stem + `"`
	}
	// A long word is indexed by its stem alone, which may end before the prefix does.
	match := `"` + t.Prefix + `"*`
	if len(t.Stem) >= LongStem {
		match += ` OR "` + t.Stem + `"`
	}
	for end := LongStem; end < len(t.Prefix) && t.Prefix[end] < utf8.RuneSelf; end++ {
		match += ` OR "` + t.Prefix[:end] + `"`
	}
	return "(" + match + ")"
}

// Postings returns the rows that hold a term, in ascending order. If beside is given, it returns only
// those that hold one of these terms too, which for a common word is much quicker.
func (s *Snapshot) Postings(term Term, beside ...Term) ([]RowID, error) {
	match := term.match()
	if len(beside) > 0 {
		var others []string
		for _, other := range beside {
			others = append(others, other.match())
		}
		match += " AND (" + strings.Join(others, " OR ") + ")"
	}
	return s.matching(match)
}

// PostingsOfAll returns the rows that hold every one of the stems, in ascending order.
func (s *Snapshot) PostingsOfAll(stems []string) ([]RowID, error) {
	if len(stems) == 0 {
		return nil, nil
	}
	var all []string
	for _, stem := range stems {
		all = append(all, Term{Stem: stem}.match())
	}
	return s.matching(strings.Join(all, " AND "))
}

func (s *Snapshot) matching(match string) ([]RowID, error) {
	var list string // One string costs a fraction of what as many rows would.
	err := s.tx.QueryRow(`SELECT coalesce(group_concat(rowid), '') FROM words WHERE words MATCH ?`, match).Scan(&list)
	if list == "" {
		return nil, err
	}
	rows := make([]RowID, 0, strings.Count(list, ",")+1)
	for number := range strings.SplitSeq(list, ",") {
		id, _ := strconv.ParseInt(number, 10, 64) // SQLite wrote it.
		rows = append(rows, RowID(id))
	}
	if !slices.IsSorted(rows) { // SQLite promises no order for group_concat.
		slices.Sort(rows)
	}
	return rows, nil
}

// SampleMessages is how many of the latest messages tell how common a word is in a large archive.
const SampleMessages = 20_000

// EstimatePostings returns about how many rows hold a term. In a small archive it returns 0, since
// reading them all is as quick.
func (s *Snapshot) EstimatePostings(term Term) (int, error) {
	if s.Messages < 5*SampleMessages {
		return 0, nil
	}
	sampled, from := 0, s.LastNumber
	for ; sampled < SampleMessages && from > 0; from-- {
		if t := s.Transcripts[from]; t != nil {
			sampled += t.Messages
		}
	}
	var rows int
	const query = `SELECT count(*) FROM words WHERE words MATCH ? AND rowid >= ?`
	err := s.tx.QueryRow(query, term.match(), FirstRow(from+1, 0)).Scan(&rows)
	return int(float64(rows) * float64(s.Messages) / float64(sampled)), err
}
