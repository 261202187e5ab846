//go:build !unix

package project

import (
	"io/fs"
	"os"
)

// Lstat describes a file without following a link.
func Lstat(name string) (File, error) {
	info, err := os.Lstat(name)
	if err != nil {
		return File{}, err
	}
	modified := info.ModTime().UnixNano()
	f := File{Type: info.Mode().Type(), Stamp: Stamp{Size: info.Size(), Modified: modified, Changed: modified}}
	if f.Type != 0 && f.Type != fs.ModeDir && f.Type != fs.ModeSymlink {
		f.Type = fs.ModeIrregular
	}
	return f, nil
}
