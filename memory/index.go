package memory

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"smol/internal/safefile"
	"smol/internal/text"
)

const indexVersion = 1

// index says which repository each project's memory belongs to.
type index struct {
	Version  int     `json:"version"`
	Projects []owner `json:"projects"`
}

type owner struct {
	Folder     string   `json:"folder"`     // under memories/projects
	Dirs       []string `json:"dirs"`       // git's common directory; more than one only after a return
	RootCommit string   `json:"rootCommit"` // on the first-parent line
}

func (m Memory) indexFile() safefile.File {
	return safefile.File{Path: m.env.Data("memories", "projects", "index.json")}
}

func (m Memory) readIndex() (index, error) {
	data, err := m.indexFile().Read()
	if err != nil {
		return index{}, err
	}
	return m.decodeIndex(data)
}

func (m Memory) decodeIndex(data []byte) (index, error) {
	ix := index{Version: indexVersion}
	if data == nil {
		return ix, nil
	}
	err := json.Unmarshal([]byte(text.Decode(data)), &ix)
	if ix.Version > indexVersion {
		return ix, fmt.Errorf("%s was written by a newer smol; upgrade to use this project's memory", m.indexFile().Path)
	}
	if err != nil {
		return ix, fmt.Errorf("%s is damaged (%w); correct or delete it. No memory is lost", m.indexFile().Path, err)
	}
	return ix, nil
}

func (ix index) byDir(dir string) int {
	return slices.IndexFunc(ix.Projects, func(o owner) bool { return slices.Contains(o.Dirs, dir) })
}

func (ix index) byFolder(folder string) int {
	return slices.IndexFunc(ix.Projects, func(o owner) bool { return o.Folder == folder })
}

// claim records that the repository at dir owns folder. The index only speeds
// up and survives moves, so a failure to write it fails nothing else.
func (m Memory) claim(ctx context.Context, folder, dir, rootCommit string) {
	_ = m.store.Edit(ctx, m.indexFile(), func(old []byte) ([]byte, error) {
		ix, err := m.decodeIndex(old)
		if err != nil || ix.byDir(dir) >= 0 {
			return old, err
		}
		if i := ix.byFolder(folder); i >= 0 {
			ix.Projects[i].Dirs = append(slices.DeleteFunc(ix.Projects[i].Dirs, gone), dir)
		} else {
			ix.Projects = append(ix.Projects, owner{folder, []string{dir}, rootCommit})
		}
		return json.MarshalIndent(ix, "", "  ")
	})
}

func gone(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
