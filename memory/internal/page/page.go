// Package page reads the text files that people and models both edit, finds the
// entries in them, and changes one entry without touching the bytes of another.
package page

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"smol/internal/safefile"
	"smol/internal/text"
	"smol/internal/textfile"
)

// MaxBytes is the size of the largest page.
const MaxBytes = 4 << 20

// A Page is one file as it was read.
type Page struct {
	textfile.File
	Exists bool

	file safefile.File
}

// Read reads f. A file that does not exist is an empty page.
func Read(f safefile.File) (Page, error) {
	f.Limit = MaxBytes
	data, err := f.Read()
	return Page{File: textfile.Parse(data), Exists: data != nil, file: f}, err
}

// Bytes returns edited as the page's file would store it.
func (p Page) Bytes(edited string) ([]byte, error) {
	data, err := p.Encode(edited)
	if err != nil {
		return nil, fmt.Errorf("cannot change %s: %w", p.file.Path, err)
	}
	return data, nil
}

// Write replaces the page's text, keeping its encoding and byte-order mark.
func (p Page) Write(tx *safefile.Tx, edited string) error {
	data, err := p.Bytes(edited)
	if err != nil {
		return err
	}
	return tx.Write(p.file, data)
}

// Plain returns s for showing: with \n for line ends, and U+FFFD for bytes that
// are not UTF-8. It must not be written back.
func Plain(s string) string { return strings.ToValidUTF8(text.LF(s), "\ufffd") }

// Clean is Plain without space around the text or at the ends of its lines.
func Clean(s string) string {
	s = Plain(strings.TrimSpace(s))
	if !strings.Contains(s, "\n") {
		return s
	}
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRightFunc(line, unicode.IsSpace)
	}
	return strings.Join(lines, "\n")
}

// Fold evens out what does not change a meaning: case, spacing and the way that
// accents are encoded.
func Fold(s string) string {
	return norm.NFC.String(strings.ToLower(text.OneLine(s)))
}
