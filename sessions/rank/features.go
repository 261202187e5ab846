package rank

import "smol/sessions/query"

// A Feature is one sign that a session answers a query. Its value runs from 0 to about 1.
type Feature int

// The features. The table below says what each one measures.
const (
	bestPrompt Feature = iota
	answerDensity
	thisProject
	namedPeriod
	passage
	outputPassage
	proseBM25
	callBM25
	verbatim
	failure
	afterSource
	featureCount
)

// Features holds a value, or a weight, for each feature.
type Features [featureCount]float64

// A Definition names a feature and weighs it, for a query that is a sentence and for one that is
// pasted text. Other queries get a weight in between, by their literalness.
type Definition struct {
	Name             string
	Sentence, Pasted float64
	Meaning          string
}

// Table defines the features. Someone who asks in a sentence wants the session that talked about the
// matter and worked on it, not one that saw it scroll by. Someone who pastes text wants the place where it stands.
var Table = [featureCount]Definition{
	// From the index, for every session that has a word of the query:
	bestPrompt:    {"bestPrompt", 5.5, 0.5, "one prompt has the words, or the title or branch"},
	answerDensity: {"answerDensity", 8, 0, "for the session's length, many of its answers have most of them"},
	thisProject:   {"thisProject", 0.3, 0.3, "the session is of the asker's project"},
	namedPeriod:   {"namedPeriod", 8, 8, "the session is from the time that the query names"},

	// From the text of the best messages:
	passage:       {"passage", 6.5, 11, "the words stand close together and in order"},
	outputPassage: {"outputPassage", 2.7, 11, "they do, but in the output of a call that did not fail"},
	proseBM25:     {"proseBM25", 3.5, 2, "BM25 of the best prompt, answer or thought"},
	callBM25:      {"callBM25", 5, 2, "BM25 of the best call"},
	verbatim:      {"verbatim", 1.5, 3, "a call, an edit or its output holds the query as typed"},
	failure:       {"failure", 8, 0, "the output of a call that failed does"},
	afterSource:   {"afterSource", -5, 0, "the session began after another already had the sentence"},
}

// weightsFor blends the table's two columns for a query.
func weightsFor(q *query.Expression) (weights Features) {
	for f, definition := range Table {
		weights[f] = definition.Sentence + q.Literalness*(definition.Pasted-definition.Sentence)
	}
	if q.Literalness > 0 { // Pasted text and a few bare words recur without being copied.
		weights[afterSource] = 0
	}
	return weights
}

func (f *Features) dot(weights *Features) (sum float64) {
	for i, value := range f {
		sum += value * weights[i]
	}
	return sum
}

// raise sets a feature to a value, unless it has a higher one already.
func (f *Features) raise(feature Feature, value float64) { f[feature] = max(f[feature], value) }
