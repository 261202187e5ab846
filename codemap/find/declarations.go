package find

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"smol/codemap/index"
	"smol/codemap/outline"
	"smol/codemap/refs"
)

// How well a symbol's name fits the one that was asked for.
const (
	exactFit      = 4
	otherCaseFit  = 1
	otherMarksFit = 0.9 // parse_config for parseConfig
	labelShare    = 0.5 // of these, for a field or a heading
	nestedShare   = 0.8 // and for a function inside another
)

// maxResolved is the most code, in bytes, in which a search also looks for the uses of a name. More takes longer than the search.
const maxResolved = 1 << 20

// A declaringFile is a file with its declarations of the name that was asked for.
type declaringFile struct {
	*index.File
	symbols []outline.Symbol // the best fit first
	fit     float64
}

// answerSymbol fills in what the project has of the query's symbol, and returns the other files that are worth naming.
func (s search) answerSymbol(ctx context.Context, found *Found, ranked []scored) ([]scored, error) {
	files := make([]*index.File, len(ranked))
	for i, file := range ranked {
		files[i] = file.File
	}
	declaring := s.declaringFiles(files, maxDeclared)
	// A plain word is not taken for a name just because a test or a field has it in another case.
	plainWord := s.query.parent == "" && !strings.ContainsFunc(s.query.symbol, func(r rune) bool { return !unicode.IsLower(r) })
	if declaring == nil || plainWord && declaring[0].fit < otherCaseFit {
		return ranked, nil
	}

	shown := map[string]bool{}
	for _, file := range declaring {
		found.Declarations = append(found.Declarations, File{Path: file.Path, Symbols: publish(s.listing, file.symbols)})
		shown[file.Path] = true
	}
	found.Symbol = declaring[0].symbols[0].Name
	files = slices.DeleteFunc(files, func(file *index.File) bool { return shown[file.Path] })

	if len(declaring) < maxDeclared && totalSize(refs.Candidates(s.listing.Files, found.Symbol)) <= maxResolved {
		result, err := refs.Find(ctx, s.listing, targetOf(found.Symbol, declaring))
		if err != nil {
			return nil, err
		}
		found.Uses = publishUses(s.listing, result.Uses)
		for _, use := range found.Uses {
			shown[use.Path] = true
		}
		files = slices.DeleteFunc(files, func(file *index.File) bool { return refs.Searches(file.Path) })
	}
	found.Mentions = s.mentions(found.Symbol, files)
	for _, mention := range found.Mentions {
		shown[mention.Path] = true
	}

	ranked = slices.DeleteFunc(ranked, func(file scored) bool { return shown[file.Path] })
	if !plainWord { // the question is answered, and more would only cost tokens
		ranked = ranked[:min(len(ranked), maxRelated)]
	}
	return ranked, nil
}

func totalSize(files []*index.File) (size int64) {
	for _, file := range files {
		size += file.Size
	}
	return size
}

// declaringFiles returns those of the files that declare the query's symbol, the best fit first. It reads at most limit.
func (s search) declaringFiles(files []*index.File, limit int) (declaring []declaringFile) {
	key := index.NameKey(s.query.symbol)
	for _, file := range files {
		if file.Skip != "" || file.Terms.Find(key) == 0 {
			continue
		}
		if limit == 0 {
			break
		}
		limit--
		symbols, _ := s.reader.Symbols(file)
		candidate := declaringFile{File: file}
		for _, symbol := range symbols {
			if fit := s.query.fit(symbol, file.Path); fit > 0 {
				candidate.symbols = append(candidate.symbols, symbol)
				candidate.fit = max(candidate.fit, fit*roleWeights[file.Role])
			}
		}
		if candidate.symbols != nil {
			slices.SortStableFunc(candidate.symbols, func(a, b outline.Symbol) int {
				return cmp.Compare(s.query.fit(b, file.Path), s.query.fit(a, file.Path))
			})
			declaring = append(declaring, candidate)
		}
	}
	slices.SortStableFunc(declaring, func(a, b declaringFile) int { return cmp.Compare(b.fit, a.fit) })
	return declaring
}

// fit says how well a symbol of the given file is the one asked for: 0 if it is not.
func (q *Query) fit(symbol outline.Symbol, file string) float64 {
	if index.NameKey(symbol.Name) != index.NameKey(q.symbol) || !q.fitsParent(symbol, file) {
		return 0
	}
	fit := otherMarksFit
	if symbol.Name == q.symbol {
		fit = exactFit
	} else if strings.EqualFold(symbol.Name, q.symbol) {
		fit = otherCaseFit
	}
	if symbol.Kind == outline.Field || symbol.Kind == outline.Heading {
		fit *= labelShare
	}
	if symbol.Nested {
		fit *= nestedShare
	}
	return fit
}

// fitsParent reports whether what stands before the dot is the symbol's type, or else a package or module that its path names.
func (q *Query) fitsParent(symbol outline.Symbol, file string) bool {
	if q.parent == "" || strings.EqualFold(symbol.Parent, q.parent) {
		return true
	}
	if symbol.Kind == outline.Method || symbol.Kind == outline.Field {
		return false
	}
	parts := strings.FieldsFunc(file, func(r rune) bool { return r == '/' || r == '.' })
	return slices.ContainsFunc(parts, func(part string) bool { return index.NameKey(part) == index.NameKey(q.parent) })
}

// mentions finds the first of the files that hold name as a whole word. The index only tells which may.
func (s search) mentions(name string, files []*index.File) (mentions []Mention) {
	const maxRead = 4 * maxMentions
	key, read := index.WordKey(name), 0
	for _, file := range files {
		if len(mentions) == maxMentions || read == maxRead {
			break
		}
		if file.Terms.Find(key).Count(index.InBody) == 0 {
			continue
		}
		read++
		src := s.reader.Text(file)
		if offset := index.FirstWholeWord(src, name); offset >= 0 {
			mentions = append(mentions, Mention{file.Path, 1 + bytes.Count(src[:offset], []byte("\n"))})
		}
	}
	return mentions
}
