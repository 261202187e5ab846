package pages

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"smol/codemap/index"
	"smol/internal/project"
	"smol/internal/safefile"
	"smol/internal/textfile"
)

// A Diff is how the files differ from .smol/codemap.json.
type Diff struct {
	Added          []string `json:"added"`
	Modified       []string `json:"modified"`
	Removed        []string `json:"removed"`
	ChangedFolders []string `json:"changedFolders"`
}

// A state is the content of codemap.json: what the last update saw and wrote.
type state struct {
	sums    map[string]string // each file's hash; nil if codemap.json is missing or damaged
	lists   map[string]string // the listDigests of each folder
	damaged bool
	// itemDigests returns every digest in the text, which works on both sides of a merge conflict too.
	itemDigests func() map[string]bool
}

func loadState(root string) (state, error) {
	file := safefile.In(root, index.Folder, stateName)
	file.Limit = 512 * project.MaxFiles
	data, err := file.Read()
	source := textfile.Decode(data)
	s := state{itemDigests: sync.OnceValue(func() map[string]bool { return findDigests(source) })}
	if data == nil {
		return s, err
	}
	files := gjson.Get(source, "files")
	s.damaged = !gjson.Valid(source) || !files.IsObject()
	if !s.damaged {
		s.sums = stringMap(files)
		s.lists = stringMap(gjson.Get(source, "lists"))
	}
	return s, nil
}

// usualEntry is about the bytes of one line in codemap.json.
const usualEntry = 100

func stringMap(object gjson.Result) map[string]string {
	values := make(map[string]string, len(object.Raw)/usualEntry)
	for key, value := range object.ForEach {
		values[key.Str] = value.Str
	}
	return values
}

func findDigests(source string) map[string]bool {
	digests := map[string]bool{}
	for word := range strings.FieldsSeq(source) {
		word = strings.Trim(word, `",`)
		if len(word) == itemDigestLength {
			digests[word] = true
		}
	}
	return digests
}

// compare also counts the dropped files: those that left the map but are still there.
// They are newly ignored, or opencode-smol, which hashed everything, wrote the state.
func (s state) compare(listing *index.Listing) (diff Diff, dropped int) {
	diff = Diff{Added: []string{}, Modified: []string{}, Removed: []string{}, ChangedFolders: []string{}}
	for _, file := range listing.Files {
		sum, known := s.sums[file.Path]
		if !known {
			diff.Added = append(diff.Added, file.Path)
		} else if sum != file.Sum {
			diff.Modified = append(diff.Modified, file.Path)
		}
	}
	if stillMapped := len(listing.Files) - len(diff.Added); stillMapped < len(s.sums) {
		for _, file := range slices.Sorted(maps.Keys(s.sums)) {
			switch {
			case listing.Lookup(file) != nil:
			case fs.ValidPath(file) && !isFile(filepath.Join(listing.Root, file)):
				diff.Removed = append(diff.Removed, file)
			default:
				dropped++
			}
		}
	}
	for _, file := range slices.Concat(diff.Added, diff.Modified, diff.Removed) {
		diff.ChangedFolders = append(diff.ChangedFolders, project.Parent(file))
	}
	slices.Sort(diff.ChangedFolders)
	diff.ChangedFolders = slices.Compact(diff.ChangedFolders)
	return diff, dropped
}

func isFile(file string) bool {
	info, err := os.Lstat(file)
	return err == nil && info.Mode().IsRegular()
}

// encodeState writes a line for each file and each list, in order, so that git merges and shows it well.
// With encoding/json in its place, an update of Go's source took a tenth more CPU.
func encodeState(files []*index.File, lists map[string]string, now time.Time) []byte {
	out := make([]byte, 0, 2*usualEntry*len(files))
	out = append(out, "{\n  \"files\": {"...)
	for i, file := range files {
		out = appendMember(out, i, file.Path, file.Sum)
	}
	out = fmt.Appendf(out, "\n  },\n  \"generatedAt\": %q,\n  \"lists\": {", now.UTC().Format(time.RFC3339))
	for i, dir := range slices.Sorted(maps.Keys(lists)) {
		out = appendMember(out, i, dir, lists[dir])
	}
	return append(out, "\n  }\n}\n"...)
}

// appendMember appends member i of an object. Its value is digests, which need no escapes.
func appendMember(out []byte, i int, key, digests string) []byte {
	if i > 0 {
		out = append(out, ',')
	}
	out = append(out, "\n    "...)
	out = gjson.AppendJSONString(out, key)
	out = append(out, `: "`...)
	out = append(out, digests...)
	return append(out, '"')
}
