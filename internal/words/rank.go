package words

import "math"

// IDF is BM25's inverse document frequency: the weight of a word that occurs in having of total documents.
func IDF(total, having float64) float64 {
	return math.Log(1 + (max(total-having, 0)+0.5)/(having+0.5))
}
