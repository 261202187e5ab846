package find

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"smol/codemap/outline"
	"smol/internal/words"
)

// addSymbol fills in the files that declare or mention q.symbol, and returns the others that are worth naming.
func (f *Found) addSymbol(r *reader, q query, ranked []scored) []scored {
	key := nameKey(q.symbol)
	candidates := slices.DeleteFunc(slices.Clone(ranked), func(e scored) bool { return e.terms.find(key) == 0 })
	type declaration struct {
		File
		fit float64
	}
	var declarations []declaration
	for _, e := range candidates[:min(len(candidates), maxDeclared)] {
		symbols, _ := r.symbols(e.entry)
		fit := 0.0
		symbols = slices.DeleteFunc(symbols, func(s outline.Symbol) bool {
			this := q.fit(s, e.Path)
			fit = max(fit, this)
			return this == 0
		})
		if fit > 0 {
			declarations = append(declarations, declaration{File{Path: e.Path, Symbols: publish(symbols)}, fit * e.Role.weight()})
		}
	}
	slices.SortStableFunc(declarations, func(a, b declaration) int { return cmp.Compare(b.fit, a.fit) })
	// A plain word is not taken for a name just because a test or a field has it in another case.
	plainWord := q.parent == "" && !strings.ContainsFunc(q.symbol, func(r rune) bool { return !unicode.IsLower(r) })
	if declarations == nil || plainWord && declarations[0].fit < 1 {
		return ranked
	}
	shown := map[string]bool{}
	for _, d := range declarations {
		f.Declarations, shown[d.Path] = append(f.Declarations, d.File), true
	}
	f.Symbol = f.Declarations[0].Symbols[0].Name
	if slices.ContainsFunc(f.Declarations[0].Symbols, func(s Symbol) bool { return s.Name == q.symbol }) {
		f.Symbol = q.symbol
	}

	word, tried := keyOf(wholeStem(f.Symbol)), 0
	for _, e := range ranked {
		if len(f.Mentions) == maxMentions || tried == 4*maxMentions {
			break
		}
		if !shown[e.Path] && e.terms.find(word).count(inBody) > 0 {
			tried++
			_, src, _ := r.read(e.Path, e.Size) // a file that is gone mentions nothing
			if line := firstMention(src, f.Symbol); line > 0 {
				f.Mentions, shown[e.Path] = append(f.Mentions, Mention{e.Path, line}), true
			}
		}
	}
	ranked = slices.DeleteFunc(ranked, func(e scored) bool { return shown[e.Path] })
	if !plainWord { // the question is answered, and more would only cost tokens
		ranked = ranked[:min(len(ranked), maxRelated)]
	}
	return ranked
}

// fit says how well s, in the file at p, is the symbol asked for: 0 if it is not.
func (q query) fit(s outline.Symbol, p string) float64 {
	if nameKey(s.Name) != nameKey(q.symbol) {
		return 0
	}
	// What stands before the dot is a type, or else a package or module, which a path names.
	if q.parent != "" && !strings.EqualFold(s.Parent, q.parent) &&
		(s.Kind == outline.Method || s.Kind == outline.Field || !strings.Contains(strings.ToLower(p), strings.ToLower(q.parent))) {
		return 0
	}
	fit := 1.0
	if s.Name == q.symbol {
		fit = 4
	} else if !strings.EqualFold(s.Name, q.symbol) {
		fit = 0.9
	}
	if s.Kind == outline.Field || s.Kind == outline.Heading {
		fit /= 2
	}
	return fit
}

// wholeStem is the term under which the index counts a name.
func wholeStem(name string) []byte {
	var splitter words.Splitter
	for word := range splitter.Split(name) {
		return words.Stem(word.Text)
	}
	return nil
}

// firstMention returns the first line that holds name as a whole word, or 0.
func firstMention(src []byte, name string) int {
	for from := 0; ; {
		i := bytes.Index(src[from:], []byte(name))
		if i < 0 {
			return 0
		}
		before, _ := utf8.DecodeLastRune(src[:from+i])
		from += i + len(name)
		if after, _ := utf8.DecodeRune(src[from:]); !isNamePart(before) && !isNamePart(after) {
			return 1 + bytes.Count(src[:from], []byte("\n"))
		}
	}
}
