package textfile

import (
	"bufio"
	"bytes"
	"errors"
)

// ErrLongLine reports a line over a [LineReader]'s limit.
var ErrLongLine = errors.New("line over the size limit")

// tailSize is how many of a long line's last bytes SkipRest returns.
const tailSize = 1024

// A LineReader reads a stream line by line, and never holds much more than its limit.
type LineReader struct {
	// Offset counts the bytes that have been read or skipped.
	Offset int64

	in    *bufio.Reader
	limit int
	tail  []byte // the end of the long line so far
	end   error  // how the last read of the long line ended
}

// NewLineReader reads lines of at most limit bytes, not counting the line end.
func NewLineReader(in *bufio.Reader, limit int) *LineReader {
	return &LineReader{in: in, limit: limit}
}

// Next returns the next line with its line end, valid until the next call.
// Whatever follows the last line end comes with [io.EOF].
//
// As soon as a line passes the limit, Next returns its beginning with
// [ErrLongLine]. The caller must then call [LineReader.SkipRest].
func (r *LineReader) Next() ([]byte, error) {
	var parts [][]byte
	for size := 0; ; {
		part, err := r.in.ReadSlice('\n')
		r.Offset += int64(len(part))
		tooLong := size+len(bytes.TrimRight(part, "\r\n")) > r.limit
		size += len(part)
		if !tooLong && errors.Is(err, bufio.ErrBufferFull) {
			parts = append(parts, bytes.Clone(part))
			continue
		}
		parts = append(parts, part)
		switch {
		case tooLong:
			r.tail = bytes.Join(parts[max(0, len(parts)-2):], nil)
			r.end = err
			return parts[0], ErrLongLine
		case len(parts) == 1:
			return part, err
		}
		return bytes.Join(parts, nil), err
	}
}

// SkipRest reads past the rest of a long line and returns its last 1,024 bytes.
// The error is [io.EOF] if the line has no line end.
func (r *LineReader) SkipRest() (tail []byte, err error) {
	for errors.Is(r.end, bufio.ErrBufferFull) {
		var part []byte
		part, r.end = r.in.ReadSlice('\n')
		r.Offset += int64(len(part))
		kept := copy(r.tail, lastBytes(r.tail))
		r.tail = append(r.tail[:kept], part...)
	}
	return lastBytes(r.tail), r.end
}

func lastBytes(line []byte) []byte { return line[max(0, len(line)-tailSize):] }
