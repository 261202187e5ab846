package skills

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"smol/internal/pathname"
	"smol/internal/safefile"
	"smol/internal/secrets"
	"smol/internal/text"
	"smol/memory/internal/page"
)

// MaxFile is the most bytes in a supporting file.
const MaxFile = 1 << 20

// maxFiles bounds a listing, since a person's skill may hold a node_modules.
const maxFiles = 100

// isMain reports whether a file_path means the skill's own SKILL.md, also on a
// system that ignores case and final dots.
func isMain(file string) bool {
	return file == "" || strings.EqualFold(strings.TrimRight(path.Clean(pathname.Slashed(file)), ". "), mainFile)
}

// file returns a supporting file, which no link leads out of the skill.
func (sk Skill) file(file string) (safefile.File, error) {
	local := filepath.FromSlash(path.Clean(pathname.Slashed(file)))
	if !filepath.IsLocal(local) || local == "." || strings.HasPrefix(file, "~/") || strings.ContainsAny(file, ":\n\r\x00") {
		return safefile.File{}, fmt.Errorf("file_path %q is not inside the skill; nothing was done. "+
			"Give a relative path such as scripts/run.sh", text.Clip(file, 200))
	}
	return safefile.In(sk.dir.Path, local), nil
}

// writableFile is file without the names that a host would load unchecked: a
// nested SKILL.md is a skill of its own, and a hidden folder can make a plugin.
func (sk Skill) writableFile(file string) (safefile.File, error) {
	f, err := sk.file(file)
	if err != nil {
		return f, err
	}
	folder, name := path.Split(path.Clean(pathname.Slashed(file)))
	if isMain(name) || strings.Contains("/"+folder, "/.") {
		return f, errors.New("a supporting file cannot be named SKILL.md or lie in a hidden folder; nothing was saved. " +
			"Choose another file_path")
	}
	return f, nil
}

// Read returns the text of a supporting file, or with "" of the SKILL.md.
func (sk Skill) Read(file string) (string, error) {
	p, err := sk.page(file)
	if strings.Contains(p.Text, "\x00") {
		return "", fmt.Errorf("%s is not text", filepath.Join(sk.dir.Path, file))
	}
	return page.Plain(p.Text), err
}

func (sk Skill) page(file string) (page.Page, error) {
	if sk.Problem != "" {
		return page.Page{}, errors.New(sk.Problem)
	}
	if isMain(file) {
		return sk.source, nil
	}
	f, err := sk.file(file)
	if err != nil {
		return page.Page{}, err
	}
	// People keep a skill's keys in its folder, and hosts guard such files from their own tools.
	if real, err := filepath.EvalSymlinks(f.Path); err == nil && (secrets.IsFile(real) || secrets.IsFile(f.Path)) {
		return page.Page{}, fmt.Errorf("%s is named like a file of credentials, so it is not read here; nothing was done. "+
			"Ask the user for what you need of it", f.Path)
	}
	p, err := page.Read(f)
	if err == nil && !p.Exists {
		err = sk.missing(file)
	}
	return p, err
}

func (sk Skill) missing(file string) error {
	err := fmt.Errorf("skill %s has no file %q; nothing was done", sk.Name, text.Clip(file, 200))
	if files := sk.Files(); len(files) > 0 {
		return fmt.Errorf("%w. It has:%s", err, page.Quote(files))
	}
	return err
}

// Files lists the supporting files, ending in "…" if there are too many.
func (sk Skill) Files() []string {
	var files []string
	_ = fs.WalkDir(os.DirFS(sk.dir.Path), ".", func(name string, e fs.DirEntry, err error) error {
		switch {
		case err != nil || e.IsDir() && (e.Name() == "node_modules" || name != "." && e.Name()[0] == '.'):
			return fs.SkipDir
		case e.IsDir() || name == mainFile:
		case len(files) == maxFiles:
			files = append(files, "…")
			return fs.SkipAll
		default:
			files = append(files, name)
		}
		return nil
	})
	return files
}
