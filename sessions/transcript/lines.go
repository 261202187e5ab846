package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"math"
	"os"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"smol/internal/textfile"
)

// MaxRecord is the most bytes of one record, or of one file of saved output, that are read.
const MaxRecord = 32 << 20

const (
	// maxJunk is how many bytes without a record end the read of a file. No host writes a line of that length.
	maxJunk = 512 << 20
	// junkLineCost counts toward maxJunk for each line, since short lines take longer than their bytes.
	junkLineCost = 256
)

var errNoRecords = DamageError("it has no line of JSON")

var lineBuffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 512<<10) }}

// lines hands each new record of the source, a JSON Lines file, to handle, with r.Offset at the
// record's start. A file whose name ends in .zst is unpacked, and always read whole.
func (r *reader) lines(handle func(record gjson.Result)) error {
	file, err := os.Open(r.source.Name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if strings.HasSuffix(file.Name(), ".zst") {
		return r.packedLines(io.NewSectionReader(file, 0, size), handle)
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

func (r *reader) packedLines(file *io.SectionReader, handle func(gjson.Result)) error {
	r.restart()
	err := unpack(file, math.MaxInt64, func(unpacked io.Reader) error {
		err := r.scan(unpacked, handle)
		if err != nil && r.Offset > 0 { // The records so far are whole.
			r.skip("damaged compressed file")
			return nil
		}
		return err
	})
	return cmp.Or(r.ctx.Err(), err)
}

// scan hands each record of a stream to handle, and advances r.Offset past it.
func (r *reader) scan(from io.Reader, handle func(gjson.Result)) error {
	buffer := lineBuffers.Get().(*bufio.Reader)
	defer lineBuffers.Put(buffer)
	untilRecord := &io.LimitedReader{R: from, N: maxJunk}
	buffer.Reset(untilRecord)
	lines, start := textfile.NewLineReader(buffer, MaxRecord), r.Offset
	hasRecord := start > 0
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
		untilRecord.N -= junkLineCost
		switch {
		case err != nil && (tooLong || !json.Valid(line)): // The file ends here, or the host is still writing this line.
			return r.endOfLines(hasRecord, line, untilRecord.N <= 0)
		case tooLong:
			r.skip(overLimit)
		case looksWhole(line):
			hasRecord, untilRecord.N = true, maxJunk
			handle(gjson.Result{Type: gjson.JSON, Raw: string(line)})
		case len(line) > 0:
			r.skip("line that is not JSON")
		}
		r.Offset = start + lines.Offset
	}
	return r.ctx.Err()
}

// endOfLines tells a file that is damaged throughout from one that is empty, or whose first record is being written.
func (r *reader) endOfLines(hasRecord bool, unfinished []byte, gaveUp bool) error {
	r.Broken = r.Broken || gaveUp || len(unfinished) > 0
	hasJunk := gaveUp || len(r.Skipped) > 0 || len(unfinished) > 0 && unfinished[0] != '{'
	if hasJunk && !hasRecord {
		return errNoRecords
	}
	if gaveUp {
		r.skip("rest of a damaged file")
	}
	return nil
}

// looksWhole is a quick test for a record. A block of zeros, as a crash leaves, can join the ends of two.
func looksWhole(line []byte) bool {
	return bytes.HasPrefix(line, []byte("{")) && bytes.HasSuffix(line, []byte("}")) && bytes.IndexByte(line, 0) < 0
}

// trimRecord also drops the zeros that a crash left at the end of a file, if the host has appended a record to them.
func trimRecord(line []byte) []byte {
	if rest := bytes.TrimLeft(line, "\x00"); bytes.HasPrefix(rest, []byte("{")) {
		line = rest
	}
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
}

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
