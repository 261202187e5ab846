package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"path/filepath"
	"reflect"
	"unicode/utf8"

	"github.com/tidwall/pretty"
)

// A document is a settings file that is edited in place.
type document interface {
	// get returns the decoded value at path, or nil.
	get(path ...string) any
	// set changes one value and makes the tables above it. An equal value changes no byte.
	set(value any, path ...string) error
	// remove takes out the table at path. Comments on lines of their own stay.
	remove(path ...string) error
	bytes() []byte
}

const byteOrderMark = "\ufeff"

func parseDocument(path string, data []byte) (document, error) {
	if filepath.Ext(path) == ".toml" {
		return parseTOML(data)
	}
	return parseJSON(data)
}

// habits are how a file's editor saved it.
type habits struct{ mark, newline string }

// readHabits also returns data without its byte-order mark.
func readHabits(data []byte) (habits, []byte, error) {
	h := habits{newline: "\n"}
	if len(data) > 1 && !utf8.Valid(data[:2]) && bytes.IndexByte(data, 0) >= 0 {
		return h, nil, errors.New("it is saved as UTF-16; save it as UTF-8")
	}
	if bytes.Contains(data, []byte("\r\n")) {
		h.newline = "\r\n"
	}
	data, marked := bytes.CutPrefix(data, []byte(byteOrderMark))
	if marked {
		h.mark = byteOrderMark
	}
	return h, data, nil
}

// encode writes JSON as a person would, with & and < as themselves.
func encode(v any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // only strings, numbers, and lists and maps of them come here
	return bytes.TrimSpace(out.Bytes())
}

// readable is the text of a JSON file of smol's own.
func readable(v any) []byte { return pretty.Pretty(encode(v)) }

// equal compares a decoded value with one of ours, whatever their Go types.
func equal(a, b any) bool {
	var x, y any
	return json.Unmarshal(encode(a), &x) == nil && json.Unmarshal(encode(b), &y) == nil && reflect.DeepEqual(x, y)
}

// dig follows path through decoded tables.
func dig(v any, path ...string) any {
	for _, name := range path {
		table, _ := v.(map[string]any)
		v = table[name]
	}
	return v
}

// texts returns the strings in a decoded list, or a lone string as a list.
func texts(v any) []string {
	list, ok := v.([]any)
	if !ok {
		list = []any{v}
	}
	var all []string
	for _, item := range list {
		if s, ok := item.(string); ok {
			all = append(all, s)
		}
	}
	return all
}
