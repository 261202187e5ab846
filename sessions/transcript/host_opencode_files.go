package transcript

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// listOpencodeFiles lists the store of versions before 1.2, which has a file for each session, message and part.
func listOpencodeFiles(s *Store) {
	s.walk(filepath.Join(s.Path, "session"), 1, func(path string, info fs.FileInfo) { s.addFile(path, info, readOpencodeFiles) }, ".json")
	slices.SortFunc(s.sources, func(a, b Source) int { return b.Modified.Compare(a.Modified) })
	for i := range s.sources[:min(len(s.sources), activeSessions)] {
		s.sources[i].Stamp += folderVersion(filepath.Join(s.Path, "message", jsonName(s.sources[i].Name)))
	}
}

func jsonName(path string) string { return strings.TrimSuffix(filepath.Base(path), ".json") }

func folderVersion(dir string) string {
	var stamps strings.Builder
	new(Store).walk(dir, 0, func(_ string, info fs.FileInfo) { stamps.WriteString(stamp(info)) }, ".json")
	return Fingerprint(stamps.String())
}

// eachJSON visits the JSON files in dir by name. One that is being written is skipped; its next version is read.
func (r *reader) eachJSON(dir string, visit func(name string, value gjson.Result)) error {
	var folder Store
	folder.walk(dir, 0, func(path string, _ fs.FileInfo) {
		if value, err := readJSON(path); err == nil {
			visit(jsonName(path), value)
		} else {
			r.skip("unreadable file")
		}
	}, ".json")
	return folder.err
}

func readOpencodeFiles(r *reader) error {
	about, err := readJSON(r.source.Name)
	if err != nil {
		return err
	}
	storage := r.source.Store.Path
	session := header{
		id: jsonName(r.source.Name), parent: about.Get("parentID").Str,
		project: about.Get("directory").Str, title: opencodeTitle(about.Get("title").Str),
	}
	var rows []row
	messages := map[string]gjson.Result{}
	err = r.eachJSON(filepath.Join(storage, "message", session.id), func(id string, message gjson.Result) {
		messages[id] = message
		rows = append(rows, row{id, message.Get("time.created").Int(), folderVersion(filepath.Join(storage, "part", id))})
	})
	if err != nil {
		return err
	}
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.created, b.created) })
	o := opencodeReader{r, filepath.Dir(storage)}
	return r.rows(session, untilUndone(rows, about.Get("revert")), func(row row) error {
		message := messages[row.id]
		err := r.eachJSON(filepath.Join(storage, "part", row.id), func(_ string, part gjson.Result) { o.part(message, part) })
		o.failure(message)
		return err
	})
}
