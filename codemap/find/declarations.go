package find

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"smol/codemap/index"
	"smol/codemap/outline"
)

// How well a symbol's name fits the one that was asked for.
const (
	exactFit      = 4
	otherCaseFit  = 1
	underscoreFit = 0.9 // parse_config for parseConfig
	labelShare    = 0.5 // of these, for a field or a heading
)

// A declaringFile is a file with its declarations of the name that was asked for.
type declaringFile struct {
	File
	fit float64
}

// addSymbol fills in the files that declare or mention the query's symbol, and returns the others that are worth naming.
func (s search) addSymbol(found *Found, ranked []scored) []scored {
	declaring := s.declaringFiles(ranked)
	// A plain word is not taken for a name just because a test or a field has it in another case.
	plainWord := s.query.parent == "" && !strings.ContainsFunc(s.query.symbol, func(r rune) bool { return !unicode.IsLower(r) })
	if declaring == nil || plainWord && declaring[0].fit < otherCaseFit {
		return ranked
	}

	shown := map[string]bool{}
	for _, file := range declaring {
		found.Declarations = append(found.Declarations, file.File)
		shown[file.Path] = true
	}
	found.Symbol = s.query.symbol
	if first := declaring[0].Symbols; !slices.ContainsFunc(first, func(symbol Symbol) bool { return symbol.Name == found.Symbol }) {
		found.Symbol = first[0].Name
	}
	isShown := func(file scored) bool { return shown[file.Path] }
	ranked = slices.DeleteFunc(ranked, isShown)

	found.Mentions = s.mentions(found.Symbol, ranked)
	for _, mention := range found.Mentions {
		shown[mention.Path] = true
	}
	ranked = slices.DeleteFunc(ranked, isShown)
	if !plainWord { // the question is answered, and more would only cost tokens
		ranked = ranked[:min(len(ranked), maxRelated)]
	}
	return ranked
}

// declaringFiles returns the files that declare the query's symbol, the best fit first.
func (s search) declaringFiles(ranked []scored) []declaringFile {
	key := index.NameKey(s.query.symbol)
	candidates := slices.DeleteFunc(slices.Clone(ranked), func(file scored) bool { return file.Terms.Find(key) == 0 })
	var declaring []declaringFile
	for _, file := range candidates[:min(len(candidates), maxDeclared)] {
		symbols, _ := s.reader.Symbols(file.File)
		var fitting []outline.Symbol
		best := 0.0
		for _, symbol := range symbols {
			if fit := s.query.fit(symbol, file.Path); fit > 0 {
				fitting = append(fitting, symbol)
				best = max(best, fit)
			}
		}
		if best > 0 {
			described := File{Path: file.Path, Symbols: publish(s.listing, fitting)}
			declaring = append(declaring, declaringFile{described, best * roleWeights[file.Role]})
		}
	}
	slices.SortStableFunc(declaring, func(a, b declaringFile) int { return cmp.Compare(b.fit, a.fit) })
	return declaring
}

// fit says how well a symbol of the given file is the one asked for: 0 if it is not.
func (q *Query) fit(symbol outline.Symbol, file string) float64 {
	if index.NameKey(symbol.Name) != index.NameKey(q.symbol) {
		return 0
	}
	// What stands before the dot is a type, or else a package or module, which a path names.
	member := symbol.Kind == outline.Method || symbol.Kind == outline.Field
	inModule := !member && strings.Contains(strings.ToLower(file), strings.ToLower(q.parent))
	if q.parent != "" && !strings.EqualFold(symbol.Parent, q.parent) && !inModule {
		return 0
	}
	fit := underscoreFit
	if symbol.Name == q.symbol {
		fit = exactFit
	} else if strings.EqualFold(symbol.Name, q.symbol) {
		fit = otherCaseFit
	}
	if symbol.Kind == outline.Field || symbol.Kind == outline.Heading {
		fit *= labelShare
	}
	return fit
}

// mentions finds the best files that hold name as a whole word. The index only tells which may.
func (s search) mentions(name string, ranked []scored) (mentions []Mention) {
	const maxRead = 4 * maxMentions
	key, read := index.WordKey(name), 0
	for _, file := range ranked {
		if len(mentions) == maxMentions || read == maxRead {
			break
		}
		if file.Terms.Find(key).Count(index.InBody) == 0 {
			continue
		}
		read++
		if line := firstMention(s.reader.Text(file.File), name); line > 0 {
			mentions = append(mentions, Mention{file.Path, line})
		}
	}
	return mentions
}

// firstMention returns the first line that holds name as a whole word, or 0.
func firstMention(src []byte, name string) int {
	for from := 0; ; {
		i := bytes.Index(src[from:], []byte(name))
		if i < 0 {
			return 0
		}
		start, end := from+i, from+i+len(name)
		before, _ := utf8.DecodeLastRune(src[:start])
		after, _ := utf8.DecodeRune(src[end:])
		if !isNamePart(before) && !isNamePart(after) {
			return 1 + bytes.Count(src[:start], []byte("\n"))
		}
		from = end
	}
}
