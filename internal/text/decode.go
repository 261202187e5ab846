// Package text turns bytes into text, cuts text to a budget, and makes it safe
// for a terminal. Lengths and offsets count Unicode code points.
package text

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNotFile reports a folder, pipe or device where a file was expected.
var ErrNotFile = errors.New("not a regular file")

// Decode returns data as text without its byte-order mark, from UTF-16 if the
// mark says so. Bytes that are not UTF-8 are kept as they are.
func Decode(data []byte) string {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // neither decoder can fail
	return string(decoded)
}

// ReadFile reads and decodes a regular file of at most limit bytes.
func ReadFile(path string, limit int64) (string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is %w", path, ErrNotFile)
	case info.Size() > limit:
		return "", fmt.Errorf("%s has %d bytes, over the limit of %d; shorten it", path, info.Size(), limit)
	}
	data, err := os.ReadFile(path)
	return Decode(data), err
}
