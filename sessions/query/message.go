package query

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"smol/internal/words"
)

// traceTerms is how many words count from the lines around an error message. The frames of a stack
// trace are much alike for every error, and would outweigh the message.
const traceTerms = 6

var (
	// errorStart finds "TypeError: ", "error[E0308]: " and "failed to fetch: ", the JavaScript errors that
	// people paste without their label, or else a complaint after a colon.
	errorStart = pattern(`\b(?:\w*error|\w*exception|fatal|panic|warning|fail|failed|traceback)` +
		`(?: ?\[\w+\]| [a-z]*\d+| to [^:\n]{1,40})?:\s|\berr! ` +
		`|\S+ is not (?:a function|defined|iterable)\b|\bcannot (?:read propert|find (?:module|name))` +
		`|\S+ +\S+: .*\b(?:refused|denied|not found|no such|timed out|exceeded|unexpected|invalid|cannot|undefined)\b`)
	// errorEnd finds where a person's own words begin after a message.
	errorEnd = pattern(`\n|(?:^|,? )(?:when|while|after|what|why|how) `)
	// introduction finds the words with which a person announces a message.
	introduction = pattern(`^[^:\n]*\b(?:the|this|that|an|a|following|same) (?:error|exception|warning):\s+`)
)

// ErrorIn returns the error message in what a person typed, without their own words around it, or "".
func ErrorIn(typed string) string {
	start := errorStart().FindStringIndex(typed)
	if start == nil {
		return ""
	}
	label, rest := typed[start[0]:start[1]], typed[start[1]:]
	body := untilOwnWords(rest)
	if body == "" && strings.HasSuffix(label, ": ") { // as in "build failed: why?"
		return ""
	}
	return label + body
}

// messageIn is ErrorIn without a label that is the asker's own, as in "how did we fix this error: …".
func messageIn(typed string) string {
	rest := typed[len(introduction().FindString(typed)):]
	if rest == typed {
		return ErrorIn(typed)
	}
	return cmp.Or(ErrorIn(rest), untilOwnWords(rest))
}

func untilOwnWords(text string) string {
	if end := errorEnd().FindStringIndex(text); end != nil {
		return text[:end[0]]
	}
	return text
}

// splitTrace returns the line of a query that has an error message, and the other lines: first those
// after it, and then those before it from the nearest on.
func splitTrace(typed, message string) (line, others string) {
	at := strings.Index(typed, message)
	if message == "" || !strings.Contains(typed, "\n") {
		return typed, ""
	}
	start := strings.LastIndexByte(typed[:at], '\n') + 1
	end := at + len(message)
	rest, after, _ := strings.Cut(typed[end:], "\n")
	before := strings.Split(typed[:start], "\n")
	slices.Reverse(before)
	return typed[start : end+len(rest)], strings.TrimSpace(after + strings.Join(before, "\n"))
}

// addTrace adds the first few new words of the lines around an error message, as minor terms.
func (e *Expression) addTrace(lines string) {
	room := traceTerms
	for _, t := range read(tokenize(lines), e.Intent.isFraming).Terms {
		isKnown := slices.ContainsFunc(e.Terms, func(known Term) bool { return known.Stem == t.Stem })
		if isKnown || t.Minor || t.IsNumber() || room == 0 || len(e.Terms) == MaxTerms {
			continue
		}
		t.Minor, t.Name = true, false
		t.Group = 1 << len(e.Terms)
		e.Terms = append(e.Terms, t)
		room--
	}
}

// ErrorTerms returns, in their order, the words of the query's error message that would be the same each
// time it came up: those that are no part of a number, an id or a folder's path.
//
// The first few, as many as certain says, are surely the program's. Those after them are plain
// words, and may be keywords that the asker added.
func (e *Expression) ErrorTerms() (terms []int, certain int) {
	afterColon := false
	for field := range strings.FieldsSeq(e.Intent.errorText) {
		if isPath(field) {
			continue
		}
		for _, m := range e.Mentions(field) {
			t := e.Terms[m.Term]
			if !t.Minor && !t.Hash && !t.IsNumber() && !slices.Contains(terms, m.Term) {
				terms = append(terms, m.Term)
			}
		}
		if afterColon || !(token{text: field}).isWord() {
			certain = len(terms)
		}
		afterColon = strings.HasSuffix(field, ":")
	}
	return terms, certain
}

// EndsMessage reports whether the first line of a text has only numbers, paths and stop words,
// so that an error message before it has no more words.
func EndsMessage(rest string) bool {
	line, _, _ := strings.Cut(rest, "\n")
	for field := range strings.FieldsSeq(line) {
		if !isPath(field) && !words.IsStop([]byte(field)) && strings.ContainsFunc(field, unicode.IsLetter) {
			return false
		}
	}
	return true
}

func isPath(field string) bool { return strings.ContainsAny(field, `/\`) }
