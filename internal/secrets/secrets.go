// Package secrets is the one set of rules for what counts as a credential.
//
// A secret is recognised by its shape (a provider's prefix, a private key
// block, a JWT) or by its place (a URL, an authorization header, the value of
// a name such as API_KEY), in plain and in JSON-escaped text. Placeholders,
// references to variables, hashes and ids are left alone. Time is linear in
// the text, and nothing is prepared until the first call.
package secrets

import (
	"fmt"
	"strings"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

// Version numbers the rules. It rises whenever they find more, so that text
// which was kept under older rules is redacted again.
const Version = 1

// Redact replaces each secret in text, and each of the known values, with
// Mark. The names, quotes and escapes around a secret stay, so JSON remains
// valid. Text without secrets is returned without being copied.
func Redact(text string, known ...string) string {
	text = Redactor(known).Mask(text)
	found := next(text, 0)
	if found.none() {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for ; !found.none(); found = next(text, done) {
		out.WriteString(text[done:found.start])
		out.WriteString(Mark)
		done = found.end
	}
	out.WriteString(text[done:])
	return out.String()
}

// Check reports why text must not be stored for a model to read later: it
// holds a secret, one of the known values, or characters that hide text from
// a person. The error names the kind and the line, never the secret.
func Check(text string, known ...string) error {
	found := next(text, 0)
	for _, value := range known {
		if at := strings.Index(text, value); at >= 0 && IsKey(value) {
			found = secret{"one of your API keys", at, at + len(value)}
		}
	}
	if !found.none() {
		return fmt.Errorf("line %d holds what looks like %s (say where the secret is kept, or use a placeholder such as <key>)",
			lineOf(text, found.start), found.kind)
	}
	if at, r := hidden(text); at >= 0 {
		return fmt.Errorf("line %d holds the invisible character %U, which can hide or reorder text (remove it)", lineOf(text, at), r)
	}
	return nil
}

func lineOf(text string, at int) int { return 1 + strings.Count(text[:at], "\n") }
