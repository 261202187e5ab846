package pages

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"smol/codemap/index"
	"smol/internal/textfile"
)

const maxPage = 16 << 20

// A pageDir is what .smol holds. Opening it follows no link, so a page that
// check accepts can be read and written without leaving the project.
type pageDir struct {
	root    string
	pages   map[string][]byte // by their folder under .smol
	folders map[string]bool
	others  map[string]bool // links, and files that are not pages
}

func openPageDir(projectRoot string) (*pageDir, error) {
	d := &pageDir{
		root:    filepath.Join(projectRoot, index.Folder),
		pages:   map[string][]byte{},
		folders: map[string]bool{},
		others:  map[string]bool{},
	}
	info, err := os.Lstat(d.root)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return d, nil
	case err != nil:
		return nil, err
	case !info.IsDir():
		return nil, d.refuse(".")
	}
	return d, d.walk(".")
}

func (d *pageDir) walk(dir string) error {
	entries, err := os.ReadDir(d.path(dir))
	if err != nil {
		return err
	}
	d.folders[dir] = true
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch {
		case entry.IsDir():
			err = d.walk(name)
		case entry.Name() == pageName && entry.Type().IsRegular():
			d.pages[dir], err = d.read(dir)
		default:
			d.others[name] = true
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// read returns the page in dir. One that cannot be read is an error, never an empty page.
func (d *pageDir) read(dir string) ([]byte, error) {
	file, err := os.OpenFile(d.path(dir, pageName), textfile.ReadOnly, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return textfile.ReadAll(file, maxPage)
}

// check refuses a page whose place is taken by a link, or is reached through one.
func (d *pageDir) check(dir string) error {
	if page := path.Join(dir, pageName); d.others[page] || d.folders[page] {
		return d.refuse(page)
	}
	for ; len(d.others) > 0 && !d.folders[dir] && dir != "."; dir = path.Dir(dir) {
		// The file system is asked, since it may take Src for a link named src.
		if info, err := os.Lstat(d.path(dir)); err == nil && !info.IsDir() {
			return d.refuse(dir)
		}
	}
	return nil
}

func (d *pageDir) refuse(name string) error {
	return fmt.Errorf("%s is a link, or not the file or folder that the map needs there; nothing was written. "+
		"Remove it and try again", d.path(name))
}

func (d *pageDir) path(elem ...string) string {
	return filepath.Join(d.root, filepath.FromSlash(path.Join(elem...)))
}
