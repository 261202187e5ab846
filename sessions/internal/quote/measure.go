package quote

import (
	"math"
	"strings"

	"smol/internal/words"
	"smol/sessions/query"
	"smol/sessions/transcript"
)

// reach is the distance in bytes that counts as near: a word's pull on a sentence falls to 1/e over it.
const reach = 300

// measure cuts a message into sentences, and gives each its odds.
func (r *Request) measure(m *message) {
	m.text = m.stored.Text
	if m.stored.Kind == transcript.Edit {
		m.showChange()
	}
	isProse := m.stored.Kind != transcript.Call && m.stored.Kind != transcript.Edit && m.stored.Kind != transcript.Output
	m.sentences = split(m.text, isProse)
	mentions := r.Query.Mentions(m.text)
	for i := range m.sentences {
		s := &m.sentences[i]
		f := m.features
		r.measureMentions(&f, s, mentions)
		f[depth] = math.Log(1 + float64(s.start)/reach)
		f[length] = math.Log(float64(s.end-s.start+10) / 100)
		f[longPrompt] = f[usersWords] * math.Log(1+float64(len(m.text))/reach)
		if isProse {
			measureWording(&f, m.text[s.start:s.end], r.Query.Intent)
		} else if m.stored.Kind != transcript.Edit {
			f.set(idleLine, f[inSentence] == 0)
		}
		s.odds = math.Exp(f.score())
	}
}

// measureMentions sets the shares of the query that stand in a sentence, before it and after it.
func (r *Request) measureMentions(f *features, s *sentence, mentions []query.Mention) {
	var inside query.Mask
	var before, after [query.MaxTerms]int // the distance to each term's nearest mention, plus 1, or 0 for none
	for _, m := range mentions {
		switch {
		case m.End <= s.start:
			before[m.Term] = s.start - m.End + 1
		case m.Start < s.end:
			inside |= 1 << m.Term
		case after[m.Term] == 0:
			after[m.Term] = m.Start - s.end + 1
		}
	}
	f[inSentence] = r.Weights.Of(inside)
	for term := range r.Query.Terms {
		if !inside.Has(term) {
			f[inBefore] += r.Weights[term] * pull(before[term])
			f[inAfter] += r.Weights[term] * pull(after[term])
		}
	}
}

func pull(distance int) float64 {
	if distance == 0 {
		return 0
	}
	return math.Exp(-float64(distance) / reach)
}

// measureWording sets the features that a sentence of English prose has by its wording.
func measureWording(f *features, sentence string, intent query.Intent) {
	sentence = strings.TrimSpace(sentence)
	f.set(aside, strings.HasSuffix(sentence, "?") || announces(sentence))
	if intent.UserWords {
		return
	}
	wanted := cause
	if !intent.Why {
		wanted = remedy
		f.set(code, strings.Contains(sentence, "`"))
	}
	for word := range new(words.Splitter).Split(sentence) {
		if !word.Part && cueOf(word.Text) == wanted {
			f[wanted] = 1
			return
		}
	}
}

// cueOf returns the feature that a word is a cue for, or featureCount.
func cueOf(word []byte) feature {
	switch string(word) {
	case "because", "since", "so", "but", "however", "otherwise", "instead", "rather", "due", "means", "avoid", "prevent",
		"cause", "causes", "caused", "causing", "reason", "problem", "issue", "bug", "found":
		return cause
	case "fix", "fixed", "fixes", "solution", "resolved", "added", "changed", "switched", "replaced", "now", "need", "needs":
		return remedy
	}
	return featureCount
}

func announces(sentence string) bool {
	for _, start := range []string{"Let me ", "Let's ", "I'll ", "Now let ", "Now I'll "} {
		if strings.HasPrefix(sentence, start) {
			return true
		}
	}
	return false
}
