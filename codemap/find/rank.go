package find

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"smol/codemap/index"
	"smol/internal/words"
)

// The ranking's constants are tuned on commit subjects. Score a change to them
// with go run ./bench codemap, on repositories that it was not tuned on.
const (
	// BM25's k1 and b, for a file's text, and k1 for its symbols and its commits.
	bodySaturation    = 1.2
	lengthEffect      = 0.9
	symbolSaturation  = 1.5
	subjectSaturation = 1

	// What a word counts for elsewhere, against at most 1 in the text.
	symbolWeight   = 0.4
	purposeWeight  = 0.2
	nameWeight     = 1.0
	folderWeight   = 1.2
	subjectWeight  = 0.7
	declaredWeight = 1.0
	labelledWeight = 0.5

	// pathIDFShare is how far a word in a path counts by its rarity among paths:
	// "net" may be in every file, yet name one folder.
	pathIDFShare = 0.3

	// subjectDiscount lowers words, such as "fix", that commit subjects use more than files do.
	subjectDiscount = 0.15
	churnEffect     = 0.04
	// pathBonus goes to a file that the question names, and is worth about two rare words.
	pathBonus = 10
	// wantedTestWeight replaces the weight of tests when the question asks for them.
	wantedTestWeight = 1.2
)

// roleWeights demote the files that are seldom what a reader is after.
var roleWeights = [...]float64{
	index.Code: 1, index.Example: 0.7, index.Test: 0.6, index.Prose: 0.45,
	index.Data: 0.4, index.Generated: 0.35, index.Vendored: 0.3,
}

type scored struct {
	*index.File
	score float64
}

// A ranking is what one query's terms are worth in one listing. Its slices go by term.
type ranking struct {
	Query
	postings   []index.Posting // for each file in turn, those of all the terms
	meanLength float64
	pathIDF    []float64
	inSubjects map[string]float64 // by file, the score of its commits
}

// rank orders the files that match at all, best first, by BM25 over each field of
// a file and over the subjects of its commits. It sets the idf of the query's terms.
func rank(query Query, listing *index.Listing) []scored {
	r := weighTerms(query, listing)
	var ranked []scored
	for i, file := range listing.Files {
		score := r.textScore(file, r.postings[i*len(r.terms):][:len(r.terms)]) + r.inSubjects[file.Path]
		if score == 0 {
			continue
		}
		if r.namesPath(file.Path) {
			score += pathBonus
		}
		score *= 1 + churnEffect*math.Log1p(listing.History.Churn(file.Path))
		if file.Role == index.Test && r.wantsTests {
			score *= wantedTestWeight
		} else {
			score *= roleWeights[file.Role]
		}
		ranked = append(ranked, scored{file, score})
	}
	sortScored(ranked)
	return ranked
}

func weighTerms(query Query, listing *index.Listing) *ranking {
	terms, total := len(query.terms), float64(len(listing.Files))
	r := &ranking{
		Query:      query,
		postings:   make([]index.Posting, len(listing.Files)*terms),
		pathIDF:    make([]float64, terms),
		inSubjects: map[string]float64{},
	}
	inFiles, inPaths := make([]float64, terms), make([]float64, terms)
	for i, file := range listing.Files {
		r.meanLength += float64(len(file.Terms)) / total
		for j, t := range r.terms {
			if posting := file.Terms.Find(t.key); posting != 0 {
				r.postings[i*terms+j] = posting
				inFiles[j]++
				inPaths[j] += max(posting.Count(index.InName), posting.Count(index.InFolder))
			}
		}
	}
	for j := range r.terms {
		t := &r.terms[j]
		subjects, commitsByFile := listing.History.CommitsAbout(t.key)
		weight := t.weight / (1 + subjectDiscount*float64(subjects)/(inFiles[j]+1))
		t.idf = weight * words.IDF(total, inFiles[j])
		r.pathIDF[j] = (1-pathIDFShare)*t.idf + pathIDFShare*weight*words.IDF(total, inPaths[j])
		for file, commits := range commitsByFile {
			r.inSubjects[file] += subjectWeight * t.idf * saturate(commits, subjectSaturation)
		}
	}
	return r
}

// textScore is how much a file's text and path are about the terms, whose postings are given.
func (r *ranking) textScore(file *index.File, postings []index.Posting) (score float64) {
	length := 1 - lengthEffect + lengthEffect*float64(len(file.Terms))/r.meanLength
	for j, posting := range postings {
		if posting == 0 {
			continue
		}
		inText := saturate(posting.Count(index.InBody), bodySaturation*length) +
			symbolWeight*saturate(posting.Count(index.InSymbols), symbolSaturation) +
			purposeWeight*posting.Count(index.InPurpose) +
			declaredWeight*posting.Count(index.Declared) +
			labelledWeight*posting.Count(index.Labelled)
		inPath := nameWeight*posting.Count(index.InName) + folderWeight*posting.Count(index.InFolder)
		score += r.terms[j].idf*inText + r.pathIDF[j]*inPath
	}
	return score
}

func (q *Query) namesPath(file string) bool {
	return slices.ContainsFunc(q.paths, func(end string) bool { return strings.HasSuffix(file, end) || file == end[1:] })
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
