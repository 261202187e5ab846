package words

import (
	"database/sql"
	"strings"
	"testing"

	_ "modernc.org/sqlite"
)

// SQLite's porter tokenizer is another implementation of the same algorithm.
func TestStemAgreesWithSQLite(t *testing.T) {
	roots := strings.Fields("hop fil control relat sens gener rat proc trouble conflat siz tann fall hiss happ play " +
		"digit operat feud decis hope good adopt depend adjust commun activ electr form archaeo snow box")
	endings := strings.Fields("e s es ed ped ing ping ling y ies ied al ally ational ation ations ator izer ization ive iveness " +
		"ful fulness ness ous ously ousness ality ivity ibility able ably ible ance ence ency ent ently ement ment ant " +
		"ion tion sion ism ic ical icate icity ative alize ate ize er logy eed")
	var all []string
	for _, root := range roots {
		for _, ending := range endings {
			all = append(all, root+ending)
		}
	}
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	const index = `CREATE VIRTUAL TABLE words USING fts5(text, tokenize=porter);
		CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance);
		INSERT INTO words VALUES (?)`
	if _, err := db.ExecContext(t.Context(), index, strings.Join(all, " ")); err != nil {
		t.Fatal(err)
	}
	var stems string
	if err := db.QueryRowContext(t.Context(), `SELECT group_concat(term, ' ' ORDER BY offset) FROM stems`).Scan(&stems); err != nil {
		t.Fatal(err)
	}
	want := strings.Fields(stems)
	for i, word := range all {
		if got := string(Stem([]byte(word))); got != want[i] {
			t.Errorf("Stem(%s) = %s, want %s", word, got, want[i])
		}
	}
}
