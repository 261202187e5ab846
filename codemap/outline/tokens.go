package outline

import "sort"

// Code is a file split into tokens, for those who must look inside its functions.
type Code struct {
	Text    []byte
	Tokens  []Token // in order, without comments; the code within a string follows that string's token
	Symbols []Symbol
	Extents []Extent // of each symbol
}

// A Token is a word, a literal or a mark of punctuation. Its numbers are small, since tokens take more memory than their text.
type Token struct {
	Start, End int32
	// Pair is the index of the bracket that matches this one, and Up that of the bracket which it lies in. Both may be -1.
	Pair, Up int32
	Indent   uint16 // of its line
	Kind     byte
	First    bool // on its line
}

// A token's kind is the byte itself for punctuation, and otherwise one of these.
const (
	Word    = word
	Literal = literal
	Arrow   = arrow
	Colons  = colons
	Label   = 'b' // the name of a JSX attribute
)

// An Extent gives the indexes of a symbol's tokens.
type Extent struct{ First, Name, Last int }

// plainCode splits code in a language that has no table. It knows only strings in double quotes.
var plainCode = &language{forms: []form{doubleQuoted}}

// Parse splits src, the [Text] of the file at path, into tokens. The result keeps src.
// Unlike Scan, it is for code alone.
func Parse(path string, src []byte) *Code {
	lang := languageOf(path)
	code := &Code{Text: withPlainSpaces(src)}
	t := tokeniser{code: code, up: -1, outside: -1}
	code.Tokens = make([]Token, 0, len(src)/4)
	switch {
	case lang == nil || lang == markdownLanguage:
		t.split(plainCode, hole{span: span{0, len(code.Text)}}, 0)
		return code
	case lang.scripts:
		t.splitMarkup()
	default:
		t.split(lang, hole{span: span{0, len(code.Text)}}, 0)
	}

	s, _ := scanners.Get().(*scanner)
	s.read(lang, code.Text)
	code.Extents = make([]Extent, len(s.found))
	for i, f := range s.found {
		code.Extents[i] = Extent{code.TokenAt(f.doc.end), code.TokenAt(f.name.start), code.TokenAt(f.end - 1)}
	}
	code.Symbols = s.symbols(true)
	s.src = nil
	scanners.Put(s)
	return code
}

// TokenAt returns the index of the last token that starts at or before offset, or -1.
func (c *Code) TokenAt(offset int) int {
	return sort.Search(len(c.Tokens), func(i int) bool { return int(c.Tokens[i].Start) > offset }) - 1
}

// A hole is code inside a literal.
type hole struct {
	span
	label bool
}

// noteHole keeps a hole for the tokeniser. Those inside it are found when it is split in turn.
func (s *scanner) noteHole(h hole) {
	if s.tokenising && s.depth == 0 {
		s.holes = append(s.holes, h)
	}
}

type tokeniser struct {
	code *Code
	up   int32 // the innermost bracket that is open
	// outside is the bracket that was open where this hole began, which nothing in the hole can close.
	outside int32
}

// split adds the tokens of one part of the text.
func (t *tokeniser) split(lang *language, part hole, depth int) {
	if part.label {
		t.add(Token{Start: int32(part.start), End: int32(part.end), Kind: Label})
		return
	}
	if depth >= maxDepth {
		return
	}
	s := scanner{lang: lang, src: t.code.Text[:part.end], tokenising: true, allowance: 2*(part.end-part.start) + 1}
	if part.start == 0 {
		part.start = s.codeStart()
	}
	for s.seek(part.start); ; s.step() {
		if s.tok.kind == literal && lang.interpolates != nil {
			lang.interpolates(&s, s.tok.span)
		}
		t.splitHoles(&s, s.tok.start, depth) // those of a here-document
		if s.tok.kind == eof {
			return
		}
		t.add(Token{Start: int32(s.tok.start), End: int32(s.tok.end), Kind: s.tok.kind, First: s.tok.first, Indent: uint16(s.indent)})
		t.splitHoles(&s, s.tok.end, depth)
		s.holes = s.holes[:0] // any others came from a form that did not apply
	}
}

// splitHoles adds the tokens of the scanner's holes, as far as these end by the given offset.
func (t *tokeniser) splitHoles(s *scanner, end, depth int) {
	for ; len(s.holes) > 0 && s.holes[0].end <= end; s.holes = s.holes[1:] {
		tokens := t.code.Tokens
		if len(tokens) == 0 || s.holes[0].start > int(tokens[len(tokens)-1].Start) {
			inner := tokeniser{code: t.code, up: t.up, outside: t.up}
			inner.split(s.lang, s.holes[0], depth+1)
		}
	}
}

func (t *tokeniser) add(token Token) {
	i := int32(len(t.code.Tokens))
	token.Pair, token.Up = -1, t.up
	switch token.Kind {
	case '(', '[', '{':
		t.up = i
	case ')', ']', '}':
		if t.up > t.outside {
			opening := &t.code.Tokens[t.up]
			opening.Pair = i
			token.Pair, token.Up = t.up, opening.Up
			t.up = opening.Up
		}
	}
	t.code.Tokens = append(t.code.Tokens, token)
}
