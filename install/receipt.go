package install

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"smol/internal/configedit"
	"smol/internal/safefile"
)

// A receipt lists the folders, files, tables and lists that install had to
// make. Uninstall removes those once they are empty, and leaves an empty one
// that was the user's. Without a receipt they all stay, which does no harm.
type receipt map[string]bool

// recordVersion is the format of the receipt and of the list of projects.
const recordVersion = 1

// checkRecordVersions refuses records that a later smol wrote, since saving them would drop what that knew.
func (s Setup) checkRecordVersions() error {
	for _, file := range []safefile.File{s.receiptFile(), s.projectListFile()} {
		data, _ := file.Read() // whoever needs the file reports that it is unreadable
		if version := gjson.GetBytes(data, "version").Int(); version > recordVersion {
			return fmt.Errorf("%s has format %d, from a newer smol; upgrade this one", file.Path, version)
		}
	}
	return nil
}

// storedReceipt is the stored form of a receipt.
type storedReceipt struct {
	Version int      `json:"version"`
	Made    []string `json:"made"`
}

func (s Setup) receiptFile() safefile.File { return safefile.File{Path: s.Env.Data("installed.json")} }

func decodeReceipt(data []byte) receipt {
	var stored storedReceipt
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
	return indentedJSON(storedReceipt{recordVersion, slices.Sorted(maps.Keys(r))})
}

// indentedJSON is the text of a JSON file of smol's own.
func indentedJSON(value any) []byte { return pretty.Pretty([]byte(configedit.JSON(value))) }

func containerKey(file safefile.File, path []string) string {
	return file.Path + "#" + strings.Join(path, "/")
}

// recordContainers records which of the tables and lists on path are about to be made.
func (r receipt) recordContainers(file safefile.File, doc configedit.Document, path []string) {
	for ; len(path) > 0; path = path[:len(path)-1] {
		parent, _ := doc.Get(path[:len(path)-1]...).(object)
		if _, found := parent[path[len(path)-1]]; found {
			return
		}
		r[containerKey(file, path)] = true
	}
}

// pruneContainers removes the tables and lists on path that install made, if they are empty.
func (r receipt) pruneContainers(file safefile.File, doc configedit.Document, path []string) error {
	for ; len(path) > 0; path = path[:len(path)-1] {
		key, value := containerKey(file, path), doc.Get(path...)
		isEmpty := value == nil || configedit.Equal(value, object{}) || configedit.Equal(value, []any{})
		if !r[key] || !isEmpty {
			continue
		}
		if err := doc.Remove(path...); err != nil {
			return err
		}
		delete(r, key)
	}
	return nil
}

// recordFile records a file that is about to be made, and the folders that it needs.
func (r receipt) recordFile(path string) {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Lstat(path); err == nil {
			return
		}
		r[path] = true
	}
}

// pruneFolders forgets a file that is gone, and removes the empty folders that install made for it.
func (r receipt) pruneFolders(path string) {
	delete(r, path)
	for dir := filepath.Dir(path); r[dir] && os.Remove(dir) == nil; dir = filepath.Dir(dir) {
		delete(r, dir)
	}
}
