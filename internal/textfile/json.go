package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"smol/internal/text"
)

// DecodeJSON decodes JSON that people edit: comments and trailing commas are
// allowed, and a source that holds no value leaves v as it is. It refuses what
// package json would drop or alter in silence: a key given twice, and a string
// that is not UTF-8. The error does not name the file.
func DecodeJSON(source string, v any) error { return decodeJSON(source, v, false) }

// DecodeJSONStrict is [DecodeJSON], and also refuses a key that v has no field for.
func DecodeJSONStrict(source string, v any) error { return decodeJSON(source, v, true) }

func decodeJSON(source string, v any, strict bool) error {
	source = text.LF(source) + "\n" // a line comment needs a line end
	if _, err := hujson.Parse([]byte(source + "null")); err == nil {
		return nil // only white space and comments can stand before another value
	}
	root, err := hujson.Parse([]byte(source))
	if err != nil && strings.Contains(err.Error(), "invalid literal") && strings.Contains(err.Error(), `\`) {
		return fmt.Errorf("%w; %s", explain(err), backslashAdvice)
	} else if err != nil {
		return explain(err)
	}
	if err := checkValues(source, &root, strict); err != nil {
		return err
	}
	root.Standardize()
	decoder := json.NewDecoder(bytes.NewReader(root.Pack()))
	if strict {
		decoder.DisallowUnknownFields()
	}
	return explain(decoder.Decode(v))
}

const backslashAdvice = `in a path, write each \ as \\ or as /`

// checkValues reports the first string that is not UTF-8, path like "C:\temp" or key that is given twice.
// Under strict the root's keys are a struct's fields, which package json matches in any letter case.
func checkValues(source string, root *hujson.Value, strict bool) error {
	lineOf := func(v *hujson.Value) int { return 1 + strings.Count(source[:v.StartOffset], "\n") }
	for value := range root.All() {
		switch content := value.Value.(type) {
		case hujson.Literal:
			if !utf8.Valid(content) {
				return fmt.Errorf("line %d is not UTF-8, as JSON must be", lineOf(value))
			}
			if hasDrive := len(content) > 4 && content[2] == ':'; strict && hasDrive && strings.ContainsAny(content.String(), "\b\f\n\r\t") {
				return fmt.Errorf("line %d has a control character in the path %s; %s", lineOf(value), content, backslashAdvice)
			}
		case *hujson.Object:
			seen := map[string]bool{}
			for _, member := range content.Members {
				key := member.Name.Value.(hujson.Literal).String()
				if strict && value == root {
					key = strings.ToLower(key)
				}
				if seen[key] {
					return fmt.Errorf("line %d gives %q a second time, so one of the two would be ignored", lineOf(&member.Name), key)
				}
				seen[key] = true
			}
		}
	}
	return nil
}

// explain words a decoding error without Go's type names.
func explain(err error) error {
	wrong, isWrongType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case err == nil:
		return nil
	case !isWrongType:
		return errors.New(strings.TrimPrefix(strings.TrimPrefix(err.Error(), "json: "), "hujson: "))
	case wrong.Field == "":
		return errors.New("expected an object, found " + wrong.Value)
	}
	return fmt.Errorf("%q cannot be a JSON %s", wrong.Field, wrong.Value)
}
