package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"
)

// MaxRequest is the size of the largest request, in bytes.
const MaxRequest = 8 << 20

// edge is how many bytes at each end of a refused request are searched for its id.
const edge = 1024

// eachLine passes on every line that is not blank, without a byte-order mark.
// One over MaxRequest is refused on out, and the rest of it is read but not kept.
func eachLine(in io.Reader, out io.Writer, pass func(line []byte) error) error {
	reader := bufio.NewReaderSize(in, 64<<10)
	for {
		var chunks [][]byte
		read, size, err := 0, 0, bufio.ErrBufferFull
		for errors.Is(err, bufio.ErrBufferFull) && size <= MaxRequest {
			var chunk []byte
			chunk, err = reader.ReadSlice('\n')
			chunks = append(chunks, bytes.Clone(chunk))
			read, size = read+len(chunk), read+len(bytes.TrimRight(chunk, "\r\n"))
		}
		if size > MaxRequest {
			err = refuse(reader, out, chunks[0], bytes.Join(chunks[len(chunks)-2:], nil), err)
		} else if line := bytes.TrimSpace(bytes.TrimPrefix(bytes.Join(chunks, nil), []byte("\ufeff"))); len(line) > 0 {
			err = cmp.Or(pass(append(line, '\n')), err)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// refuse answers an oversized request and skips to its end; err is that of the last read.
// The answer needs the request's id, or the client waits for ever. Some clients put it last.
func refuse(reader *bufio.Reader, out io.Writer, head, tail []byte, err error) error {
	answer := func(id string) {
		// A client that cannot be written to has gone, and its input ends next.
		_, _ = fmt.Fprintf(out, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":"The request is over the limit of %d MiB; nothing was done. Send less in one call."}}`+"\n",
			id, mcp.INVALID_REQUEST, MaxRequest>>20)
	}
	id := gjson.GetBytes(head[:edge], "id").Raw
	early := gjson.Valid(id)
	if early {
		answer(id)
	}
	for errors.Is(err, bufio.ErrBufferFull) {
		var chunk []byte
		chunk, err = reader.ReadSlice('\n')
		tail = append(append(tail[:0], tail[max(0, len(tail)-edge):]...), chunk...)
	}
	if !early {
		id = "null"
		last := regexp.MustCompile(`"id"\s*:\s*(-?\d+|"[^"\\]*")\s*(,\s*"\w+"\s*:\s*"[^"]*"\s*)*}\s*$`)
		if found := last.FindSubmatch(tail[max(0, len(tail)-edge):]); found != nil && gjson.ValidBytes(found[1]) {
			id = string(found[1])
		}
		answer(id)
	}
	return err
}
