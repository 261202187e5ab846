// Package textfile is the one way to read a text file and to write it back as it was.
//
// It guesses no encoding. A byte-order mark selects UTF-8 or UTF-16; without
// one the bytes are the text, also where they are not UTF-8. So an edit changes
// only the bytes that it means to.
package textfile

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ToUTF8 returns a copy of data without its byte-order mark, converted from UTF-16 if the mark says so.
func ToUTF8(data []byte) []byte { return AppendUTF8(make([]byte, 0, len(data)), data) }

// AppendUTF8 is [ToUTF8] for a caller that reads many files into one buffer.
func AppendUTF8(buffer, data []byte) []byte {
	decoded, _, _ := transform.Append(unicode.BOMOverride(transform.Nop), buffer, data) // neither decoder can fail
	return decoded
}

// NewReader is [ToUTF8] for a stream.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Decode is [ToUTF8] with a string for its result.
func Decode(data []byte) string { return string(ToUTF8(data)) }

// A File is a text that is to be edited and saved again. The zero File is a new, empty one.
type File struct {
	// Text has no byte-order mark, and keeps each line's own line end.
	Text string

	original []byte
}

// Parse decodes the bytes of a file.
func Parse(data []byte) File { return File{Text: Decode(data), original: data} }

// Newline returns the line end that most of the file's lines have: "\n", "\r\n" or "\r".
func (f File) Newline() string {
	crlf := strings.Count(f.Text, "\r\n")
	lf := strings.Count(f.Text, "\n") - crlf
	switch {
	case crlf > lf:
		return "\r\n"
	case lf == 0 && strings.Contains(f.Text, "\r"):
		return "\r"
	}
	return "\n"
}

// Native gives the file's usual line ends to s, a piece that is to be put into Text.
func (f File) Native(s string) string {
	if !strings.Contains(s, "\n") {
		return s
	}
	newline := f.Newline()
	return strings.NewReplacer("\r\n", newline, "\n", newline).Replace(s)
}

// Encode returns the bytes to save for edited, with the file's encoding and
// byte-order mark. It refuses an edit that would damage the rest of the file.
// The error's subject is "it", for the caller to put the file's name before.
func (f File) Encode(edited string) ([]byte, error) {
	if !bytes.Equal(f.encode(f.Text), f.original) {
		return nil, errors.New("it is damaged UTF-16, so it was left alone. Save it as UTF-8")
	}
	if mixesEncodings(edited) && !mixesEncodings(f.Text) {
		return nil, errors.New("it is not UTF-8, and the new text would mix two encodings in it, so it was left alone. Save it as UTF-8")
	}
	return f.encode(edited), nil
}

// encodings gives the encoding that each byte-order mark stands for.
var encodings = map[string]encoding.Encoding{
	"\xef\xbb\xbf": encoding.Nop,
	"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

// encode never returns nil, which callers use for a file that does not exist.
func (f File) encode(s string) []byte {
	for mark, marked := range encodings {
		if bytes.HasPrefix(f.original, []byte(mark)) {
			data, _ := marked.NewEncoder().Bytes([]byte("\ufeff" + s)) // an encoder replaces what it cannot encode
			return data
		}
	}
	return append([]byte{}, s...)
}

// mixesEncodings reports whether s has both bytes that are not UTF-8 and UTF-8 beyond ASCII.
func mixesEncodings(s string) bool {
	if utf8.ValidString(s) {
		return false
	}
	valid := strings.ToValidUTF8(s, " ")
	return utf8.RuneCountInString(valid) < len(valid)
}
