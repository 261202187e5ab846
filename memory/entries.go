package memory

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"smol/internal/text"
	"smol/internal/textfile"
	"smol/memory/internal/page"
)

// Delimiter stands between two entries.
const Delimiter = "\n§\n"

// entryList is the format of a memory file.
var entryList = page.List{Split: split, Separator: Delimiter}

// entries is a memory file while it is being edited.
type entries struct {
	*page.Draft
	redact func(string) string
}

func (m Memory) parse(source textfile.File) entries { return entries{entryList.Edit(source), m.redact} }

func split(s string) []page.Part {
	var list []page.Part
	start := 0
	closeAt := func(end int) {
		raw := s[start:end]
		if clean := page.Clean(raw); clean != "" {
			start = end - len(strings.TrimLeftFunc(raw, unicode.IsSpace))
			list = append(list, page.Part{Text: clean, Start: start, End: start + len(strings.TrimSpace(raw))})
		}
	}
	for line := range text.Lines(s) {
		if isDelimiter(line) {
			closeAt(line.Start)
			start = line.End
		}
	}
	closeAt(len(s))
	return list
}

func isDelimiter(line text.Line) bool { return strings.TrimSpace(line.Text) == "§" }

// checkDelimiters refuses a file with a line of one byte that is not UTF-8. If that
// was meant for a delimiter, what looks like one entry is several.
func (e entries) checkDelimiters(path string) error {
	for line := range text.Lines(e.Text) {
		if sign := strings.TrimSpace(line.Text); len(sign) == 1 && !utf8.ValidString(sign) {
			return fmt.Errorf("%s is not UTF-8, so its entries cannot be told apart; nothing was changed. Save it as UTF-8", path)
		}
	}
	return nil
}

func (e entries) texts() []string {
	texts := make([]string, len(e.Parts))
	for i, part := range e.Parts {
		texts[i] = part.Text
	}
	return texts
}

// shown returns the texts without their secrets.
func (e entries) shown() []string {
	texts := e.texts()
	for i := range texts {
		texts[i] = e.redact(texts[i])
	}
	return texts
}

func (e entries) index(s string) int {
	s = norm.NFC.String(s)
	return slices.IndexFunc(e.Parts, func(part page.Part) bool { return norm.NFC.String(part.Text) == s })
}
