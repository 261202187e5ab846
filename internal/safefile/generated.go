package safefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
)

// WriteGenerated replaces the file name in dir by renaming, with no lock, record
// or sync: it is for files that can be made again. It replaces a link at that
// name, and never writes through it. The file's folder must exist.
func WriteGenerated(dir *os.Root, name string, data []byte, perm fs.FileMode) error {
	return StreamGenerated(dir, name, perm, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// StreamGenerated is [WriteGenerated] for content that write produces piece by piece.
func StreamGenerated(dir *os.Root, name string, perm fs.FileMode, write func(io.Writer) error) error {
	temp := fmt.Sprintf("%s.%x.tmp", name, rand.Uint32())
	file, err := dir.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	err = write(file)
	if err = errors.Join(err, file.Close()); err == nil {
		err = retryInUse(func() error { return dir.Rename(temp, name) })
	}
	if err != nil {
		_ = dir.Remove(temp)
	}
	return err
}
