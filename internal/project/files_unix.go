//go:build unix

package project

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

// Lstat describes a file without following a link. It bypasses package os,
// which does not expose the time of a file's last change.
func Lstat(name string) (File, error) {
	var st unix.Stat_t
	if err := unix.Lstat(name, &st); err != nil {
		return File{}, err
	}
	f := File{Stamp: Stamp{Size: st.Size, Modified: st.Mtim.Nano(), Changed: st.Ctim.Nano()}}
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		f.Type = fs.ModeDir
	case unix.S_IFLNK:
		f.Type = fs.ModeSymlink
	default:
		f.Type = fs.ModeIrregular
	}
	return f, nil
}
