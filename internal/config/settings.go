package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"smol/internal/text"
)

// sections are the top-level keys of config.json. Each belongs to the package that reads it.
var sections = []string{"memory", "sessions", "agent", "mcpServers"}

// Section decodes one section of config.json into v, which keeps its values
// where the file is silent. An unknown key is an error: a misspelt exclusion
// must not pass for none.
func (e Env) Section(name string, v any) error {
	path := e.Data("config.json")
	var all map[string]json.RawMessage
	if err := ReadJSON(path, &all); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if !slices.Contains(sections, key) {
			return fmt.Errorf("%s has the unknown section %q; use %s", path, key, strings.Join(sections, ", "))
		}
	}
	if all[name] == nil {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(all[name]))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(v); err != nil {
		return fmt.Errorf("%s, section %q: %s; correct the file", path, name, explain(err))
	}
	return nil
}

// ReadJSON decodes a JSON file that people edit, comments and trailing commas
// allowed. A file that is missing or says nothing leaves v as it is.
func ReadJSON(path string, v any) error {
	content, err := text.ReadFile(path, maxFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	content = text.LF(content)
	if _, err := hujson.Parse([]byte(content + "\nnull")); err == nil {
		return nil // only white space and comments can stand before another value
	}
	data, err := hujson.Standardize([]byte(content + "\n"))
	if err == nil {
		err = json.Unmarshal(data, v)
	}
	if err != nil {
		return fmt.Errorf("%s: %s; correct the file", path, explain(err))
	}
	return nil
}

// explain words a decoding error without Go's type names.
func explain(err error) string {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return "expected an object, found " + wrong.Value
		}
		return fmt.Sprintf("%q cannot be a JSON %s", wrong.Field, wrong.Value)
	}
	return strings.TrimPrefix(strings.TrimPrefix(err.Error(), "json: "), "hujson: ")
}
