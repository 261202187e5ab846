package store

import (
	"smol/internal/sqlite"
	"smol/internal/words"
)

// Commonest returns the one of some folded words that the most messages hold, the first of equals,
// or "" if none is in the index. The messages may be of sessions that are hidden.
func (s *Snapshot) Commonest(spellings []string) (commonest string, err error) {
	indexed := make([]string, len(spellings))
	for i, spelling := range spellings {
		indexed[i] = spelling
		if stem := words.Stem([]byte(spelling)); len(stem) >= LongStem {
			indexed[i] = string(stem)
		}
	}
	counts := map[string]int{}
	var word string
	var rows int
	const query = `SELECT term, doc FROM vocabulary WHERE term IN (SELECT value FROM json_each(?))`
	err = sqlite.EachRow(s.tx, query, []any{asJSON(indexed)}, []any{&word, &rows}, func() { counts[word] = rows })
	most := 0
	for i, spelling := range spellings {
		if counts[indexed[i]] > most {
			commonest, most = spelling, counts[indexed[i]]
		}
	}
	return commonest, err
}
