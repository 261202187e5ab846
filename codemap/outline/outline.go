// Package outline turns source text into symbols: the declarations that lie
// outside function bodies, the named functions inside them, or a document's headings.
// For those who look for uses, [Parse] also gives the tokens of the code.
//
// One scanner serves every language. It steps over comments, strings and whole
// function bodies, and learns the rest from the language's table. It accepts any
// bytes, ends in time linear in their number, and copies no initialiser, default
// value or string into a signature.
package outline

import (
	"bytes"
	"sync"
)

// A File is what one source file declares.
type File struct {
	Purpose string   // the first sentence of what the file says about itself, if anything
	Symbols []Symbol // in order of appearance
}

// A Symbol is a declaration outside any function body, a named function inside one, or a heading.
type Symbol struct {
	Name      string
	Kind      Kind
	Parent    string // the name of the enclosing type, namespace or heading; a method's receiver
	Signature string // one bounded line, without initialisers or the contents of strings
	Line      int    // of the name, from 1
	Start     int    // the first line of its doc comment, its annotations or else itself
	End       int    // the last line of its body or value
	Nested    bool   // it lies in a function's body or in a value
	Exported  bool   // meant for use outside its file, package or class
}

// A Kind says what a symbol is.
type Kind = string

// The kinds of symbol.
const (
	Function  Kind = "function"
	Method    Kind = "method"
	Class     Kind = "class"
	Struct    Kind = "struct"
	Interface Kind = "interface"
	Enum      Kind = "enum"
	Type      Kind = "type"
	Module    Kind = "module"
	Constant  Kind = "constant"
	Variable  Kind = "variable"
	Field     Kind = "field"
	Macro     Kind = "macro"
	Heading   Kind = "heading"
)

// Version changes whenever Scan gives other results for the same text, so that caches can tell.
const Version = 3

// Language names the language of the file at path, or is empty if Scan knows none.
func Language(path string) string {
	if lang := languageOf(path); lang != nil {
		return lang.name
	}
	return ""
}

// scanners keeps working memory between files, so that a scan allocates little but its result.
var scanners = sync.Pool{New: func() any { return new(scanner) }}

// Text turns the decoded content of the file at path into the text that Scan takes, in which a line feed ends each line.
// Of a notebook that is only its cells.
func Text(path string, src []byte) []byte {
	if bytes.IndexByte(src, '\n') < 0 {
		src = bytes.ReplaceAll(src, []byte("\r"), []byte("\n"))
	}
	if IsNotebook(path) {
		return notebookText(src)
	}
	return src
}

// Scan outlines src, the [Text] of the file at path. Purposes and headings are cleared of
// secrets and of the known keys. The result shares no memory with src. Scan may be called
// from several goroutines at once.
func Scan(path string, src []byte, knownKeys ...string) File { return scan(path, src, knownKeys, true) }

// Names is Scan for an index: it may leave out the lines and signatures, and so is quicker.
func Names(path string, src []byte, knownKeys ...string) File {
	return scan(path, src, knownKeys, false)
}

func scan(path string, src []byte, knownKeys []string, detailed bool) File {
	lang := languageOf(path)
	if lang == nil {
		return File{}
	}
	src = withPlainSpaces(src)
	if lang == markdownLanguage {
		return scanMarkdown(src, knownKeys)
	}
	s, _ := scanners.Get().(*scanner)
	s.read(lang, src)
	file := File{Purpose: plainLine(s.purpose(path), knownKeys), Symbols: s.symbols(detailed)}
	s.src = nil
	scanners.Put(s)
	return file
}

// withPlainSpaces replaces the no-break spaces that pasting leaves in code. It copies src only if it must.
func withPlainSpaces(src []byte) []byte {
	noBreakSpace := []byte("\u00A0")
	if !bytes.Contains(src, noBreakSpace) {
		return src
	}
	return bytes.ReplaceAll(src, noBreakSpace, []byte(" "))
}
