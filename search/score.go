package search

import (
	"math/bits"
	"strings"

	"smol/internal/words"
)

// The weights of a block's score.
const (
	// A block of fullLength bytes counts in full, and an empty one by scrapWeight.
	// Scraps such as captions and labels match easily and say little.
	fullLength  = 80
	scrapWeight = 0.5

	// A heading's words count for every block under it by headingWeight, and for the first
	// blocks by up to 1 more. That bonus is halved after headingHalfLife blocks.
	headingWeight   = 0.3
	headingHalfLife = 2

	// A block scores at least this share of the one before it. Code after good
	// prose is its example, and rarely repeats the words.
	nextBlockShare = 0.4
	exampleShare   = 0.9
)

// A termSet has one bit for each term of the query.
type termSet uint64

const maxTerms = 64

// weight sums the inverse frequencies of the terms in the set.
func (set termSet) weight(idf []float64) (sum float64) {
	for rest := uint64(set); rest != 0; rest &= rest - 1 {
		sum += idf[bits.TrailingZeros64(rest)]
	}
	return sum
}

// score rates each block by the rare query words in it and in its heading.
func (d *document) score(terms []string) []float64 {
	matches, idf := d.match(terms[:min(len(terms), maxTerms)])
	scores := make([]float64, len(d.blocks))
	var headingScore float64
	distance := 0 // blocks since the heading
	for i, b := range d.blocks {
		if b.kind == heading {
			headingScore = matches[i].weight(idf)
			distance = 0
			continue
		}
		lengthFactor := min(1, scrapWeight+(1-scrapWeight)*float64(len(b.text))/fullLength)
		headingFactor := headingWeight + 1/(1+float64(distance)/headingHalfLife)
		scores[i] = lengthFactor*matches[i].weight(idf) + headingFactor*headingScore
		if distance > 0 {
			share := nextBlockShare
			if b.kind == code || strings.HasSuffix(d.blocks[i-1].text, ":") {
				share = exampleShare
			}
			scores[i] = max(scores[i], share*scores[i-1])
		}
		distance++
	}
	return scores
}

// match returns the terms in each block, and each term's inverse frequency among the blocks.
func (d *document) match(terms []string) (matches []termSet, idf []float64) {
	index := map[string]int{}
	var isInitial [256]bool // A stem keeps its first letter, so most words need no stemming.
	for i, term := range terms {
		index[term] = i
		isInitial[term[0]] = true
	}
	matches = make([]termSet, len(d.blocks))
	counts := make([]int, len(terms))
	var splitter words.Splitter
	for i, b := range d.blocks {
		for word := range splitter.Split(b.text) {
			if len(word.Text) == 0 || !isInitial[word.Text[0]] {
				continue
			}
			if term, ok := index[string(words.Stem(word.Text))]; ok && matches[i]&(1<<term) == 0 {
				matches[i] |= 1 << term
				counts[term]++
			}
		}
	}
	for _, count := range counts {
		idf = append(idf, words.IDF(float64(len(d.blocks)), float64(count)))
	}
	return matches, idf
}
