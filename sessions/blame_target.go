package sessions

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"smol/internal/config"
	"smol/internal/disk"
	"smol/internal/hidden"
	"smol/internal/project"
	"smol/internal/safefile"
	"smol/internal/text"
	"smol/internal/textfile"
	"smol/sessions/internal/blame"
)

// A Target is a file of a project, or some of its lines.
type Target struct {
	// File is relative to the top of the work tree, with forward slashes.
	File string `json:"file"`
	// From and To are the first and last line, or 0 for the file as such.
	From int `json:"from,omitempty"`
	To   int `json:"to,omitempty"`
	// Missing is set if there is no such file today. It may still have a past.
	Missing bool `json:"missing,omitempty"`

	project project.Project
	content string
}

// Root is the folder of the project that holds the file.
func (t Target) Root() string { return t.project.Root }

// String writes the target as ParseTarget reads it.
func (t Target) String() string {
	switch t.From {
	case 0:
		return t.File
	case t.To:
		return fmt.Sprintf("%s:%d", t.File, t.From)
	}
	return fmt.Sprintf("%s:%d-%d", t.File, t.From, t.To)
}

// linesPattern matches the lines after a path, as people, compilers and code hosts write them: a.go:7,
// a.go:7-9, a.go:7:12 with a column, a.go#L7-L9.
var linesPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(.+?)(?::L?|#L)(\d{1,9})(?:[-,]L?(\d{1,9})|:\d+)?:?$`)
})

// ParseTarget reads PATH, PATH:LINE or PATH:FROM-TO. A relative path counts from folder. The finder decides
// which projects may be asked about.
func ParseTarget(env config.Env, finder *project.Finder, folder, typed string) (t Target, err error) {
	env.Dir = folder
	typed = strings.TrimSpace(typed)
	if typed == "" {
		return t, errors.New("name a file, such as cart.go, cart.go:12 or cart.go:12-20")
	}
	path := env.Expand(typed)
	if found := linesPattern().FindStringSubmatch(typed); found != nil && !disk.IsFile(path) {
		path = env.Expand(found[1])
		t.From, _ = strconv.Atoi(found[2]) // The pattern admits only digits.
		t.To = t.From
		if found[3] != "" {
			t.To, _ = strconv.Atoi(found[3])
		}
		if t.From < 1 || t.To < t.From {
			return t, fmt.Errorf("%q names no lines: they count from 1, and a range goes from the lower to the higher", text.Clip(typed, 200))
		}
	}
	if err := t.place(finder, folder, path); err != nil {
		return t, err
	}
	if top, _ := t.project.Top(); hidden.In(env, top).Has(t.File) {
		return t, fmt.Errorf("%s is hidden by the sandbox", path)
	}
	if file, lines, ok := strings.Cut(filepath.Base(path), ":"); ok && t.Missing && disk.IsFile(filepath.Join(filepath.Dir(path), file)) {
		return t, fmt.Errorf("%q names no lines; write a number, or two such as 12-20", text.Clip(lines, 40))
	}
	if t.From == 0 {
		return t, nil
	}
	return t, t.readLines(path)
}

// place finds the project that holds a path, and the path's name in it.
func (t *Target) place(finder *project.Finder, folder, path string) (err error) {
	if resolved, err := safefile.Resolve(path); err == nil {
		path = resolved
	}
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder; name a file in it", path)
	}
	t.Missing = err != nil
	above := filepath.Dir(path)
	for ; above != filepath.Dir(above); above = filepath.Dir(above) {
		if _, err := os.Stat(above); err == nil {
			break
		}
	}
	if t.project, err = finder.Resolve(above); err != nil {
		return err
	}
	top, inRepository := t.project.Top()
	if asker, err := finder.Resolve(folder); err == nil && !inRepository && asker.Contains(path) {
		t.project, top = asker, asker.Root // Nothing marks the top of a plain folder.
	}
	name, err := filepath.Rel(top, path)
	t.File = filepath.ToSlash(name)
	return err
}

func (t *Target) readLines(path string) (err error) {
	t.content, err = textfile.Read(path, blame.MaxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no file %s; check the path or, for a deleted file, ask without a line", path)
	} else if err != nil {
		return err
	}
	count := strings.Count(strings.TrimSuffix(t.content, "\n"), "\n") + min(len(t.content), 1)
	t.To = min(t.To, count)
	switch {
	case t.From > count:
		return fmt.Errorf("%s has %s, so there is no line %d", t.File, text.Count(count, "line"), t.From)
	case t.To-t.From >= blame.MaxLines:
		return fmt.Errorf("ask about at most %d lines at once, or about the file without lines", blame.MaxLines)
	}
	return nil
}

// line returns the text of a line, or "" if the target has none of that number.
func (t Target) line(number int) string {
	for line := range strings.Lines(t.content) {
		number--
		if number == 0 {
			return strings.TrimSpace(line)
		}
	}
	return ""
}
