package outline

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"smol/internal/secrets"
)

const (
	maxProse    = 1000 // bytes of a paragraph that are looked at
	maxSentence = 200  // bytes of a purpose or heading, before the ellipsis
)

// purpose finds what the file says about itself: in a docstring, in a comment at
// its top, in one that begins "This file", or in that of the type it is named for.
func (s *scanner) purpose(path string) string {
	s.lastMacro = len(s.src)
	s.tok = token{}
	start := s.codeStart()
	s.seek(start)
	head := span{start, s.tok.start}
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
	attached := slices.ContainsFunc(s.found, func(f found) bool { return f.doc.end == head.end && f.kind != Module && f.kind != Macro })
	if text := s.firstComment(head, attached); text != "" {
		return text
	}
	if i := bytes.Index(s.src[head.end:max(head.end, declared)], []byte("\n// This file ")); i >= 0 {
		return s.firstComment(span{head.end + i, declared}, false)
	}
	stem := strings.NewReplacer("_", "", "-", "").Replace(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	for i := range s.found {
		f := &s.found[i]
		if f.name.end-f.name.start == len(stem) && f.kind != Field && f.kind != Method && s.lang != golang && strings.EqualFold(string(s.text(f.name)), stem) {
			return s.firstComment(f.doc, false)
		}
	}
	return ""
}

// firstComment returns the first sentence of prose among the comments that begin
// in. If attached, a declaration follows, and a comment that touches it is its own.
func (s *scanner) firstComment(in span, attached bool) string {
	for i := s.spaceEnd(in.start); i < in.end; {
		block := s.commentBlock(i, in.end)
		if block.empty() {
			break
		}
		i = s.spaceEnd(block.end)
		ownsDeclaration := attached && i >= in.end && bytes.Count(s.src[block.end:i], []byte{'\n'}) < 2 && s.at(block.start+2) != '!'
		if directive := s.at(block.start) == '#' && !s.lang.indented && s.lang != shell; directive || ownsDeclaration {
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

// prose returns the first sentence of a comment, unless that is a legal notice.
func (s *scanner) prose(comment []byte) string {
	paragraph := s.buf[:0]
	for line := range bytes.Lines(comment) {
		if bytes.HasPrefix(line, []byte("#!")) {
			continue
		}
		line = bytes.TrimRight(bytes.TrimLeft(line, " \t/*#!=-~"), " \t\r\n/*#=")
		for _, tag := range []string{"@fileoverview", "@file", `\file`, "@brief", `\brief`, "@description", "<summary>"} {
			line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte(tag)))
		}
		line, _, closed := bytes.Cut(line, []byte("</summary>"))
		if len(paragraph) > 0 && (len(line) == 0 || line[0] == '@' || bytes.HasPrefix(line, []byte("Copyright"))) {
			break
		}
		if !bytes.HasPrefix(paragraph, []byte("Package ")) && !bytes.HasPrefix(line, []byte("Package ")) && isLegal(line) {
			return ""
		}
		if isPragma(line) || len(paragraph) == 0 && bytes.IndexByte(line, ' ') < 0 && !bytes.HasSuffix(line, []byte(".")) && utf8.RuneCount(line) == len(line) {
			continue
		}
		paragraph = append(append(paragraph, line...), ' ')
		if closed || len(paragraph) > maxProse || sentenceEnd(paragraph) < len(paragraph) {
			break
		}
	}
	s.buf = paragraph
	return sentence(paragraph)
}

var legalWords = []string{
	"copyright", "(c) ", "©", "license", "licence", "rights reserved", "free software", "public domain", "permission is", "permission to",
	"redistribution", "warrant", "is part of", "subject to the terms", "source code is governed",
}

func isLegal(text []byte) bool {
	lower := strings.ToLower(string(text[:min(len(text), maxProse)]))
	return slices.ContainsFunc(legalWords, func(w string) bool { return strings.Contains(lower, w) })
}

var pragmas = []string{
	"go:", "+build", "nolint", "lint:", "line ", "@", "<", "eslint", "tslint:", "prettier-", "biome-", "jshint", "global ", "istanbul ",
	"frozen_string_literal:", "encoding:", "coding:", "coding=", "typed:", "rubocop:", "pylint:", "flake8:", "ruff:", "mypy:", "pyright:",
	"type:", "noqa", "fmt:", "shellcheck ", "vim:", "vi:", "swiftlint:", "swift-tools-version", "phpcs:", "ReSharper ", "clang-format ",
	"Created by ", "Author", "TODO", "FIXME",
}

// isPragma reports whether a line of a comment is meant for a tool, or is otherwise not about the code.
func isPragma(line []byte) bool {
	return bytes.Contains(line, []byte("*-")) ||
		slices.ContainsFunc(pragmas, func(p string) bool { return len(line) >= len(p) && string(line[:len(p)]) == p })
}

// sentenceEnd finds the end of the first sentence of text.
func sentenceEnd(text []byte) int {
	for i, b := range text {
		switch {
		case b == '.' && i+1 < len(text) && text[i+1] == ' ' && (i < 2 || text[i-2] != '.'): // not e.g.
			return i + 1
		case b == "。"[0] && bytes.HasPrefix(text[i:], []byte("。")):
			return i + len("。")
		}
	}
	return len(text)
}

func sentence(text []byte) string { return plainLine(text[:sentenceEnd(text)]) }

// plainLine makes text one bounded line, free of secrets.
func plainLine(text []byte) string {
	line := strings.Join(strings.FieldsFunc(strings.ToValidUTF8(string(text), "\uFFFD"), func(r rune) bool { return r <= ' ' }), " ")
	if line = secrets.Redact(line); len(line) > maxSentence {
		return strings.ToValidUTF8(line[:maxSentence], "") + ellipsis
	}
	return line
}
