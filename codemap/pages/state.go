package pages

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"smol/internal/project"
	"smol/internal/safefile"
	"smol/internal/text"
)

// A Diff is how the files differ from .smol/codemap.json.
type Diff struct {
	Added          []string `json:"added"`
	Modified       []string `json:"modified"`
	Removed        []string `json:"removed"`
	ChangedFolders []string `json:"changedFolders"`
}

// A state is the content of codemap.json: the hash of each file when the map was last updated.
type state struct {
	sums    map[string]string // nil if there is no such file, or it is damaged
	damaged bool
}

func loadState(root string) (state, error) {
	file := safefile.In(root, folderName, stateName)
	file.Limit = 512 * project.MaxFiles
	data, err := file.Read()
	if data == nil {
		return state{}, err
	}
	source := text.Decode(data)
	files := gjson.Get(source, "files")
	if !gjson.Valid(source) || !files.IsObject() {
		return state{damaged: true}, nil
	}
	sums := make(map[string]string, len(source)/100)
	for p, sum := range files.ForEach {
		sums[p.Str] = sum.Str
	}
	return state{sums: sums}, nil
}

// compare also counts the dropped files: those that left the map but are still there.
// They are newly ignored, or opencode-smol, which hashed everything, wrote the state.
func (s state) compare(root string, entries []*entry) (d Diff, dropped int) {
	d = Diff{[]string{}, []string{}, []string{}, nil}
	for _, e := range entries {
		if sum, known := s.sums[e.Path]; !known {
			d.Added = append(d.Added, e.Path)
		} else if sum != e.Sum {
			d.Modified = append(d.Modified, e.Path)
		}
	}
	if len(s.sums) > len(entries)-len(d.Added) {
		for _, p := range slices.Sorted(maps.Keys(s.sums)) {
			if _, mapped := slices.BinarySearchFunc(entries, p, func(e *entry, p string) int { return strings.Compare(e.Path, p) }); mapped {
				continue
			}
			if fs.ValidPath(p) && !isFile(filepath.Join(root, p)) {
				d.Removed = append(d.Removed, p)
			} else {
				dropped++
			}
		}
	}
	d.ChangedFolders = []string{}
	for _, p := range slices.Concat(d.Added, d.Modified, d.Removed) {
		d.ChangedFolders = append(d.ChangedFolders, project.Parent(p))
	}
	slices.Sort(d.ChangedFolders)
	d.ChangedFolders = slices.Compact(d.ChangedFolders)
	return d, dropped
}

func isFile(file string) bool {
	info, err := os.Lstat(file)
	return err == nil && info.Mode().IsRegular()
}

// encodeState writes a line for each file, in order, so that git merges and shows it well.
func encodeState(entries []*entry, now time.Time) []byte {
	out := append(make([]byte, 0, 128*len(entries)+100), "{\n  \"files\": {"...)
	for i, e := range entries {
		if i > 0 {
			out = append(out, ',')
		}
		out = gjson.AppendJSONString(append(out, "\n    "...), e.Path)
		out = append(append(append(out, `: "`...), e.Sum...), '"')
	}
	return append(out, "\n  },\n  \"generatedAt\": \""+now.UTC().Format(time.RFC3339)+"\"\n}\n"...)
}
