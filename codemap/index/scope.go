package index

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"smol/internal/disk"
	"smol/internal/hidden"
	"smol/internal/pathname"
	"smol/internal/project"
	"smol/internal/safefile"
	"smol/internal/textfile"
)

const (
	// Folder is where a project keeps its map. It is never mapped itself.
	Folder = ".smol"
	// ScopeName is the file in Folder that keeps the filter, so that the tool and a team's clones map the same files.
	ScopeName = "codemap.scope.json"
)

// GivenFilter returns the filter that New was given, and whether that narrows anything.
func (x *Index) GivenFilter() (filter project.Filter, narrows bool) {
	return x.given, len(x.given.Include)+len(x.given.Exclude) > 0
}

// filter returns the filter that was given, or else the stored one.
func (x *Index) filter() (project.Filter, error) {
	filter, narrows := x.GivenFilter()
	if narrows {
		return filter, nil
	}
	file := safefile.In(x.root, Folder, ScopeName)
	data, err := file.Read()
	if err != nil {
		return filter, err
	}
	err = textfile.DecodeJSONStrict(textfile.Decode(data), &filter)
	if err == nil {
		err = filter.Validate()
	}
	if err != nil {
		const form = `{"include": ["src/"], "exclude": ["*.pb.go"]}`
		return filter, fmt.Errorf("%s: %w. Correct it to the form %s, or delete it", file.Path, err, form)
	}
	return filter, nil
}

// list lists the whole project or, if that is too large, only what lies at under.
func (x *Index) list(ctx context.Context, under string, expected iter.Seq[string]) ([]project.File, error) {
	filter, err := x.filter()
	if err != nil {
		return nil, err
	}
	filter.Exclude = append(slices.Clip(filter.Exclude), Folder+"/")
	files, err := project.FilesExpecting(ctx, x.env, x.root, filter, expected)
	if errors.Is(err, project.ErrTooManyFiles) && under != "." {
		filter.Include = []string{"/" + hidden.Quote(under)}
		files, err = project.Files(ctx, x.env, x.root, filter)
	}
	if errors.Is(err, project.ErrTooManyFiles) {
		err = fmt.Errorf("%s has %w; nothing was done. Give a smaller path, add folders to .gitignore, "+
			"or run smol codemap init with --root, --include or --exclude", filepath.Join(x.root, under), err)
	}
	if paths := x.Hidden(); paths.Any() {
		files = slices.DeleteFunc(files, func(file project.File) bool { return paths.Has(file.Path) })
	}
	return files, err
}

// Relative turns a path as a user gives it into one as the listing has it.
func (x *Index) Relative(given string) (string, error) {
	file := filepath.Clean(filepath.FromSlash(pathname.Slashed(given)))
	if filepath.IsAbs(file) || os.IsPathSeparator(file[0]) { // on Windows, \x and /c/x
		file = disk.RealPath(x.env.Expand(pathname.Slashed(given)))
		file, _ = pathname.Inside(file, x.root) // Outside, this is "", which is refused below.
	}
	file = filepath.ToSlash(file)
	if !fs.ValidPath(file) {
		return "", fmt.Errorf("%s is outside the project %s; give a path inside it, or none for the whole project", given, x.root)
	}
	return file, nil
}

// IsFile reports whether a path, as a user gives it, names a file and not a folder.
func (x *Index) IsFile(given string) bool {
	file, err := x.Relative(given)
	if err != nil {
		return false
	}
	info, err := os.Lstat(filepath.Join(x.root, file))
	return err == nil && !info.IsDir()
}

// Mapped returns the mapped file at path, or an error that says why there is none.
func (l *Listing) Mapped(file string) (*File, error) {
	i, found := slices.BinarySearchFunc(l.All, file, comparePath)
	switch {
	case !found:
		return nil, l.notListed(file)
	case l.All[i].Skip != "":
		return nil, fmt.Errorf("%s is left out of the map (%s)", file, l.All[i].Skip)
	}
	return l.All[i], nil
}

// notListed names the files that a wrong path may have meant.
func (l *Listing) notListed(missing string) error {
	const maxSuggestions = 3
	var similar []string
	name, _, _ := strings.Cut(path.Base(missing), ":") // a line number may follow, as in smol's own replies
	for _, file := range l.All {
		if len(similar) < maxSuggestions && strings.EqualFold(path.Base(file.Path), name) {
			similar = append(similar, file.Path)
		}
	}
	if similar != nil {
		return fmt.Errorf("the map has no %s; did you mean %s?", missing, strings.Join(similar, " or "))
	}
	return fmt.Errorf("the map has no %s: it does not exist, is empty or hidden, or is left out by .gitignore or %s. "+
		"Give a file or folder from the project's root, not a pattern", missing, ScopeName)
}
