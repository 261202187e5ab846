package ingest

import (
	"strings"
	"unicode/utf8"

	"smol/internal/secrets"
	"smol/internal/text"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

// maxLine is the most characters of a title, or of a prompt that stands for one.
const maxLine = 200

// A cleaner makes what a transcript holds fit to store.
type cleaner struct {
	redactor secrets.Redactor // with all the keys that this transcript may hold
	own      secrets.Redactor // with only those that hold for every transcript
}

// message cleans a message's text and references.
func (c cleaner) message(m transcript.Message) transcript.Message {
	m.Text, m.Refs = c.text(m.Text), c.refs(m.Refs)
	return m
}

// text drops colour codes first, since they could hide a word or a secret.
func (c cleaner) text(s string) string {
	if strings.IndexByte(s, '\x1b') >= 0 {
		s = text.Printable(s)
	}
	if !utf8.ValidString(s) {
		s = strings.ToValidUTF8(s, "\ufffd")
	}
	return c.redactor.Redact(s)
}

// line cleans a title.
func (c cleaner) line(s string) string { return oneLine(c.text(s)) }

// name cleans an id or a folder. Rules are not applied to it: a session must keep its identity, however that looks.
func (c cleaner) name(s string) string {
	return strings.Clone(c.own.Mask(strings.ToValidUTF8(s, "\ufffd")))
}

func oneLine(s string) string {
	head, _ := text.Split(s, 4*maxLine)
	return strings.Clone(text.Clip(text.OneLine(text.Printable(head)), maxLine))
}

// refs cleans a message's references. What is past store.MaxRefBytes is left to the message's text.
func (c cleaner) refs(refs []transcript.Ref) (cleaned []transcript.Ref) {
	const overhead = 16 // bytes that a reference takes besides its text
	room := store.MaxRefBytes
	for _, ref := range refs {
		ref.Value, ref.Added = c.text(ref.Value), c.text(ref.Added)
		ref.Removed = c.text(ref.Removed)
		if len(ref.Value)+len(ref.Added)+len(ref.Removed) > room {
			ref.Added, ref.Removed = "", ""
		}
		size := overhead + len(ref.Value) + len(ref.Added) + len(ref.Removed)
		if size <= room {
			room -= size
			cleaned = append(cleaned, ref)
		}
	}
	return cleaned
}

// counts cleans the reasons of a tally, which may quote a transcript.
func (c cleaner) counts(byReason map[string]int) (cleaned map[string]int) {
	for reason, count := range byReason {
		if cleaned == nil {
			cleaned = map[string]int{}
		}
		cleaned[c.text(reason)] += count
	}
	return cleaned
}

// splitPoint cuts a long text after a line if it can, and else between words.
func splitPoint(rest string) int {
	const most = store.MaxMessageBytes
	if len(rest) <= most {
		return len(rest)
	}
	for _, breaks := range []string{"\n", " \t", `,;"'。，、.:/=-+`} {
		if at := strings.LastIndexAny(rest[most/2:most-utf8.UTFMax], breaks); at >= 0 {
			_, size := utf8.DecodeRuneInString(rest[most/2+at:])
			return most/2 + at + size
		}
	}
	return text.CharacterStart(rest, most)
}
