// Package page reads the text files that people and models both edit. It reads
// them however they were saved, and writes them back the same way, so that an
// edit changes only the bytes that it means to.
package page

import (
	"bytes"
	"fmt"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"smol/internal/safefile"
	"smol/internal/text"
)

// MaxBytes is the size of the largest page.
const MaxBytes = 4 << 20

// A Page is one file as it was read.
type Page struct {
	// Text has the file's own line ends, and its bytes even where they are not UTF-8.
	Text   string
	Exists bool

	file safefile.File
	data []byte
}

// Read reads f. A file that does not exist is an empty page.
func Read(f safefile.File) (Page, error) {
	f.Limit = MaxBytes
	data, err := f.Read()
	return Page{Text: text.Decode(data), Exists: data != nil, file: f, data: data}, err
}

// Write replaces the page's text, keeping its encoding and byte-order mark.
func (p Page) Write(tx *safefile.Tx, s string) error {
	if p.damaged() {
		return fmt.Errorf("%s is damaged UTF-16, so it was left alone. Save it as UTF-8", p.file.Path)
	}
	return tx.Write(p.file, p.Encode(s))
}

// damaged reports whether the text does not give the file's bytes back.
func (p Page) damaged() bool {
	return p.Text != string(p.data) && !bytes.Equal(p.Encode(p.Text), p.data)
}

// Encode returns s in the page's encoding.
func (p Page) Encode(s string) []byte {
	order := encodings.BigEndian
	switch {
	case bytes.HasPrefix(p.data, []byte("\ufeff")):
		return []byte("\ufeff" + s)
	case bytes.HasPrefix(p.data, []byte("\xff\xfe")):
		order = encodings.LittleEndian
	case !bytes.HasPrefix(p.data, []byte("\xfe\xff")):
		return []byte(s)
	}
	data, _ := encodings.UTF16(order, encodings.IgnoreBOM).NewEncoder().Bytes([]byte("\ufeff" + s)) // it replaces what it cannot encode
	return data
}

// Native gives s the line ends that the page uses.
func (p Page) Native(s string) string {
	s = text.LF(s)
	if strings.Contains(p.Text, "\r\n") {
		return strings.ReplaceAll(s, "\n", "\r\n")
	}
	return s
}

// A Line is one line of a text.
type Line struct {
	Text       string // without its line end
	Start, End int    // in bytes, with its line end
}

// Lines yields the lines of s, however they end.
func Lines(s string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		start := 0
		for line := range strings.Lines(s) {
			for line != "" {
				body, size := strings.TrimSuffix(line, "\n"), len(line)
				if i := strings.IndexByte(body, '\r'); i >= 0 {
					if i < len(body)-1 {
						size = i + 1
					}
					body = body[:i]
				}
				if !yield(Line{body, start, start + size}) {
					return
				}
				line, start = line[size:], start+size
			}
		}
	}
}

// Plain returns s with \n for line ends and as valid UTF-8. Any other byte is
// read as Windows-1252, which is what an editor that wrote it most likely used.
func Plain(s string) string {
	if s = text.LF(s); utf8.ValidString(s) {
		return s
	}
	var b strings.Builder
	for i, r := range s {
		if r == utf8.RuneError && !strings.HasPrefix(s[i:], string(r)) {
			r = charmap.Windows1252.DecodeByte(s[i])
		}
		b.WriteRune(r)
	}
	return b.String()
}

// Clean is Plain without space around the text or at the ends of its lines.
func Clean(s string) string {
	if s = Plain(strings.TrimSpace(s)); !strings.Contains(s, "\n") {
		return strings.TrimSpace(s)
	}
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRightFunc(line, unicode.IsSpace)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// Fold evens out what does not change a meaning: case, spacing and the way that
// accents are encoded.
func Fold(s string) string {
	return norm.NFC.String(strings.ToLower(text.OneLine(s)))
}
