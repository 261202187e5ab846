package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// ReadOnly is the flag to open a file for [ReadAll] with. It does not block,
// since opening a pipe would otherwise wait for ever.
const ReadOnly = os.O_RDONLY | syscall.O_NONBLOCK

// The reasons to refuse a file. They come wrapped in an [fs.PathError].
var (
	ErrNotFile  = errors.New("it is not an ordinary file")
	ErrTooLarge = errors.New("it is over the limit")
)

// Read reads and decodes a regular file of at most limit bytes.
func Read(path string, limit int64) (string, error) {
	data, err := ReadBytes(path, limit)
	return Decode(data), err
}

// ReadBytes reads a regular file of at most limit bytes.
func ReadBytes(path string, limit int64) ([]byte, error) {
	file, err := os.OpenFile(path, ReadOnly, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadAll(file, limit)
}

// ReadAll is [ReadBytes] for a file that the caller has opened, as through an
// [os.Root]. An empty file gives an empty slice that is not nil.
func ReadAll(file *os.File, limit int64) ([]byte, error) {
	refuse := func(reason error) error { return &fs.PathError{Op: "cannot read", Path: file.Name(), Err: reason} }
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, refuse(ErrNotFile)
	case info.Size() > limit:
		return nil, refuse(TooLarge(limit))
	}
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(file, limit+1)); err != nil {
		return nil, err
	}
	if int64(content.Len()) > limit { // the file grew meanwhile
		return nil, refuse(TooLarge(limit))
	}
	return content.Bytes(), nil
}

// TooLarge returns an [ErrTooLarge] that names the limit.
func TooLarge(limit int64) error { return fmt.Errorf("%w of %d KiB", ErrTooLarge, limit>>10) }
