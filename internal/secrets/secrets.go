// Package secrets is the one set of rules for what counts as a credential.
//
// A secret is recognised by its shape or by where it stands. Each way is a table:
//
//	shapes.go    a provider's prefix
//	meaning.go   a name such as DB_PASSWORD, in any of the forms of forms.go
//	commands.go  a program's flag or argument
//	calls.go     a function's argument
//	web.go       a URL, a header or a cookie
//	logins.go    user:password@host
//	formats.go   a credential file's own format, and private keys
//
// A place alone is not enough. The value must not be code (code.go) or a stand-in
// (standins.go), and the vaguer the place, the more random it must look (look.go).
//
// Each rule has a cue, a few bytes that must be there. One pass over the text finds all cues
// (index.go). The rules read plain and JSON-escaped text, with or without line numbers and
// the marks of a diff. Time is linear in the text.
package secrets

import (
	"fmt"
	"strings"

	"smol/internal/text"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

// Version numbers the rules. It rises whenever they find more, so that text
// which was kept under older rules is redacted again.
const Version = 3

// maxPasses bounds how often Redact reads a text that has secrets.
const maxPasses = 8

// Redact replaces each secret in text, and each of the known values, with Mark.
// The names, quotes and escapes around a secret stay, so JSON remains valid.
// Redacting the result changes nothing. Text without secrets is not copied.
func Redact(text string, known ...string) string {
	// Taking out one secret can bring another within a rule's reach.
	for range maxPasses {
		found := find(text, known)
		if len(found) == 0 {
			break
		}
		text = replace(text, found)
	}
	return text
}

// replace puts one Mark for each group of overlapping secrets, which are sorted by their start.
func replace(text string, found []secret) string {
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, s := range found {
		if s.start >= done {
			out.WriteString(text[done:s.start])
			out.WriteString(Mark)
		}
		done = max(done, s.end)
	}
	out.WriteString(text[done:])
	return out.String()
}

// Check reports why s must not be stored for a model to read later: it
// holds a secret, one of the known values, or characters that hide text from
// a person. The error names the kind and the line, never the secret.
func Check(s string, known ...string) error {
	if found := find(s, known); len(found) > 0 {
		return fmt.Errorf("line %d holds what looks like %s (say where the secret is kept, or use a placeholder such as <key>)",
			lineOf(s, found[0].start), found[0].kind)
	}
	if at, r := text.FindHidden(s); at >= 0 {
		return fmt.Errorf("line %d holds the invisible character %U, which can hide or reorder text (remove it)", lineOf(s, at), r)
	}
	return nil
}

func lineOf(text string, at int) int { return 1 + strings.Count(text[:at], "\n") }
