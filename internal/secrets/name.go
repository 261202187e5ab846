package secrets

import (
	"slices"
	"strings"
)

// longestName bounds how far a name is followed from its cue, in each direction.
const longestName = 64

// A name is an identifier that has a secret word in it.
type name struct {
	text   string
	start  cursor
	end    cursor
	closed cursor // after its closing quote or bracket
}

func (s *scan) name(start, end int) name {
	return name{text: s.text[start:end], start: s.cursor(start), end: s.cursor(end), closed: closed(s.cursor(end))}
}

// closed returns the place after the quote or bracket that closes a name, or after its number, as in "Key 1:".
func closed(c cursor) cursor {
	if numbered := c; numbered.take(" ") && numbered.skip(digit) != "" && numbered.sees(": ") {
		return numbered
	}
	c.quote()
	c.take("]", "**")
	return c
}

func (n name) isFlag() bool { return n.text[0] == '-' }

func (n name) isCapitals() bool { return !lower.any(n.text) }

var namespaceChar = only(alnumChars + "_-.:#")

// follows reports whether one of the texts stands before the name, or before its opening quote and namespace.
func (n name) follows(texts ...string) bool {
	before := n.start.back()
	if inner := before[:len(before)-namespaceChar.suffix(before)]; inner != "" && quoteChar[inner[len(inner)-1]] {
		before = strings.TrimRight(inner, "\"'`\\")
	}
	for _, text := range texts {
		if strings.HasSuffix(before, text) {
			return true
		}
	}
	return false
}

// owner returns the word before the name, as in "API key" and jwt.secret, in small letters.
func (n name) owner() string {
	c := n.start
	if c.at == 0 || c.text[c.at-1] != ' ' && c.text[c.at-1] != '.' {
		return ""
	}
	c.at--
	return strings.ToLower(c.wordBefore(letter))
}

// splitName returns the words and numbers of an identifier, in small letters.
func splitName(name string) []string {
	lowered := strings.ToLower(name)
	if len(lowered) != len(name) {
		return []string{lowered}
	}
	words := make([]string, 0, 8)
	for at := 0; at < len(name); {
		n := wordLength(name[at:])
		if n > 0 {
			words = append(words, lowered[at:at+n])
		}
		at += max(n, 1)
	}
	return words
}

// wordLength measures the first word of an identifier: API in APIKey, api in apiKey, 2 in 2fa.
func wordLength(s string) int {
	capitals := upper.prefix(s)
	small := lower.prefix(s[capitals:])
	if capitals > 1 && small > 0 {
		return capitals - 1
	}
	return max(capitals+small, digit.prefix(s))
}

// splitCompounds parts words that are written together, such as pgpassword and apikey, but not monkey or bypass.
func splitCompounds(words []string) []string {
	for i, w := range words {
		for _, ending := range []string{"password", "passwd", "secret", "token", "key", "pass", "pwd", "pw", "auth"} {
			stem, ok := strings.CutSuffix(w, ending)
			if ok && stem != "" && (len(ending) > 4 || keyOwners[stem] || accounts[stem]) {
				return slices.Concat(words[:i], []string{stem, ending}, words[i+1:])
			}
		}
	}
	return words
}
