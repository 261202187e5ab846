package rank

// An Explanation says how a session's score came about: it is Coverage times the sum of its parts.
type Explanation struct {
	Score    float64 `json:"score"`
	Coverage float64 `json:"coverage"`
	Parts    []Part  `json:"features"`
}

// A Part is a feature that counted for a session.
type Part struct {
	Name    string  `json:"name"`
	Value   float64 `json:"value"`
	Weight  float64 `json:"weight"`
	Meaning string  `json:"meaning"`
}

// Explain returns the features behind a hit's score. If the hit is one message of a session, they are the message's.
func (r *Ranking) Explain(hit Hit) *Explanation {
	e := &Explanation{Score: hit.Score, Coverage: hit.Coverage}
	features := hit.Features
	if r.byMessage {
		features = hit.features
		e.Score, e.Coverage = hit.score, 1
	}
	for f, value := range features {
		if value*r.Weights[f] != 0 {
			e.Parts = append(e.Parts, Part{Name: Table[f].Name, Value: value, Weight: r.Weights[f], Meaning: Table[f].Meaning})
		}
	}
	return e
}
