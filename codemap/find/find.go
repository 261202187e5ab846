package find

import (
	"context"
	"errors"
	"sync"

	"smol/codemap/outline"
	"smol/internal/text"
)

// Found is the answer to a question.
type Found struct {
	// Symbol is the name that was asked for, if a file declares it.
	Symbol string `json:"symbol,omitempty"`
	// Declarations are the files that declare Symbol, with those declarations only.
	Declarations []File `json:"declarations,omitempty"`
	// Mentions are other files that hold the same word. They may mean something else by it.
	Mentions []Mention `json:"nameMatches,omitempty"`
	// Files are the rest, best first. The first few come with their best symbols.
	Files []File `json:"files"`
	// Total counts all the files that matched any word.
	Total int `json:"total"`
}

// A File is a file with some or all of its symbols.
type File struct {
	Path    string   `json:"path"`
	Purpose string   `json:"purpose,omitempty"`
	Main    string   `json:"mainSymbols,omitempty"`
	Symbols []Symbol `json:"symbols,omitempty"`
}

// A Symbol is a declaration or a heading, as package outline describes it, without secrets.
type Symbol struct {
	Name      string `json:"name"`
	Kind      string `json:"kind"`
	Parent    string `json:"parent,omitempty"`
	Signature string `json:"signature"`
	Line      int    `json:"line"`
}

// A Mention is the first line of a file that holds a name.
type Mention struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

// The bounds of an answer. The largest budget has no room for more.
const (
	maxFiles    = 200
	maxDeclared = 40
	maxMentions = 60
	maxRelated  = 3
	detailed    = 8  // files that come with symbols
	maxSymbols  = 32 // shared among those
)

// Find ranks the files at or under path for a symbol's name or a question in words.
func (m *Map) Find(ctx context.Context, question, path string, progress Progress) (Found, error) {
	q := parseQuery(question)
	if len(q.terms) == 0 {
		return Found{}, errors.New("find needs a query: a symbol, or what you are after in words")
	}
	under, err := m.relative(path)
	if err != nil {
		return Found{}, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	var recalling sync.WaitGroup
	recalling.Go(func() { m.recall(ctx) })
	entries, _, err := m.refresh(ctx, request{under, true, progress})
	recalling.Wait()
	if err != nil {
		return Found{}, err
	}

	ranked := rank(q, entries, m.history)
	found, r := Found{Files: []File{}, Total: len(ranked)}, &reader{root: m.root}
	if q.symbol != "" {
		ranked = found.addSymbol(r, q, ranked)
	}
	for i, e := range ranked[:min(len(ranked), maxFiles)] {
		file := File{Path: e.Path}
		if i < detailed && e.Symbols > 0 && (found.Symbol == "" || len(ranked) > maxRelated) {
			symbols, src := r.symbols(e.entry)
			file.Symbols = publish(bestSymbols(q, symbols, src, maxSymbols/min(found.Total, detailed)))
		}
		found.Files = append(found.Files, file)
	}
	return found, nil
}

func publish(symbols []outline.Symbol) []Symbol {
	published := make([]Symbol, len(symbols))
	for i, s := range symbols {
		published[i] = Symbol{text.Clip(harmless(s.Name), 200), s.Kind, harmless(s.Parent), harmless(s.Signature), s.Line}
	}
	return published
}
