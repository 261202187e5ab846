package mcp

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"

	"smol/internal/textfile"
)

// MaxRequest is the size of the largest request, in bytes.
const MaxRequest = 8 << 20

// headSize is how many bytes at the start of a refused request are searched for its id.
const headSize = 1024

// eachLine passes on every line that is not blank, without a byte-order mark.
// One over MaxRequest is refused on out, and the rest of it is read but not kept.
func eachLine(in io.Reader, out io.Writer, pass func(line []byte) error) error {
	lines := textfile.NewLineReader(bufio.NewReaderSize(in, 64<<10), MaxRequest)
	for {
		line, err := lines.Next()
		if errors.Is(err, textfile.ErrLongLine) {
			err = refuse(lines, out, line[:headSize])
		} else if message := bytes.TrimSpace(textfile.ToUTF8(line)); len(message) > 0 {
			if err := pass(append(message, '\n')); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// refuse answers an oversized request that begins with head, and skips to its end. The answer
// needs the request's id, or the client waits for ever. Some clients put the id last.
func refuse(lines *textfile.LineReader, out io.Writer, head []byte) error {
	id := gjson.GetBytes(head, "id").Raw
	idIsFirst := gjson.Valid(id)
	if idIsFirst {
		writeRefusal(out, id)
	}
	tail, err := lines.SkipRest()
	if !idIsFirst {
		writeRefusal(out, trailingID(tail))
	}
	return err
}

// trailingID finds an id that only short string members follow, or returns null.
func trailingID(tail []byte) string {
	pattern := regexp.MustCompile(`"id"\s*:\s*(-?\d+|"[^"\\]*")\s*(,\s*"\w+"\s*:\s*"[^"]*"\s*)*}\s*$`)
	if found := pattern.FindSubmatch(tail); found != nil && gjson.ValidBytes(found[1]) {
		return string(found[1])
	}
	return "null"
}

// writeRefusal ignores an error: a client that cannot be written to has gone, and its input ends next.
func writeRefusal(out io.Writer, id string) {
	message := fmt.Sprintf("The request is over the limit of %d MiB; nothing was done. Send less in one call.", MaxRequest>>20)
	_, _ = fmt.Fprintf(out, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`+"\n", id, mcp.INVALID_REQUEST, message)
}
