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
	header, err := readJSON(r.source.Name)
	if err != nil {
		return err
	}
	storage := r.source.Store.Path
	session := opencodeSession{
		id: jsonName(r.source.Name), parent: header.Get("parentID").Str, directory: header.Get("directory").Str,
		title: header.Get("title").Str, folder: filepath.Dir(storage),
	}
	messages := map[string]gjson.Result{}
	err = r.eachJSON(filepath.Join(storage, "message", session.id), func(id string, message gjson.Result) {
		messages[id] = message
		session.messages = append(session.messages, opencodeMessage{id, message.Get("time.created").Int(), folderVersion(filepath.Join(storage, "part", id))})
	})
	if err != nil {
		return err
	}
	slices.SortStableFunc(session.messages, func(a, b opencodeMessage) int { return cmp.Compare(a.created, b.created) })
	session.load = func(id string, visit func(message, part gjson.Result)) error {
		return r.eachJSON(filepath.Join(storage, "part", id), func(_ string, part gjson.Result) { visit(messages[id], part) })
	}
	return session.read(r)
}
