// Package configedit changes values in a JSON, TOML or YAML file that people edit. Comments, order,
// indentation, line ends and encoding stay as they were. An edit that cannot keep that promise is refused.
package configedit

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"reflect"
	"strconv"

	"smol/internal/textfile"
)

// A Document is a file of settings. A path names a value in it: a key for
// each table on the way, and a decimal index for each list.
type Document interface {
	// Get returns the value at path, or nil. Tables are map[string]any, and lists []any.
	Get(path ...string) any
	// Set changes one value, and makes the tables above it. An equal value changes no byte.
	Set(value any, path ...string) error
	// Append adds a table to the list at path, and makes the list if there is none.
	Append(table any, path ...string) error
	// Remove takes out the value at path, if there is one. Comments on lines of their own stay.
	Remove(path ...string) error
	// Bytes returns the file's new content.
	Bytes() ([]byte, error)
}

// Parse reads data in the syntax that the file's name implies: TOML, YAML, or else JSON with
// comments. No data is an empty document. An error's subject is "it", and does not name the file.
func Parse(name string, data []byte) (Document, error) {
	file := textfile.Parse(data)
	switch filepath.Ext(name) {
	case ".toml":
		return parseSpliced(file, tomlSyntax{})
	case ".yaml", ".yml":
		return parseSpliced(file, yamlSyntax{})
	}
	return parseJSON(file)
}

// newline is the line end for new lines. A lone CR ends no comment in JSON or TOML, so it is never written.
func newline(file textfile.File) string {
	if file.Newline() == "\r\n" {
		return "\r\n"
	}
	return "\n"
}

// JSON encodes strings, numbers, and lists and tables of them as a person
// would: on one line, with & and < as themselves.
func JSON(value any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // a value that JSON cannot hold, such as NaN, gives ""
	return string(bytes.TrimSpace(out.Bytes()))
}

// Equal compares two values as JSON, whatever their Go types.
func Equal(a, b any) bool { return reflect.DeepEqual(decoded(a), decoded(b)) }

// decoded returns value in the types that Get returns. A value that JSON cannot hold stays as it is.
func decoded(value any) any {
	var plain any
	if json.Unmarshal([]byte(JSON(value)), &plain) != nil {
		return value
	}
	return plain
}

// Lookup follows path through a value that Get returned. It returns nil if the path leads nowhere.
func Lookup(value any, path ...string) any {
	for _, key := range path {
		switch container := value.(type) {
		case map[string]any:
			value = container[key]
		case []any:
			i := listIndex(key, len(container))
			if i < 0 {
				return nil
			}
			value = container[i]
		default:
			return nil
		}
	}
	return value
}

// listIndex returns the index that key names in a list of this length, or -1.
func listIndex(key string, length int) int {
	i, err := strconv.Atoi(key)
	if err != nil || i < 0 || i >= length {
		return -1
	}
	return i
}

// Strings returns the strings in a list that Get returned, or a lone string as a list.
func Strings(value any) (all []string) {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	for _, item := range list {
		if s, isString := item.(string); isString {
			all = append(all, s)
		}
	}
	return all
}
