package index

import (
	"bytes"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"smol/codemap/outline"
	"smol/internal/filekind"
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
	// maxNotebook bounds the memory for reading one. Its outputs are dropped, and its cells count as source.
	maxNotebook = 512 << 20
	// sniffLength is how far git looks for the zero byte that marks a binary file.
	sniffLength = 8000
	// A file of more than minMinified bytes is minified if its lines average more than minifiedLine.
	minMinified  = 2000
	minifiedLine = 500
)

// skipByName returns the reason to leave a file unopened, if there is one.
func skipByName(file project.File) Reason {
	switch {
	case file.Type == fs.ModeSymlink:
		return Link
	case file.Type != 0:
		return Special
	case !utf8.ValidString(file.Path) || strings.ContainsAny(file.Path, "\n\t") || text.Printable(file.Path) != file.Path:
		return OddName // neither JSON nor a line of a page can hold such a name
	case holdsSecrets(file.Path):
		return Secret
	case file.Size > sizeLimit(file.Path):
		return Huge
	}
	return ""
}

func sizeLimit(file string) int64 {
	switch {
	case outline.IsNotebook(file):
		return maxNotebook
	case IsSource(file):
		return maxSource
	}
	return maxText
}

// holdsSecrets judges by name alone. Source is never taken for a secret unless it is in a dot file or folder.
func holdsSecrets(file string) bool {
	dotted := file[0] == '.' || strings.Contains(file, "/.")
	return (dotted || !IsSource(file)) && secrets.IsFile(file)
}

// skipByContent returns the reason to leave out a file that has been read, if there is one.
func skipByContent(file string, src []byte) Reason {
	head := src[:min(len(src), sniffLength)]
	switch {
	case bytes.IndexByte(head, 0) >= 0:
		return Binary
	case !IsSource(file) && bytes.Contains(head, []byte("PRIVATE KEY-----")):
		return Secret
	case bytes.HasPrefix(head, []byte("PuTTY-User-Key-File")):
		return Secret
	case strings.Contains(path.Base(file), ".min."):
		return Minified
	case len(src) > maxSource:
		return Huge
	case !filekind.IsProse(file) && !outline.IsNotebook(file) && len(src) > max(minMinified, minifiedLine*bytes.Count(src, []byte("\n"))):
		return Minified
	}
	return ""
}
