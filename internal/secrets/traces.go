package secrets

import (
	"slices"
	"strings"

	"smol/internal/has"
)

const (
	// traceLength is how many bytes on each side of a Mark tell its place.
	traceLength = 12
	// longestKey bounds the values that are recovered. Longer ones have a shape.
	longestKey = 512
	// maxAlike bounds the traces that start alike, as the lines of a log do. It keeps the time linear.
	maxAlike = 256
	// firstExactVersion is the first Version of the rules that left code alone.
	firstExactVersion = 2
)

// edge stands before and after a text, so that a Mark at either end has a trace too.
var edge = strings.Repeat("\x00", traceLength)

// Traces are the places of the Marks in some redacted texts. Given the same texts in clear, they tell
// which values were taken out. So a key that is no longer known stays hidden, and is never stored.
// The zero value has none.
type Traces struct {
	byLeadIn map[string][]trace
	texts    []string
}

type trace struct {
	after      string
	olderRules bool
}

// Add notes the Marks of a text that was redacted under some Version of the rules.
// A text without any still counts: what it has in clear is never recovered.
func (t *Traces) Add(redacted string, version int) {
	if t.byLeadIn == nil {
		t.byLeadIn = map[string][]trace{}
	}
	t.texts = append(t.texts, redacted)
	if !strings.Contains(redacted, Mark) {
		return
	}
	padded := edge + redacted + edge
	pieces := strings.Split(padded, Mark)
	at := len(pieces[0])
	for _, piece := range pieces[1:] {
		leadIn := padded[at-traceLength : at]
		found := trace{piece[:min(len(piece), traceLength)], version < firstExactVersion}
		if alike := t.byLeadIn[leadIn]; len(alike) < maxAlike && !slices.Contains(alike, found) {
			t.byLeadIn[leadIn] = append(alike, found)
		}
		at += len(Mark) + len(piece)
	}
}

// Recover returns the keys that text has in the places of Marks. A key just behind
// another is found only once that one is masked.
func (t *Traces) Recover(text string) (keys []string) {
	padded := edge + text + edge
	for at := traceLength; at < traceLength+len(text); at++ {
		leadIn := padded[at-traceLength : at]
		for _, place := range t.byLeadIn[leadIn] {
			value, found := place.value(leadIn, padded[at:])
			// What the texts have in clear was not taken out of them: its place only looks the same.
			if found && !slices.ContainsFunc(t.texts, func(old string) bool { return strings.Contains(old, value) }) {
				keys = append(keys, value)
			}
		}
	}
	return keys
}

// value returns the key with which rest starts, if the trace goes on behind it.
func (place trace) value(leadIn, rest string) (value string, found bool) {
	if strings.HasPrefix(rest, Mark) {
		return "", false
	}
	value, _, found = strings.Cut(rest[:min(len(rest), longestKey)], place.after)
	if !found || strings.ContainsAny(value, "\n\x00") || strings.Contains(value, Mark) || !IsKey(value) {
		return "", false
	}
	// Older rules also took out code, labels and the names of folders, which may now come back.
	sign := strings.TrimRight(leadIn, " \"'`\\")
	wasGuessed := place.olderRules && has.AnySuffix(sign, "=", ":", "=>", "/") && (lookOf(value) < random || isExpression(value))
	return value, !wasGuessed
}
