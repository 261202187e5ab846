package outline

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
)

// purpose finds what the file says about itself: in a docstring, in a comment at
// its top, in one that begins "This file", or in that of the type it is named for.
func (s *scanner) purpose(path string) string {
	s.lastMacro = len(s.src)
	s.tok = token{}
	start := s.codeStart()
	s.seek(start)
	head := span{start, s.tok.start}
	if s.lang == elixir {
		return s.prose(elixirModuleDoc(s.src))
	}
	if s.lang == python {
		if s.among(s.tok.span, "r", "u") {
			s.next()
		}
		if s.tok.kind == literal {
			if text := s.prose(bytes.Trim(s.text(s.tok.span), `"'`)); text != "" {
				return text
			}
		}
	}
	declared := len(s.src) // where the first declaration starts
	if len(s.found) > 0 {
		declared = s.found[0].signature.start
	}
	// A comment before a namespace is about the file, but one before a Rust module is about that module.
	attached := slices.ContainsFunc(s.found, func(f rawSymbol) bool {
		return f.doc.end == head.end && f.kind != Macro && (f.kind != Module || s.lang == rust)
	})
	if text := s.firstComment(head, attached); text != "" {
		return text
	}
	if i := bytes.Index(s.src[head.end:max(head.end, declared)], []byte("\n// This file ")); i >= 0 {
		return s.firstComment(span{head.end + i, declared}, false)
	}
	if s.lang == golang { // Go's files are seldom named for one declaration
		return ""
	}
	return s.namesakeComment(path)
}

var withoutJoiners = strings.NewReplacer("_", "", "-", "")

// namesakeComment returns the first sentence on the declaration that the file is named for.
func (s *scanner) namesakeComment(path string) string {
	stem := withoutJoiners.Replace(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	for i := range s.found {
		f := &s.found[i]
		member := f.kind == Field || f.kind == Method
		if !member && !f.nested && f.kind != Macro && bytes.EqualFold(s.text(f.name), []byte(stem)) {
			return s.firstComment(f.doc, false)
		}
	}
	return ""
}

// firstComment returns the first sentence of prose among the comments that begin within the
// span. If attached, a declaration follows the span, and a comment that touches it is passed over.
func (s *scanner) firstComment(in span, attached bool) string {
	for i := s.spaceEnd(in.start); i < in.end; {
		block := s.commentBlock(i, in.end)
		if block.empty() {
			break
		}
		i = s.spaceEnd(block.end)
		touches := i >= in.end && bytes.Count(s.src[block.end:i], []byte{'\n'}) < 2
		innerDoc := s.at(block.start+2) == '!' // Rust's //! and /*! are always about the file
		directive := s.at(block.start) == '#' && !s.lang.indented && s.lang != shell && s.lang != terraform
		if directive || attached && touches && !innerDoc {
			continue
		}
		if text := s.prose(s.text(block)); text != "" {
			return text
		}
	}
	return ""
}

// commentBlock is the comment at i, with any line comments of its kind on the lines that follow.
func (s *scanner) commentBlock(i, limit int) span {
	block := span{i, i}
	for i < limit && s.at(i) == s.at(block.start) {
		end, comment := s.formEnd(i)
		if !comment {
			break
		}
		block.end = end
		if s.has(i, "/*") || s.at(end) != '\n' {
			break
		}
		_, i = indentation(s.src, end+1)
	}
	return block
}
