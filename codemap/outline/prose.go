package outline

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"smol/internal/has"
	"smol/internal/secrets"
)

const (
	maxProse    = 1000 // bytes of a paragraph that are looked at
	maxSentence = 200  // bytes of a purpose or heading, before the ellipsis
)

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
		if len(paragraph) == 0 && slices.ContainsFunc(asides, startOf(line)) {
			return ""
		}
		if isPragma(line) || len(paragraph) == 0 && isLoneWord(line) {
			continue
		}
		paragraph = append(append(paragraph, line...), ' ')
		if closed || len(paragraph) > maxProse || sentenceEnd(paragraph) < len(paragraph) {
			break
		}
	}
	s.buf = paragraph
	return firstSentence(paragraph)
}

// isLoneWord reports whether a line is one word and no sentence, as a file's name at its top is.
func isLoneWord(line []byte) bool {
	ascii := utf8.RuneCount(line) == len(line) // other scripts may do without spaces
	return ascii && bytes.IndexByte(line, ' ') < 0 && !bytes.HasSuffix(line, []byte("."))
}

var legalWords = []string{
	"copyright", "(c) ", "©", "license", "licence", "rights reserved", "free software", "public domain", "permission is", "permission to",
	"redistribution", "warrant", "is part of", "subject to the terms", "source code is governed", "code generated", "do not edit",
}

func isLegal(text []byte) bool {
	lower := strings.ToLower(string(text[:min(len(text), maxProse)]))
	return has.AnyPart(lower, legalWords...)
}

var pragmas = []string{
	"go:", "+build", "nolint", "lint:", "line ", "@", "<", "eslint", "tslint:", "prettier-", "biome-", "jshint", "global ", "istanbul ",
	"frozen_string_literal:", "encoding:", "coding:", "coding=", "typed:", "rubocop:", "pylint:", "flake8:", "ruff:", "mypy:", "pyright:",
	"type:", "noqa", "fmt:", "shellcheck ", "vim:", "vi:", "swiftlint:", "swift-tools-version", "phpcs:", "ReSharper ", "clang-format ",
	"Created by ", "Author",
}

// isPragma reports whether a line of a comment is meant for a tool, or is otherwise not about the code.
func isPragma(line []byte) bool {
	return bytes.Contains(line, []byte("*-")) || slices.ContainsFunc(pragmas, startOf(line))
}

// asides begin comments that speak of something other than the file's purpose.
var asides = []string{"TODO", "FIXME", "NOTE", "XXX"}

func startOf(line []byte) func(prefix string) bool {
	return func(prefix string) bool { return len(line) >= len(prefix) && string(line[:len(prefix)]) == prefix }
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

// markup matches the links of Javadoc, XML documentation and Markdown, and bold type.
// The text is in the one group that takes part.
var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{@\w+ ([^}]*)\}|<\w+ \w+="([^"]*)" ?/>|<c>([^<]*)</c>|\[([^\]]*)\]\([^)]*\)|\B\*\*(\w(?:[^*]*[^* ])?)\*\*\B`)
})

func firstSentence(text []byte) string { return string(text[:sentenceEnd(text)]) }

// plainLine makes text one bounded line, free of secrets.
func plainLine(text string, knownKeys []string) string {
	if len(text) <= 2*maxProse && strings.ContainsAny(text, "{<[*") {
		text = markup().ReplaceAllString(text, "$1$2$3$4$5")
	}
	words := strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), func(r rune) bool { return r <= ' ' })
	line := secrets.Redact(strings.Join(words, " "), knownKeys...)
	if len(line) > maxSentence {
		return strings.ToValidUTF8(line[:maxSentence], "") + ellipsis
	}
	return line
}
