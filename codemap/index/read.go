package index

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode/utf8"

	"smol/codemap/outline"
	"smol/internal/project"
	"smol/internal/secrets"
	"smol/internal/text"
)

// A Reason says why a listed file is left out of the map.
type Reason string

// The reasons to leave a file out.
const (
	Binary     Reason = "binary"
	Minified   Reason = "minified"
	Huge       Reason = "huge"
	Unreadable Reason = "unreadable"
	Secret     Reason = "secret"
	Link       Reason = "link"
	Special    Reason = "pipe or device"
	OddName    Reason = "unprintable name"
)

// Skipped counts the files left out, by reason.
type Skipped map[Reason]int

const (
	// maxSource leaves room for the largest files that people work on, such as TypeScript's 3 MB checker.
	maxSource = 8 << 20
	maxText   = 1 << 20
	// sniffLength is how far git looks for the zero byte that marks a binary file.
	sniffLength = 8000
)

// A reader reads files one after another, in one buffer.
type reader struct {
	root    string
	buf     []byte
	counter counter
}

// describe reads f. What old knows is kept if the content is the same.
func (r *reader) describe(f project.File, old *entry, wantTerms bool) *entry {
	e := &entry{Path: f.Path, Stamp: f.Stamp}
	if e.Skip = judgeName(f); e.Skip != "" {
		return e
	}
	raw, src, err := r.read(f.Path, f.Size)
	if err != nil {
		e.Skip = Unreadable
		return e
	}
	if e.Skip = judgeContent(f.Path, src); e.Skip != "" {
		return e
	}
	sum := sha256.Sum256(raw)
	e.Sum = hex.EncodeToString(sum[:])
	if old != nil && old.Sum == e.Sum && (old.terms != nil || !wantTerms) {
		*e = *old
		e.Stamp = f.Stamp
		return e
	}
	file := outline.Scan(f.Path, src)
	e.Role, e.Purpose, e.Main, e.Symbols = roleOf(f.Path, src), harmless(file.Purpose), mainSymbols(file.Symbols), len(file.Symbols)
	if wantTerms {
		e.terms = r.counter.count(f.Path, file, src)
	}
	return e
}

// read returns a file's bytes and its text, both good until the next read.
func (r *reader) read(p string, size int64) (raw, src []byte, err error) {
	// O_NONBLOCK: a pipe that took the file's place must not hang us. It also spares four system calls.
	file, err := os.OpenFile(r.root+string(filepath.Separator)+filepath.FromSlash(p), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = file.Close() }()
	r.buf = slices.Grow(r.buf[:0], int(size))
	n, err := io.ReadFull(file, r.buf[:size])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil // it shrank just now, and its new stamp brings the next call back here
	}
	raw, src = r.buf[:n], r.buf[:n]
	if n > 0 && raw[0] >= 0xEF { // only these can start a byte-order mark, and decoding copies
		src = []byte(text.Decode(raw))
	}
	return raw, withNewlines(src), err
}

// withNewlines gives line ends to text that has only carriage returns.
func withNewlines(data []byte) []byte {
	if bytes.IndexByte(data, '\n') >= 0 {
		return data
	}
	return bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
}

// symbols scans a mapped file afresh, which is cheaper than keeping every symbol of every file.
func (r *reader) symbols(e *entry) (symbols []outline.Symbol, src []byte) {
	_, src, err := r.read(e.Path, e.Size)
	if err != nil || judgeContent(e.Path, src) != "" {
		return nil, nil
	}
	return outline.Scan(e.Path, src).Symbols, src
}

func judgeName(f project.File) Reason {
	switch {
	case f.Type == fs.ModeSymlink:
		return Link
	case f.Type != 0:
		return Special
	case !utf8.ValidString(f.Path) || strings.ContainsAny(f.Path, "\n\t") || text.Printable(f.Path) != f.Path:
		return OddName // neither JSON nor a line of a page can hold it
	case holdsSecrets(f.Path):
		return Secret
	case f.Size > maxSource || f.Size > maxText && !isSource(f.Path):
		return Huge
	}
	return ""
}

func judgeContent(p string, src []byte) Reason {
	head := src[:min(len(src), sniffLength)]
	switch {
	case bytes.IndexByte(head, 0) >= 0:
		return Binary
	case !isSource(p) && bytes.Contains(head, []byte("PRIVATE KEY-----")), bytes.HasPrefix(head, []byte("PuTTY-User-Key-File")):
		return Secret
	case strings.Contains(base(p), ".min."), !isProse(p) && len(src) > 2000 && len(src) > 500*bytes.Count(src, []byte("\n")):
		return Minified
	}
	return ""
}

// harmless makes a line from a source file fit for a page or a reply.
func harmless(line string) string {
	return secrets.Redact(text.Printable(strings.ToValidUTF8(line, "\uFFFD")))
}

// maxMain is the most symbols that a page lists for one file.
const maxMain = 6

// mainSymbols names a file's main symbols, in the file's order: exported before
// private, and types before functions before the rest.
func mainSymbols(symbols []outline.Symbol) string {
	var best []int // indexes, best first
	for i, s := range symbols {
		rank := importance(s)
		if rank == 0 || s.Kind == outline.Field || len(best) == maxMain && rank <= importance(symbols[best[maxMain-1]]) ||
			slices.ContainsFunc(best, func(j int) bool { return symbols[j].Name == s.Name }) {
			continue
		}
		at := slices.IndexFunc(best, func(j int) bool { return importance(symbols[j]) < rank })
		if at < 0 {
			at = len(best)
		}
		best = slices.Insert(best, at, i)
		best = best[:min(len(best), maxMain)]
	}
	slices.Sort(best)
	names := make([]string, len(best))
	for i, j := range best {
		names[i] = text.Clip(harmless(symbols[j].Name), 40)
	}
	return strings.Join(names, ", ")
}

// importance is how much a symbol says about its file, from 0 to 9.
func importance(s outline.Symbol) int {
	if strings.HasPrefix(s.Name, "__") || s.Name == "constructor" || s.Name == s.Parent {
		return 0 // every class has these
	}
	rank := 0
	switch s.Kind {
	case outline.Class, outline.Struct, outline.Interface, outline.Enum, outline.Type:
		rank = 6
	case outline.Function, outline.Heading:
		rank = 5
	case outline.Method:
		rank = 4
	case outline.Constant, outline.Variable, outline.Macro, outline.Module:
		rank = 1
	}
	if s.Exported {
		rank += 3
	}
	return rank
}
