package transcript

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"

	"smol/internal/textfile"
)

// MaxRecord is the most bytes of one record, or of one file of saved output, that are read.
const MaxRecord = 32 << 20

var lineBuffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 512<<10) }}

// lines hands each new record of the source, a JSON Lines file, to handle, with r.Offset at the
// record's start. A file whose name ends in .zst is unpacked, and always read whole.
func (r *reader) lines(handle func(record gjson.Result)) error {
	file, err := os.Open(r.source.Name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if strings.HasSuffix(file.Name(), ".zst") {
		return r.packedLines(file, handle)
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	// A file that changed without growing was edited.
	if r.Offset == 0 || size <= r.Offset || edgeChecksum(file, r.Offset) != r.Check {
		r.restart()
	}
	if _, err := file.Seek(r.Offset, io.SeekStart); err != nil {
		return err
	}
	if err := r.scan(file, handle); err != nil {
		return err
	}
	r.Check = edgeChecksum(file, r.Offset)
	return nil
}

// settleAt makes the next read of a JSON Lines file begin at an earlier record.
func (r *reader) settleAt(offset int64) error {
	file, err := os.Open(r.source.Name)
	if err != nil {
		return err
	}
	r.Offset, r.Check = offset, edgeChecksum(file, offset)
	r.settle()
	return file.Close()
}

func (r *reader) packedLines(file *os.File, handle func(gjson.Result)) error {
	r.restart()
	unpacked, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxDocument))
	if err != nil {
		return err
	}
	defer unpacked.Close()
	if r.scan(unpacked, handle) != nil {
		r.skip("damaged compressed file")
	}
	return r.ctx.Err()
}

// scan hands each record of a stream to handle, and advances r.Offset past it.
func (r *reader) scan(from io.Reader, handle func(gjson.Result)) error {
	buffer := lineBuffers.Get().(*bufio.Reader)
	defer lineBuffers.Put(buffer)
	buffer.Reset(from)
	lines, start := textfile.NewLineReader(buffer, MaxRecord), r.Offset
	for r.ctx.Err() == nil {
		line, err := lines.Next()
		tooLong := errors.Is(err, textfile.ErrLongLine)
		if tooLong {
			_, err = lines.SkipRest()
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		line = trimRecord(line)
		switch {
		case err != nil && (tooLong || !json.Valid(line)):
			return nil // The file ends here, or the host is still writing this line.
		case tooLong:
			r.skip(overLimit)
		case bytes.HasPrefix(line, []byte("{")) && bytes.HasSuffix(line, []byte("}")):
			handle(gjson.Result{Type: gjson.JSON, Raw: string(line)})
		case len(line) > 0:
			r.skip("line that is not JSON")
		}
		r.Offset = start + lines.Offset
	}
	return r.ctx.Err()
}

func trimRecord(line []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))) }

// recordsAt visits the records of a JSON Lines file from an offset on, until visit returns false.
// It is for looking something up, so a file that cannot be read just has no records.
func recordsAt(path string, offset int64, visit func(gjson.Result) bool) {
	file, err := os.OpenFile(path, textfile.ReadOnly, 0)
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }()
	lines := textfile.NewLineReader(bufio.NewReader(io.NewSectionReader(file, offset, maxDocument)), MaxRecord)
	for {
		line, err := lines.Next()
		if !visit(gjson.ParseBytes(trimRecord(line))) || err != nil {
			return
		}
	}
}

// edgeChecksum covers both ends of the first size bytes, which tells an append from a rewrite.
func edgeChecksum(file *os.File, size int64) (sum uint32) {
	edge := make([]byte, min(size, 4<<10))
	for _, at := range []int64{0, size - int64(len(edge))} {
		n, _ := file.ReadAt(edge, at) // A short read gives another sum, as it should.
		sum = crc32.Update(sum, crc32.IEEETable, edge[:n])
	}
	return sum
}
