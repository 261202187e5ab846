package index

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"smol/internal/project"
	"smol/internal/safefile"
	"smol/internal/text"
)

// scopeName is the file in .smol that keeps the filter, so that the tool and a team's clones map the same files.
const scopeName = "codemap.scope.json"

// filter returns the filter that was given, or else the stored one.
func (m *Map) filter() (filter project.Filter, err error) {
	if m.narrowed() {
		return m.given, nil
	}
	file := safefile.In(m.root, folderName, scopeName)
	data, err := file.Read()
	source := strings.TrimSpace(text.Decode(data))
	if err != nil || source == "" {
		return filter, err
	}
	if data, err = hujson.Standardize([]byte(source + "\n")); err == nil {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.DisallowUnknownFields()
		err = errors.Join(decoder.Decode(&filter), filter.Validate())
	}
	if err != nil {
		return filter, fmt.Errorf(`%s: %w. Correct it to the form {"include": ["src/"], "exclude": ["*.pb.go"]}, or delete it`, file.Path, err)
	}
	return filter, nil
}

func (m *Map) narrowed() bool { return len(m.given.Include)+len(m.given.Exclude) > 0 }

// list lists the whole project or, if that is too large, only what lies at under.
func (m *Map) list(ctx context.Context, under string) ([]project.File, error) {
	filter, err := m.filter()
	if err != nil {
		return nil, err
	}
	filter.Exclude = append(slices.Clip(filter.Exclude), folderName+"/")
	files, err := project.Files(ctx, m.env, m.root, filter)
	if errors.Is(err, project.ErrTooManyFiles) && under != "." {
		filter.Include = []string{"/" + globQuote.Replace(under)}
		files, err = project.Files(ctx, m.env, m.root, filter)
	}
	if errors.Is(err, project.ErrTooManyFiles) {
		err = fmt.Errorf("%s has %w; nothing was done. Give find or outline a smaller path, add folders to .gitignore, "+
			"or run smol codemap init with --root, --include or --exclude", filepath.Join(m.root, under), err)
	}
	return files, err
}

var globQuote = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)

// relative turns a path as a user gives it into one as the listing has it.
func (m *Map) relative(given string) (string, error) {
	p := filepath.Clean(filepath.FromSlash(strings.ReplaceAll(given, `\`, "/")))
	if filepath.IsAbs(p) {
		if resolved, err := filepath.EvalSymlinks(p); err == nil {
			p = resolved
		}
		p, _ = filepath.Rel(m.root, p) // on another volume this is "", which is refused below
	}
	if p = filepath.ToSlash(p); !fs.ValidPath(p) {
		return "", fmt.Errorf("%s is outside the project %s; give a path inside it, or none for the whole project", given, m.root)
	}
	return p, nil
}

// notListed names the files that a wrong path may have meant.
func notListed(under string, entries []*entry) error {
	var near []string
	name, _, _ := strings.Cut(base(under), ":") // a line number, as in our own replies
	for _, e := range entries {
		if len(near) < 3 && strings.EqualFold(base(e.Path), name) {
			near = append(near, e.Path)
		}
	}
	if near != nil {
		return fmt.Errorf("the map has no %s; did you mean %s?", under, strings.Join(near, " or "))
	}
	return fmt.Errorf("the map has no %s: it does not exist, is empty, or is left out by .gitignore or %s. "+
		"Give a file or folder from the project's root, not a pattern", under, scopeName)
}

func within(p, dir string) bool {
	rest, ok := strings.CutPrefix(p, dir)
	return dir == "." || ok && (rest == "" || rest[0] == '/')
}

func base(p string) string { return p[strings.LastIndexByte(p, '/')+1:] }
