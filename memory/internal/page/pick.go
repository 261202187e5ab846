package page

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"smol/internal/text"
	"smol/internal/words"
)

const (
	// An error quotes at most maxQuotes entries, each cut to quoteLength.
	maxQuotes   = 8
	quoteLength = 300
)

// Pick returns the index of the one entry that holds part. A whole entry wins
// over others that contain it, and an exact match over one that differs in
// case or spacing. Copies of an entry count as one.
func Pick(entries []string, part string) (int, error) {
	part = Clean(part)
	folded := Fold(part)
	if folded == "" {
		return 0, errors.New("no text was given to find the entry by")
	}
	for _, matches := range []func(string) bool{
		func(e string) bool { return e == part },
		func(e string) bool { return strings.Contains(e, part) },
		func(e string) bool { return strings.Contains(Fold(e), folded) },
	} {
		first := slices.IndexFunc(entries, matches)
		if first < 0 {
			continue
		}
		found := []string{entries[first]}
		for _, e := range entries[first+1:] {
			if e != found[0] && matches(e) {
				found = append(found, e)
			}
		}
		if len(found) > 1 {
			return 0, fmt.Errorf("%q is in %d entries; nothing was changed. Quote more of the one that you mean:%s",
				text.Clip(part, 80), len(found), Quote(found))
		}
		return first, nil
	}
	return 0, fmt.Errorf("no entry holds %q; nothing was changed.%s", text.Clip(part, 80), Nearest(entries, part))
}

// Quote lists the first few entries, each on a new line.
func Quote(entries []string) string {
	var b strings.Builder
	for _, e := range entries[:min(len(entries), maxQuotes)] {
		b.WriteString("\n- " + text.Clip(e, quoteLength))
	}
	return b.String()
}

// Nearest words a hint after a miss. It shows the entry that shares the most with
// part: words first, then runs of three bytes, which survive a typing slip.
func Nearest(entries []string, part string) string {
	if len(entries) == 0 {
		return " There are none yet"
	}
	part, _ = text.Split(Fold(part), quoteLength)
	terms := words.Terms(part)
	best, most := 0, -1
	for i, e := range entries {
		e, score := Fold(e), 0
		for _, term := range terms {
			if strings.Contains(e, term) {
				score += 3
			}
		}
		for j := range len(part) - 2 {
			if strings.Contains(e, part[j:j+3]) {
				score++
			}
		}
		if score > most {
			best, most = i, score
		}
	}
	return " The nearest is:\n" + text.Clip(entries[best], 5*quoteLength)
}
