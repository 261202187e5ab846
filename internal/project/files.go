package project

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"smol/internal/config"
	"smol/internal/parallel"
)

// MaxFiles is the most files that Files lists.
const MaxFiles = 500_000

// ErrTooManyFiles reports a listing that passed MaxFiles.
var ErrTooManyFiles = errors.New("more than 500,000 files")

// File is one entry of a listing.
type File struct {
	// Path is relative to the root, with forward slashes. No folder on it is a link.
	Path string
	// Type is 0 for a regular file, fs.ModeSymlink for a link and fs.ModeIrregular for anything else.
	Type fs.FileMode
	Stamp
}

// Stamp is what the file system tells of a file's version without reading it.
type Stamp struct {
	Size int64
	// Modified and Changed are Unix nanoseconds. Changed also moves when a program
	// puts the modification time back, except on Windows, where the two are equal.
	Modified, Changed int64
}

// Filter narrows a listing by patterns written as in .gitignore. The zero value keeps everything.
type Filter struct {
	Include []string `json:"include,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
}

// Files lists the files under root, sorted by path. In a repository they are the
// tracked and the unignored files that exist, with those of submodules and nested
// repositories. Where git cannot answer, ignore files still hold, and dependency and
// build folders stay out. Links are listed and never followed.
func Files(ctx context.Context, env config.Env, root string, filter Filter) ([]File, error) {
	return listFiles(ctx, env, root, filter, MaxFiles, nil)
}

// FilesExpecting is [Files] for a caller that has an earlier listing. It looks at the expected
// paths while it waits for git, which saves time and does not change the result.
func FilesExpecting(ctx context.Context, env config.Env, root string, filter Filter, expected iter.Seq[string]) ([]File, error) {
	return listFiles(ctx, env, root, filter, MaxFiles, expected)
}

func listFiles(ctx context.Context, env config.Env, root string, filter Filter, limit int, expected iter.Seq[string]) ([]File, error) {
	if err := filter.Validate(); err != nil {
		return nil, err
	}
	if _, err := os.Stat(root); err != nil {
		return nil, err
	}
	l := lister{
		env: env, root: root, room: limit, filter: filter,
		include: parseIgnore("", bothForms(filter.Include)), exclude: parseIgnore("", bothForms(filter.Exclude)),
		folders: map[string]folder{".": {open: true, included: len(filter.Include) == 0}},
	}
	if err := l.list(ctx, ".", expected); err != nil {
		return nil, err
	}
	slices.SortFunc(l.files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	// Git names a file that is in conflict once for each side.
	return slices.CompactFunc(l.files, func(a, b File) bool { return a.Path == b.Path }), nil
}

// bothForms gives each pattern with its accents joined to their letters, as people type them, and apart, as macOS may store them.
func bothForms(patterns []string) (all []string) {
	for _, pattern := range patterns {
		all = append(all, norm.NFC.String(pattern), norm.NFD.String(pattern))
	}
	return slices.Compact(all)
}

// Validate reports the first pattern that cannot match anything.
func (f Filter) Validate() error {
	for _, pattern := range slices.Concat(f.Include, f.Exclude) {
		if len(parseIgnore("", []string{pattern})) == 0 {
			return fmt.Errorf("%q is not a pattern; write it as in .gitignore, such as vendor/ or src/**/*.go", pattern)
		}
	}
	return nil
}

type lister struct {
	env              config.Env
	root             string
	room             int // how many more files may be listed
	filter           Filter
	include, exclude ignoreRules
	folders          map[string]folder
	early            map[string]File // the files that were looked at while git ran
	files            []File
}

type folder struct {
	open     bool // a real folder, reached through no link, and not excluded
	included bool
}

// list adds the files under dir, which is the root or a repository inside it.
func (l *lister) list(ctx context.Context, dir string, expected iter.Seq[string]) error {
	var paths []string
	var ok bool
	answered := make(chan struct{})
	go func() {
		defer close(answered)
		paths, ok = l.askGit(ctx, dir)
	}()
	if expected != nil {
		l.statEarly(expected, answered)
	}
	<-answered
	if err := ctx.Err(); err != nil {
		return err
	}
	if ok {
		paths = slices.DeleteFunc(paths, func(p string) bool { return !l.wanted(p) })
		l.room -= len(paths)
	} else {
		var err error
		if paths, err = l.walk(ctx, dir, l.startRules(dir), nil); err != nil {
			return err
		}
	}
	if l.room < 0 {
		return ErrTooManyFiles
	}
	l.files = slices.Grow(l.files, len(paths))
	found, err := l.statAll(ctx, paths)
	if err != nil {
		return err
	}
	for _, f := range found {
		switch {
		case f.Path == "": // deleted, but still in git's index
		case f.Type != fs.ModeDir:
			l.files = append(l.files, f)
		case l.isRepository(f.Path) && l.folder(f.Path).open:
			if err := l.list(ctx, f.Path, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// askGit returns git's entries for dir. A submodule or nested repository is one entry.
func (l *lister) askGit(ctx context.Context, dir string) (paths []string, ok bool) {
	args := []string{"ls-files", "-zco", "--exclude-standard"}
	top := l.isRepository(dir)
	for _, pattern := range l.filter.Exclude {
		// Excluding a folder here spares git the walk through it. Only a bare name means the same in every repository.
		if name, isDir := strings.CutSuffix(pattern, "/"); top && isDir && !strings.ContainsAny(name, "/!") {
			args = append(args, "--exclude="+pattern)
		}
	}
	out, err := Git(ctx, l.env, l.abs(dir), args...)
	// An empty answer from a repository further up means that it ignores this whole folder.
	if err != nil || len(out) == 0 && !top {
		return nil, false
	}
	for entry := range strings.SplitSeq(string(out), "\x00") {
		if entry != "" {
			paths = append(paths, join(dir, strings.TrimSuffix(entry, "/")))
		}
	}
	return paths, true
}

// wanted reports whether p passes the filter, or is a repository that may hold files which do.
func (l *lister) wanted(p string) bool {
	return l.folder(Parent(p)).open && !l.exclude.match(p, false) && (l.included(p, false) || l.isRepository(p))
}

func (l *lister) included(p string, isDir bool) bool {
	return l.folder(Parent(p)).included || l.include.match(p, isDir)
}

// folder looks at each folder once. Git's index may name files below a folder that is now a link.
func (l *lister) folder(dir string) folder {
	f, ok := l.folders[dir]
	if ok {
		return f
	}
	if fs.ValidPath(dir) && filepath.IsLocal(dir) && l.folder(Parent(dir)).open && !l.exclude.match(dir, true) {
		info, err := Lstat(l.abs(dir))
		f = folder{open: err == nil && info.Type == fs.ModeDir, included: l.included(dir, true)}
	}
	l.folders[dir] = f
	return f
}

// statEarly looks at the expected files until git has answered. It uses one core, and leaves git another.
func (l *lister) statEarly(expected iter.Seq[string], answered <-chan struct{}) {
	l.early = map[string]File{}
	for p := range expected {
		select {
		case <-answered:
			return
		default:
		}
		if !l.wanted(p) {
			continue
		}
		if f, err := Lstat(l.abs(p)); err == nil {
			f.Path = p
			l.early[p] = f
		}
	}
}

// statAll leaves a zero File for each path that does not exist.
func (l *lister) statAll(ctx context.Context, paths []string) ([]File, error) {
	files := make([]File, len(paths))
	err := parallel.Each(ctx, len(paths), func(i int) error {
		if f, found := l.early[paths[i]]; found {
			files[i] = f
			return nil
		}
		// Any other failure shows, with its reason, when the file is read.
		if f, err := Lstat(l.abs(paths[i])); !errors.Is(err, fs.ErrNotExist) {
			f.Path = paths[i]
			files[i] = f
		}
		return nil
	})
	return files, err
}

func (l *lister) isRepository(dir string) bool {
	_, err := Lstat(l.abs(dir) + "/.git")
	return err == nil
}

func (l *lister) abs(p string) string {
	return l.root + string(filepath.Separator) + filepath.FromSlash(p)
}

// Parent returns the folder of a listed path, "." for the root. Unlike path.Dir it cleans nothing.
func Parent(p string) string {
	if i := strings.LastIndexByte(p, '/'); i > 0 {
		return p[:i]
	}
	return "."
}

func join(dir, name string) string {
	if dir == "." {
		return name
	}
	return dir + "/" + name
}
