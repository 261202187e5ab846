package history

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"smol/internal/textfile"
)

// Info describes a saved session.
type Info struct {
	ID string `json:"id"`
	// Title is the first prompt. A fork shares that with its parent, so its title goes on with its latest prompt.
	Title   string    `json:"title"`
	Time    time.Time `json:"time"`              // of its last change
	Snippet string    `json:"snippet,omitempty"` // what matched a search
	Path    string    `json:"-"`
}

// listFolder returns what the names and times of a folder's files say of the sessions whose id starts with prefix.
func listFolder(folder, prefix string) (all []Info) {
	files, _ := os.ReadDir(folder) // A folder that cannot be read has no sessions to offer.
	for _, file := range files {
		name, isLog := strings.CutSuffix(file.Name(), ".jsonl")
		_, id, _ := strings.Cut(name, "_")
		if !isLog || !strings.HasPrefix(id, prefix) {
			continue
		}
		if stat, err := file.Info(); err == nil {
			all = append(all, Info{ID: id, Time: stat.ModTime(), Path: filepath.Join(folder, file.Name())})
		}
	}
	return all
}

// describe fills in a session's title, and reports whether owns accepts its header.
func describe(info *Info, owns func(Header) bool) bool {
	file, err := os.Open(info.Path)
	if err != nil {
		return false
	}
	defer file.Close()
	lines := bufio.NewReader(file)
	line, _ := lines.ReadBytes('\n')
	var header Header
	if json.Unmarshal(textfile.ToUTF8(line), &header) != nil || !owns(header) {
		return false
	}
	first := nextInput(lines)
	info.Title = Brief(first)
	if header.Parent != "" && first != "" {
		latest := first
		for input := first; input != ""; input = nextInput(lines) {
			latest = input
		}
		info.Title = forkTitle(first, latest)
	}
	return true
}

// nextInput reads on to the next thing that the user typed, and returns "" at the end.
func nextInput(lines *bufio.Reader) string {
	for {
		line, err := lines.ReadBytes('\n')
		var e Entry
		mayBeInput := bytes.Contains(line, []byte(`"`+User+`"`)) || bytes.Contains(line, []byte(Shell))
		if mayBeInput && json.Unmarshal(line, &e) == nil && e.Input() != "" {
			return e.Input()
		}
		if err != nil {
			return ""
		}
	}
}
