package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"strings"
	"sync"
	"unsafe"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"
)

// MaxRecord is the most bytes of one record, or of one file of saved output, that are read.
const MaxRecord = 32 << 20

// maxDocument bounds the older stores that keep a whole session in one JSON value.
const maxDocument = 256 << 20

const byteOrderMark = "\ufeff"

var lineBuffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 512<<10) }}

// lines hands each new record of a JSON Lines file to handle, with r.Offset at its start. The
// record is valid only during the call. If finish is given, it runs after the last record and
// must settle; it may first move r.Offset back, and calls seal when it has.
func (r *reader) lines(handle func(record gjson.Result), finish func(seal func())) error {
	file, err := os.Open(r.source.Name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	// A file that changed without growing was edited.
	packed := strings.HasSuffix(file.Name(), ".zst")
	if packed || r.Offset == 0 || size <= r.Offset || checksum(file, r.Offset) != r.Check {
		r.restart()
	}
	if _, err := file.Seek(r.Offset, io.SeekStart); err != nil {
		return err
	}
	var from io.Reader = file
	if packed {
		unpacked, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxDocument))
		if err != nil {
			return err
		}
		defer unpacked.Close()
		from = unpacked
	}
	if err := r.scan(from, handle); err != nil {
		if !packed || r.ctx.Err() != nil {
			return err
		}
		r.skip("damaged compressed file")
	}
	seal := func() { r.Check = checksum(file, r.Offset) }
	if finish != nil {
		finish(seal)
	} else {
		seal()
	}
	return nil
}

func (r *reader) scan(from io.Reader, handle func(gjson.Result)) error {
	buffer := lineBuffers.Get().(*bufio.Reader)
	defer lineBuffers.Put(buffer)
	buffer.Reset(from)
	for r.ctx.Err() == nil {
		line, size, err := readLine(buffer)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		// Most of a transcript is never decoded, and copying it would cost more than the rest.
		record := strings.TrimSpace(strings.TrimPrefix(unsafe.String(unsafe.SliceData(line), len(line)), byteOrderMark))
		switch {
		case err != nil && !gjson.Valid(record):
			return nil // The host is still writing this line.
		case size > MaxRecord:
			r.skip("record over the size limit")
		case strings.HasPrefix(record, "{") && strings.HasSuffix(record, "}"):
			handle(gjson.Result{Type: gjson.JSON, Raw: record})
		case record != "":
			r.skip("line that is not JSON")
		}
		r.Offset += int64(size)
	}
	return r.ctx.Err()
}

// readLine returns the next line and its size. Of a line over MaxRecord it returns only the size.
func readLine(from *bufio.Reader) (line []byte, size int, err error) {
	var parts [][]byte
	for {
		line, err = from.ReadSlice('\n')
		size += len(line)
		more := errors.Is(err, bufio.ErrBufferFull)
		switch {
		case size > MaxRecord:
			parts, line = nil, nil
		case more:
			parts = append(parts, bytes.Clone(line))
		case parts != nil:
			line = bytes.Join(append(parts, line), nil)
		}
		if !more {
			return line, size, err
		}
	}
}

// checksum covers both ends of the first size bytes, which tells an append from a rewrite.
func checksum(file *os.File, size int64) (sum uint32) {
	edge := make([]byte, min(size, 4<<10))
	for _, at := range []int64{0, size - int64(len(edge))} {
		n, _ := file.ReadAt(edge, at) // A short read gives another sum, as it should.
		sum = crc32.Update(sum, crc32.IEEETable, edge[:n])
	}
	return sum
}

// readFile returns a regular file of at most limit bytes.
func readFile(path string, limit int64) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > limit {
		return "", fmt.Errorf("%s is not a regular file of at most %d MiB", path, limit>>20)
	}
	data, err := os.ReadFile(path)
	return strings.TrimPrefix(string(data), byteOrderMark), err
}

func readJSON(path string) (gjson.Result, error) {
	data, err := readFile(path, maxDocument)
	if err == nil && !gjson.Valid(data) {
		err = fmt.Errorf("%s is not valid JSON", path)
	}
	return gjson.Parse(data), err
}

// savedOutput returns the long output that a host moved to a file in dir, or else the preview. Of
// the path that the transcript gives, only the last element counts: it must not lead elsewhere.
func savedOutput(dir, path, preview string) string {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return preview
	}
	defer func() { _ = root.Close() }()
	name := path[strings.LastIndexAny(path, `/\`)+1:]
	if info, err := root.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > MaxRecord {
		return preview
	}
	data, err := root.ReadFile(name)
	if err != nil {
		return preview
	}
	return string(data)
}
