package pages

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"smol/internal/safefile"
	"smol/internal/secrets"
	"smol/internal/text"
)

const (
	folderName = ".smol"
	pageName   = "codemap.md"
	stateName  = "codemap.json"
	maxPage    = 16 << 20
)

// taken is the names at the top of .smol that are not source folders.
var taken = set("plans wiki smol.json " + stateName + " " + scopeName)

// clashes reports whether a folder's name needs an underscore in front in .smol. Names that
// already have some get one more, so that no two folders share a page.
func clashes(name string, depth int) bool {
	name = strings.ToLower(strings.TrimLeft(name, "_"))
	return name == pageName || depth == 0 && taken[name]
}

// pageFolder returns the folder under .smol that holds the page of the source folder dir.
func pageFolder(dir string) string {
	names := strings.Split(dir, "/")
	for depth, name := range names {
		if clashes(name, depth) {
			names[depth] = "_" + name
		}
	}
	return strings.Join(names, "/")
}

// sourceFolder undoes pageFolder. It leaves a name without the underscore, as opencode-smol wrote it, alone.
func sourceFolder(dir string) string {
	names := strings.Split(dir, "/")
	for depth, name := range names {
		if clashes(name, depth) {
			names[depth] = strings.TrimPrefix(name, "_")
		}
	}
	return strings.Join(names, "/")
}

// PagePath returns the page of a source folder, from the project's root.
func PagePath(dir string) string { return path.Join(folderName, pageFolder(dir), pageName) }

// Head returns at most limit characters from the start of the root page, in whole lines
// and without comments or empty headings. It reads one file, and is empty if there is no map.
func Head(root string, limit int) string {
	file := safefile.In(root, folderName, pageName)
	file.Limit = maxPage
	data, _ := file.Read()
	var head strings.Builder
	heading := ""
	for line := range strings.Lines(text.Decode(data)) {
		switch line = strings.TrimSpace(line); {
		case line == "", strings.HasPrefix(line, "<!--") && strings.HasSuffix(line, "-->"):
		case strings.HasPrefix(line, "## "):
			heading = line + "\n"
		default:
			line = heading + text.Printable(secrets.Redact(line)) + "\n"
			if text.Len(line) > limit {
				if limit >= 200 { // a long paragraph is better cut than lost
					head.WriteString(text.Clip(line, limit))
				}
				return head.String()
			}
			head.WriteString(line)
			heading, limit = "", limit-text.Len(line)
		}
	}
	return head.String()
}

// A shelf is what .smol holds. Finding it follows no link, so a path that it
// does not call blocked can be read and written without leaving the project.
type shelf struct {
	dir     string
	pages   map[string][]byte // by their folder under .smol
	folders map[string]bool
	others  map[string]bool // links, and files that are not pages
}

func openShelf(root string) (*shelf, error) {
	s := &shelf{dir: filepath.Join(root, folderName), pages: map[string][]byte{}, folders: map[string]bool{}, others: map[string]bool{}}
	switch info, err := os.Lstat(s.dir); {
	case errors.Is(err, fs.ErrNotExist):
		return s, nil
	case err != nil:
		return nil, err
	case !info.IsDir():
		return nil, s.refuse(".")
	}
	return s, s.walk(".")
}

func (s *shelf) walk(dir string) error {
	entries, err := os.ReadDir(s.path(dir))
	if err != nil {
		return err
	}
	s.folders[dir] = true
	for _, e := range entries {
		switch p := path.Join(dir, e.Name()); {
		case e.IsDir():
			err = s.walk(p)
		case e.Name() == pageName && e.Type().IsRegular():
			s.pages[dir], err = s.read(dir)
		default:
			s.others[p] = true
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// read returns the page in dir. One that cannot be read is an error, never an empty page.
func (s *shelf) read(dir string) ([]byte, error) {
	file, err := os.OpenFile(s.path(dir, pageName), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data := bytes.NewBuffer(make([]byte, 0, 2048)) // most pages then take one read
	if _, err = data.ReadFrom(io.LimitReader(file, maxPage+1)); data.Len() > maxPage {
		return nil, fmt.Errorf("%s is over the limit of %d MiB; shorten it", file.Name(), maxPage>>20)
	}
	return data.Bytes(), err
}

// check refuses a page whose place is taken by a link, or is reached through one.
func (s *shelf) check(dir string) error {
	if p := path.Join(dir, pageName); s.others[p] || s.folders[p] {
		return s.refuse(p)
	}
	for ; len(s.others) > 0 && !s.folders[dir] && dir != "."; dir = path.Dir(dir) {
		// The file system is asked, since it may take Src for a link named src.
		if info, err := os.Lstat(s.path(dir)); err == nil && !info.IsDir() {
			return s.refuse(dir)
		}
	}
	return nil
}

// prune removes dir and the folders above it, as far as they are empty.
func (s *shelf) prune(dir string) {
	for dir != "." && os.Remove(s.path(dir)) == nil {
		dir = path.Dir(dir)
	}
}

func (s *shelf) refuse(p string) error {
	return fmt.Errorf("%s is a link, or not the file or folder that the map needs there; nothing was written. Remove it and try again", s.path(p))
}

func (s *shelf) path(elem ...string) string {
	return filepath.Join(s.dir, filepath.FromSlash(path.Join(elem...)))
}
