package memory

import (
	"cmp"
	"context"
	"slices"

	"smol/internal/words"
	"smol/memory/wiki"
)

const (
	// minSimilarity lets "Use British spelling" meet "Use American spelling", and "Prefers tabs" meet "Prefers spaces".
	minSimilarity = 0.5
	// maxSimilar is the most entries that Similar returns.
	maxSimilar = 2
)

// A Note is an entry of a memory file or of the wiki.
type Note struct {
	Target   Target // empty in the wiki
	WikiKind string // empty in memory
	Text     string // without a wiki entry's date
	// HasSecret says that the file has a secret where Text has a mark, or in the heading above it.
	HasSecret bool
}

// Notes returns the entries of all memory files and wiki pages that can be read.
func (m Memory) Notes(ctx context.Context) (notes []Note) {
	for _, target := range m.Targets() {
		e, _ := m.load(ctx, target)
		for i, shown := range e.shown() {
			notes = append(notes, Note{Target: target, Text: shown, HasSecret: shown != e.Parts[i].Text})
		}
	}
	if m.project.Root == "" {
		return notes
	}
	for _, kind := range wiki.Kinds {
		p, _ := wiki.Open(m.env, m.project.Root).Read(kind)
		for _, entry := range p.Entries {
			notes = append(notes, Note{WikiKind: kind, Text: wiki.Undated(entry.Text), HasSecret: entry.HasSecret})
		}
	}
	return notes
}

// Similar returns those of notes that are about the same thing as added, the
// closest first. They may repeat it or contradict it: only words are compared.
func Similar(notes []Note, added Note) []Note {
	counter := words.Counter{Terms: words.Terms(added.Text)}
	scores := map[Note]float64{}
	var similar []Note
	for _, note := range notes {
		if _, seen := scores[note]; seen || note == added {
			continue
		}
		if score := similarity(&counter, note.Text); score >= minSimilarity {
			scores[note] = score
			similar = append(similar, note)
		}
	}
	slices.SortStableFunc(similar, func(a, b Note) int { return cmp.Compare(scores[b], scores[a]) })
	return similar[:min(len(similar), maxSimilar)]
}

// similarity is the share of their words that an entry and one with the counter's terms have in
// common. A short entry also counts as similar to a long one that has most of its words.
func similarity(counter *words.Counter, entry string) float64 {
	terms := counter.Terms
	shared := counter.Count(entry)
	if shared < 2 && 3*shared < len(terms) || shared == 0 { // too few, whatever the entry's length
		return 0
	}
	length := len(words.Terms(entry))
	score := 2 * float64(shared) / float64(len(terms)+length)
	if shared >= 2 && 3*shared >= 2*min(len(terms), length) {
		return max(score, minSimilarity)
	}
	return score
}
