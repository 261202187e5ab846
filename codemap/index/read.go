package index

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"smol/codemap/outline"
	"smol/internal/project"
	"smol/internal/text"
	"smol/internal/textfile"
)

// A Reader reads the files of a listing one after another, in the same buffers.
type Reader struct {
	listing      *Listing
	raw, decoded []byte
	counter      counter
}

// NewReader returns a reader for one goroutine.
func (l *Listing) NewReader() *Reader { return &Reader{listing: l} }

// Text returns the text of a mapped file, which is good until the next read.
// It is nil if the file has since vanished, or become one that the map skips.
func (r *Reader) Text(file *File) []byte {
	_, src, err := r.read(file)
	if err != nil || skipByContent(file.Path, src) != "" {
		return nil
	}
	return src
}

// SkippedText returns the text of a file that is skipped for its size or its long lines. It is nil for binary data and keys.
func (r *Reader) SkippedText(file *File) ([]byte, error) {
	_, src, err := r.read(file)
	if reason := skipByContent(file.Path, src); reason == Binary || reason == Secret {
		src = nil
	}
	return src, err
}

// Symbols scans a mapped file afresh, which is cheaper than keeping every symbol of every file.
func (r *Reader) Symbols(file *File) (symbols []outline.Symbol, src []byte) {
	src = r.Text(file)
	return outline.Scan(file.Path, src, r.listing.Secrets...).Symbols, src
}

// describe reads a listed file. What old knows is kept if the content is the same.
func (r *Reader) describe(listed project.File, old *File, wantTerms bool) *File {
	file := &File{Path: listed.Path, Stamp: listed.Stamp, Skip: skipByName(listed)}
	if file.Skip != "" {
		return file
	}
	raw, src, err := r.read(file)
	if err != nil {
		file.Skip = Unreadable
		return file
	}
	file.Skip = skipByContent(file.Path, src)
	if file.Skip != "" {
		return file
	}
	sum := sha256.Sum256(raw)
	file.Sum = hex.EncodeToString(sum[:])
	if old != nil && old.Sum == file.Sum && !old.lacks(wantTerms, r.listing.Secrets) {
		*file = *old
		file.Stamp = listed.Stamp
		return file
	}

	scanned := outline.Names(file.Path, src, r.listing.Secrets...)
	file.Role = roleOf(file.Path, src)
	file.Purpose = r.listing.Sanitise(scanned.Purpose)
	file.Main = r.listing.mainSymbols(scanned.Symbols)
	file.Symbols = len(scanned.Symbols)
	if wantTerms {
		file.Terms = r.counter.count(file.Path, scanned, src)
	}
	return file
}

// read returns a file's bytes and its text, both good until the next read. It goes
// by the size in the listing, and so needs neither a stat nor a new buffer.
func (r *Reader) read(file *File) (raw, src []byte, err error) {
	opened, err := os.OpenFile(filepath.Join(r.listing.Root, file.Path), textfile.ReadOnly, 0)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = opened.Close() }()
	r.raw = slices.Grow(r.raw[:0], int(file.Size))
	n, err := io.ReadFull(opened, r.raw[:file.Size])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil // the file shrank just now, and its new stamp will have it read again
	}
	raw = r.raw[:n]
	r.decoded = textfile.AppendUTF8(r.decoded[:0], raw)
	return raw, outline.Text(file.Path, r.decoded), err
}

// Sanitise makes a line from a source file fit for a page or a reply.
func (l *Listing) Sanitise(line string) string {
	return l.Secrets.Redact(text.Printable(strings.ToValidUTF8(line, "\uFFFD")))
}
