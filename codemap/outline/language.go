package outline

import (
	"path/filepath"
	"strings"
	"sync"
)

// A language is the table that the scanner works from. Lists of words are separated by spaces.
type language struct {
	name       string
	extensions string

	// How its text divides into tokens.
	letters  string                // bytes that names may hold besides letters, digits and _
	forms    []form                // its comments and literals; the first that fits is taken
	prologue func(src []byte) int  // where the code begins, if not at once
	heredocs bool                  // a line may be followed by the body of a here-document
	generics bool                  // < opens type arguments
	defaults string                // bytes that put a default value after a parameter
	typeOpen func(s *scanner) bool // whether the { at hand opens a type rather than a body

	// Where its statements end.
	lines     bool   // at the end of a line, unless one of the next three joins it to the next
	joinsNext string // kinds of token that do so from the end of a line
	joinsLast string // kinds of token that do so from the start of the next
	joinWords string // words that do so from either place
	braces    bool   // braces may delimit a block too, though the language is indented
	indented  bool   // indentation delimits blocks, rather than braces

	// What may come before a declaration.
	attributes     map[string]rule   // annotations and decorators, by their first token
	modifiers      string            // words that say nothing of visibility
	public         string            // words that export
	private        string            // words that hide
	modifierBefore map[string]string // keywords that are mere modifiers before certain words
	softModifiers  bool              // modifiers are also legal names

	// Its declarations.
	keywords map[string]rule        // by their first token
	bare     rule                   // those that begin with no keyword
	tags     map[string]Kind        // words that begin a type within a declaration, as in struct point { ... } p
	macros   bool                   // a preprocessor may put words of its own anywhere in them
	open     bool                   // they are exported unless a modifier hides them
	hidden   func(name []byte) bool // names that are private by their spelling

	// Code that stands inside something else.
	nested rule // is tried at every word, also in bodies and values, for a function that begins there
	// nestedKeyword stands in for nested where one keyword begins every function.
	nestedKeyword string
	scripts       bool // the file is markup, and its code stands in script elements
	// interpolates finds the code in a string or here-document, if the string's form does not.
	interpolates func(s *scanner, text span)

	// Derived from the above by compile.
	class   [256]class
	formsAt *[256][]form // a pointer, since a start would touch 6 KB for each language
	words   map[string]*keyword
	joiners []string
}

// A rule reads one construct, starting at its first token.
type rule func(s *scanner)

// A keyword is all that a language's table says about one token.
type keyword struct {
	attribute       rule
	modifier        bool
	before          []string // if any, it is a modifier only before these
	public, private bool
	declare         rule
}

// byExtension is built on first use, so that a program that scans nothing starts no slower.
var byExtension = sync.OnceValue(func() map[string]*language {
	return compile(
		golang, python, typescript, tsx, javascript, rust, java, kotlin,
		csharp, c, cpp, ruby, php, swift, shell, markdownLanguage,
		dart, scala, elixir, lua, zig, sql, terraform, protobuf,
		vue, svelte, astro, html, plainCode,
	)
})

func languageOf(path string) *language {
	return byExtension()[strings.ToLower(filepath.Ext(path))]
}

// compile derives each language's look-up tables, and indexes the languages by extension.
func compile(languages ...*language) map[string]*language {
	index := map[string]*language{}
	for _, l := range languages {
		l.classify()
		l.indexWords()
		for ext := range strings.FieldsSeq(l.extensions) {
			index[ext] = l
		}
	}
	return index
}

func (l *language) classify() {
	for b := range l.class {
		switch {
		case b <= ' ' || b == 0x7f:
			l.class[b] = space
		case b >= 0x80 || b == '_' || isLetter(byte(b)) || isDigit(byte(b)):
			l.class[b] = letter
		}
	}
	mark := func(set string, as class) {
		for _, b := range []byte(set) {
			l.class[b] |= as
		}
	}
	mark(l.letters, letter)
	mark(l.defaults, defaulter)
	mark("\n", newline)
	mark("()", paren)
	mark("[]", square)
	mark("{}", brace)
	l.formsAt = new([256][]form)
	for _, f := range l.forms {
		mark(f.open[:1], opener)
		l.formsAt[f.open[0]] = append(l.formsAt[f.open[0]], f)
	}
}

func (l *language) indexWords() {
	l.words = map[string]*keyword{}
	entry := func(w string) *keyword {
		if l.words[w] == nil {
			l.words[w] = new(keyword)
		}
		return l.words[w]
	}
	for w := range strings.FieldsSeq(l.modifiers) {
		entry(w).modifier = true
	}
	for w := range strings.FieldsSeq(l.public) {
		*entry(w) = keyword{modifier: true, public: true}
	}
	for w := range strings.FieldsSeq(l.private) {
		*entry(w) = keyword{modifier: true, private: true}
	}
	for w, before := range l.modifierBefore {
		*entry(w) = keyword{modifier: true, before: strings.Fields(before)}
	}
	for w, r := range l.attributes {
		entry(w).attribute = r
	}
	for w, r := range l.keywords {
		entry(w).declare = r
	}
	l.joiners = strings.Fields(l.joinWords)
	if l.nestedKeyword != "" {
		l.nested = nestedAfter(l.nestedKeyword, l.keywords[l.nestedKeyword])
	}
}
