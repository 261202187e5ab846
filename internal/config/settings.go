package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"smol/internal/textfile"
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
	if err := textfile.DecodeJSONStrict(string(all[name]), v); err != nil {
		return fmt.Errorf("%s, section %q: %w; correct the file", path, name, err)
	}
	return nil
}

// ReadJSON decodes a JSON file that people edit, comments and trailing commas
// allowed. A file that is missing or says nothing leaves v as it is.
func ReadJSON(path string, v any) error {
	content, err := textfile.Read(path, maxFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if err := textfile.DecodeJSON(content, v); err != nil {
		return fmt.Errorf("%s: %w; correct the file", path, err)
	}
	return nil
}
