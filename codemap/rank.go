package codemap

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"smol/internal/words"
)

var P = map[string]float64{"k": 1.2, "b": 0.6, "sym": 0.6, "ks": 1.5, "name": 1.0, "dir": 0.6, "purpose": 0.2, "hist": 0.5, "kh": 1, "churn": 0.15, "decl": 0.5, "declplain": 0.1, "file": 4, "test": 0.6, "prose": 0.65, "data": 0.6, "example": 0.7, "pair": 0.5, "hidf": 0}

// A query is a question, taken apart.
type query struct {
	terms []term
	// symbol and parent are set if the question is one name, such as Serve or Server.Serve.
	symbol, parent string
	paths          []string // words that may be the end of a path
	tests          bool     // it asks for tests, so they are not demoted
}

type term struct {
	key    posting
	weight float64
	name   bool    // the key is that of a whole name
	rarity float64 // set by rank
}

// maxTerms bounds the cost of a pasted page of text.
const maxTerms = 64

func isNamePart(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_' || r == '$'
}

func parseQuery(question string) query {
	var q query
	add := func(t term) {
		if len(q.terms) < maxTerms && !slices.ContainsFunc(q.terms, func(other term) bool { return other.key == t.key }) {
			q.terms = append(q.terms, t)
		}
	}
	for _, stem := range words.Terms(question) {
		add(term{key: keyOf(stem), weight: 1})
		q.tests = q.tests || stem == "test"
	}
	names := strings.FieldsFunc(question, func(r rune) bool { return !isNamePart(r) })
	for i, name := range names {
		weight := P["declplain"]
		if strings.ContainsFunc(name[1:], func(r rune) bool { return r == '_' || unicode.IsUpper(r) }) {
			weight = P["decl"]
		}
		add(term{key: nameKey(name), weight: weight, name: true})
		if i > 0 { // "work tree" also means workTree
			if joined := words.Terms(strings.ToLower(strings.ReplaceAll(names[i-1]+name, "_", ""))); len(joined) == 1 {
				add(term{key: keyOf(joined[0]), weight: P["pair"]})
			}
		}
	}
	fields := strings.Fields(question)
	if n := len(names); len(fields) == 1 && n > 0 {
		q.symbol = names[n-1]
		if n > 1 {
			q.parent = names[n-2]
		}
	}
	for _, word := range fields {
		if word = strings.Trim(word, "`'\"(),:;./"); strings.ContainsAny(word, "./") && len(q.paths) < maxTerms {
			q.paths = append(q.paths, "/"+word)
		}
	}
	return q
}

type scored struct {
	*entry
	score float64
}

// rank orders the files that match at all, best first, by BM25 over each field of
// a file and over the subjects of its commits. It sets the rarity of q's terms.
func rank(q query, entries []*entry, h *history) []scored {
	postings := make([]posting, len(entries)*len(q.terms))
	holders := make([]float64, len(q.terms))
	length := 0.0
	for i, e := range entries {
		length += float64(len(e.terms))
		for j, t := range q.terms {
			if p := e.terms.find(t.key); p != 0 {
				postings[i*len(q.terms)+j] = p
				holders[j]++
			}
		}
	}
	length /= float64(len(entries))

	remembered := map[string]float64{}
	for j := range q.terms {
		t := &q.terms[j]
		t.rarity = t.weight * math.Log(1+(float64(len(entries))-holders[j]+0.5)/(holders[j]+0.5))
		commits := map[string]float64{}
		for _, files := range h.subjects[t.key] {
			for _, file := range files {
				commits[file] += 1 / math.Sqrt(float64(len(files)))
			}
		}
		rarity := t.weight * math.Log(1+historyDepth/float64(1+len(h.subjects[t.key])))
		rarity = P["hidf"]*rarity + (1-P["hidf"])*t.rarity
		for file, n := range commits {
			remembered[file] += P["hist"] * rarity * saturate(n, P["kh"])
		}
	}

	var ranked []scored
	k, b, sym, ks, name, dir, purpose := P["k"], P["b"], P["sym"], P["ks"], P["name"], P["dir"], P["purpose"]
	for i, e := range entries {
		score, size := 0.0, 1-b+b*float64(len(e.terms))/length
		for j, p := range postings[i*len(q.terms):][:len(q.terms)] {
			if p != 0 {
				score += q.terms[j].rarity * (saturate(p.count(inBody), k*size) + sym*saturate(p.count(inSymbols), ks*size) +
					name*p.count(inName) + dir*p.count(inFolder) + purpose*p.count(inPurpose) + p.count(declared) + p.count(labelled)/2)
			}
		}
		if score == 0 {
			continue
		}
		if slices.ContainsFunc(q.paths, func(end string) bool { return strings.HasSuffix(e.Path, end) || e.Path == end[1:] }) {
			score += P["file"]
		}
		score = (score + remembered[e.Path]) * (1 + P["churn"]*math.Log1p(h.churn[e.Path]))
		switch {
		case e.Role == test && q.tests:
		case e.Role == test:
			score *= P["test"]
		default:
			score *= e.Role.weight()
		}
		ranked = append(ranked, scored{e, score})
	}
	sortScored(ranked)
	return ranked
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
