package find

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// The ranking's constants are tuned on commit subjects. Score a change to them
// with go run ./bench codemap, on repositories that it was not tuned on.
const (
	// BM25's k1 and b, for a file's text.
	bodySaturation = 1.2
	lengthEffect   = 0.9

	// What a word counts for elsewhere, against at most 1 in the text.
	symbolWeight  = 0.4
	purposeWeight = 0.2
	nameWeight    = 1.0
	folderWeight  = 1.2
	subjectWeight = 0.7

	// pathRarity is how far a word in a path counts by its rarity among paths: "net" may be in every file, yet name one folder.
	pathRarity = 0.3

	// chatter discounts words, such as "fix", that commit subjects use more than files do.
	chatter     = 0.15
	churnEffect = 0.04
	// pathBonus goes to a file that the question names, and is worth about two rare words.
	pathBonus = 10
)

type scored struct {
	*entry
	score float64
}

// rank orders the files that match at all, best first, by BM25 over each field of
// a file and over the subjects of its commits. It sets the rarity of q's terms.
func rank(q query, entries []*entry, h *history) []scored {
	postings := make([]posting, len(entries)*len(q.terms))
	holders, named := make([]float64, len(q.terms)), make([]float64, len(q.terms))
	files, length := float64(len(entries)), 0.0
	for i, e := range entries {
		length += float64(len(e.terms)) / files
		for j, t := range q.terms {
			if p := e.terms.find(t.key); p != 0 {
				postings[i*len(q.terms)+j] = p
				holders[j]++
				named[j] += max(p.count(inName), p.count(inFolder))
			}
		}
	}

	rarity := func(holders float64) float64 { return math.Log(1 + (files-holders+0.5)/(holders+0.5)) }
	inSubjects, inPath := map[string]float64{}, make([]float64, len(q.terms))
	for j := range q.terms {
		t := &q.terms[j]
		weight := t.weight / (1 + chatter*float64(len(h.subjects[t.key]))/(holders[j]+1))
		t.rarity = weight * rarity(holders[j])
		inPath[j] = (1-pathRarity)*t.rarity + pathRarity*weight*rarity(named[j])
		for file, n := range h.commitsAbout(t.key) {
			inSubjects[file] += subjectWeight * t.rarity * saturate(n, 1)
		}
	}

	var ranked []scored
	for i, e := range entries {
		score, relative := 0.0, 1-lengthEffect+lengthEffect*float64(len(e.terms))/length
		for j, p := range postings[i*len(q.terms):][:len(q.terms)] {
			if p != 0 {
				score += q.terms[j].rarity*p.strength(relative) + inPath[j]*(nameWeight*p.count(inName)+folderWeight*p.count(inFolder))
			}
		}
		if score == 0 {
			continue
		}
		if slices.ContainsFunc(q.paths, func(end string) bool { return strings.HasSuffix(e.Path, end) || e.Path == end[1:] }) {
			score += pathBonus
		}
		score = (score + inSubjects[e.Path]) * (1 + churnEffect*math.Log1p(h.churn[e.Path]))
		if e.Role == test && q.tests {
			score *= 1.2
		} else {
			score *= e.Role.weight()
		}
		ranked = append(ranked, scored{e, score})
	}
	sortScored(ranked)
	return ranked
}

// strength is how much a file's text is about a word, given its length relative to the usual.
func (p posting) strength(length float64) float64 {
	return saturate(p.count(inBody), bodySaturation*length) + symbolWeight*saturate(p.count(inSymbols), 1.5) +
		purposeWeight*p.count(inPurpose) + p.count(declared) + p.count(labelled)/2
}

// saturate rises from 0 to 1, and is half way at n = half.
func saturate(n, half float64) float64 { return n / (n + half) }

func sortScored(files []scored) {
	slices.SortFunc(files, func(a, b scored) int {
		if a.score == b.score {
			return strings.Compare(a.Path, b.Path)
		}
		return cmp.Compare(b.score, a.score)
	})
}
