package install

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"smol/internal/safefile"
)

// A receipt lists the folders, files and JSON containers that install had to
// make. Uninstall removes those once they are empty, and leaves an empty one
// that was the user's. Without a receipt they all stay, which does no harm.
type receipt map[string]bool

// recordVersion is the format of the receipt and of the list of projects.
const recordVersion = 1

// checkRecords refuses to go on where a later smol has kept the records, since saving them would drop what it knew.
func (s Setup) checkRecords() error {
	for _, file := range []safefile.File{s.receiptPath(), s.projectsPath()} {
		data, _ := file.Read() // whoever needs the file reports that it is unreadable
		if version := gjson.GetBytes(data, "version").Int(); version > recordVersion {
			return fmt.Errorf("%s has format %d, from a newer smol; upgrade this one", file.Path, version)
		}
	}
	return nil
}

// receiptFile is the stored form of a receipt.
type receiptFile struct {
	Version int      `json:"version"`
	Made    []string `json:"made"`
}

func (s Setup) receiptPath() safefile.File { return safefile.File{Path: s.Env.Data("installed.json")} }

func decodeReceipt(data []byte) receipt {
	var stored receiptFile
	_ = json.Unmarshal(data, &stored) // a damaged receipt is none
	made := receipt{}
	for _, key := range stored.Made {
		made[key] = true
	}
	return made
}

func (r receipt) encode() []byte {
	if len(r) == 0 {
		return nil
	}
	return readable(receiptFile{recordVersion, slices.Sorted(maps.Keys(r))})
}

func containerKey(file safefile.File, path []string) string {
	return file.Path + "#" + strings.Join(path, "/")
}

// note records which of the containers on path are about to be made.
func (r receipt) note(file safefile.File, doc document, path ...string) {
	for ; len(path) > 0 && doc.get(path...) == nil; path = path[:len(path)-1] {
		r[containerKey(file, path)] = true
	}
}

// prune removes the empty containers on path that install made, and returns
// the file's text, which is nil if install made the file and nothing is left.
func (r receipt) prune(file safefile.File, doc document, path ...string) ([]byte, error) {
	for ; len(path) > 0; path = path[:len(path)-1] {
		key, value := containerKey(file, path), doc.get(path...)
		if r[key] && (equal(value, struct{}{}) || equal(value, []any{})) {
			if err := doc.remove(path...); err != nil {
				return nil, err
			}
		}
		if doc.get(path...) == nil {
			delete(r, key)
		}
	}
	data := doc.bytes()
	if left := string(bytes.TrimSpace(data)); r[file.Path] && (left == "" || left == "{}") {
		return nil, nil
	}
	return append([]byte{}, data...), nil
}

// noteFile records a file that is about to be made, and the folders that it needs.
func (r receipt) noteFile(path string) {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Lstat(path); err == nil {
			return
		}
		r[path] = true
	}
}

// sweep forgets a file that is gone, and removes the empty folders that install made for it.
func (r receipt) sweep(path string) {
	delete(r, path)
	for dir := filepath.Dir(path); r[dir] && os.Remove(dir) == nil; dir = filepath.Dir(dir) {
		delete(r, dir)
	}
}
