// Package find answers questions from a listing: which files are about some
// words, where a name is declared, and what a file or a folder holds. It also
// shows a declaration, and has package refs find its uses.
//
// It ranks by the index alone, and reads only the few files that it then quotes.
// Whatever it quotes is free of secrets.
package find

import (
	"context"
	"errors"

	"smol/codemap/index"
	"smol/codemap/outline"
	"smol/codemap/refs"
	"smol/internal/parallel"
	"smol/internal/text"
)

// ErrNoQuery reports a question without a word.
var ErrNoQuery = errors.New("find needs a query: a symbol, or what you are after in words")

// Found is the answer to a question.
type Found struct {
	// Symbol is the name that was asked for, if a file declares it.
	Symbol string `json:"symbol,omitempty"`
	// Declarations are the files that declare Symbol, with those declarations only.
	Declarations []File `json:"declarations,omitempty"`
	// Uses are all the uses of Symbol. They are nil, and not empty, if it is too common for a search to look for them.
	Uses []refs.Use `json:"uses,omitzero"`
	// Mentions are other files that hold the same word, and were not searched for uses. They may mean something else by it.
	Mentions []Mention `json:"nameMatches,omitempty"`
	// Files are the rest, best first. The first few come with their best symbols.
	Files []File `json:"files"`
	// Total counts all the files that matched any word.
	Total int `json:"total"`
	// Weak counts those of them that score too far below the best to be listed.
	Weak int `json:"weak,omitempty"`
	// Unsearched are files that the map skips, and that may hold the answer.
	Unsearched []SkippedFile `json:"unsearched,omitempty"`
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
	End       int    `json:"end"`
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
	maxDetailed = 8  // files that come with symbols
	maxSymbols  = 32 // shared among those
	maxName     = 200
)

// A search is one question, being answered.
type search struct {
	query   Query
	listing *index.Listing
	reader  *index.Reader
}

// Search ranks the files of a listing, which must have their terms.
func Search(ctx context.Context, listing *index.Listing, query Query) (Found, error) {
	s := search{query, listing, listing.NewReader()}
	ranked := rank(query, listing)
	found := Found{Files: []File{}, Total: len(ranked)}
	if query.symbol != "" {
		var err error
		ranked, err = s.answerSymbol(ctx, &found, ranked)
		if err != nil {
			return Found{}, err
		}
	}
	found.Unsearched = s.unsearched(found.Symbol != "")
	matching := len(ranked)
	ranked = s.dropWeak(ranked)
	found.Weak = matching - len(ranked)

	for _, candidate := range ranked[:min(len(ranked), maxFiles)] {
		found.Files = append(found.Files, File{Path: candidate.Path})
	}
	if found.Symbol != "" && len(ranked) <= maxRelated {
		return found, nil // The few files that are merely related to a symbol are only named.
	}
	err := parallel.Each(ctx, min(len(ranked), maxDetailed), func(i int) error {
		if ranked[i].Symbols > 0 {
			symbols, src := listing.NewReader().Symbols(ranked[i].File)
			best := bestSymbols(query, symbols, src, maxSymbols/min(found.Total, maxDetailed))
			found.Files[i].Symbols = publish(listing, best)
		}
		return nil
	})
	return found, err
}

// publish makes symbols fit for a reply.
func publish(listing *index.Listing, symbols []outline.Symbol) []Symbol {
	published := make([]Symbol, len(symbols))
	for i, symbol := range symbols {
		published[i] = Symbol{
			Name:      text.Clip(listing.Sanitise(symbol.Name), maxName),
			Kind:      symbol.Kind,
			Parent:    listing.Sanitise(symbol.Parent),
			Signature: listing.Sanitise(symbol.Signature),
			Line:      symbol.Line,
			End:       symbol.End,
		}
	}
	return published
}
