package tools

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"smol/internal/text"
)

// decodeArguments takes a model's arguments as they were meant, and checks them.
func decodeArguments(params []Param, raw []byte) (map[string]any, error) {
	return decodeObject(params, gjson.ParseBytes(raw))
}

func decodeObject(params []Param, object gjson.Result) (map[string]any, error) {
	object = unquote(object)
	if !object.IsObject() && !isEmpty(object) {
		return nil, errors.New("the arguments must be a JSON object")
	}
	given := object.Map()
	if err := checkKeys(params, given); err != nil {
		return nil, err
	}
	args := map[string]any{}
	for _, p := range params {
		value := given[p.Name]
		switch {
		case !isEmpty(value), p.KeepEmpty && value.Type == gjson.String:
			decoded, err := p.decode(value)
			if err != nil {
				return nil, err
			}
			args[p.Name] = decoded
		case p.Required:
			return nil, fmt.Errorf("%s is required", p.Name)
		case p.Default != nil:
			args[p.Name] = p.Default
		}
	}
	return args, nil
}

// checkKeys refuses unknown keys, except those that hosts add:
// Gemini CLI's wait_for_previous, and any that starts with _.
func checkKeys(params []Param, given map[string]gjson.Result) error {
	var known, unknown []string
	for _, p := range params {
		known = append(known, p.Name)
	}
	for key := range given {
		if !slices.Contains(known, key) && key != "wait_for_previous" && !strings.HasPrefix(key, "_") {
			unknown = append(unknown, strconv.Quote(text.Clip(key, 40)))
		}
	}
	if unknown == nil {
		return nil
	}
	slices.Sort(unknown)
	listed := text.Clip(strings.Join(unknown, ", "), 300)
	return fmt.Errorf("unknown argument %s (the arguments are %s)", listed, strings.Join(known, ", "))
}

func (p Param) decode(value gjson.Result) (any, error) {
	switch p.Type {
	case Integer:
		n, err := strconv.ParseFloat(strings.TrimSpace(value.String()), 64)
		if err != nil || n != math.Trunc(n) {
			return nil, p.wrong(value.String(), "a whole number")
		}
		if n < 0 {
			return nil, p.wrong(value.String(), "a whole number that is not negative")
		}
		if n == 0 && p.NotZero { // Models send 0 for a number that they do not need.
			return p.Default, nil
		}
		return int(min(n, float64(cmp.Or(p.Max, math.MaxInt32)))), nil
	case Boolean:
		b, err := strconv.ParseBool(strings.TrimSpace(value.String()))
		if err != nil {
			return nil, p.wrong(value.String(), "true or false")
		}
		return b, nil
	case List:
		return p.decodeList(unquote(value))
	case Objects:
		return p.decodeObjects(unquote(value))
	}
	switch value.Type {
	case gjson.JSON:
		return nil, p.wrong(value.Raw, "a string")
	case gjson.String:
		return p.choose(value.Str)
	}
	return p.choose(value.Raw) // a number or truth value as it was written: 1.10 stays 1.10
}

func (p Param) decodeList(list gjson.Result) ([]string, error) {
	var items []string
	for _, element := range list.Array() {
		for _, word := range strings.Fields(strings.ReplaceAll(element.String(), ",", " ")) {
			item, err := p.choose(word)
			if err != nil {
				return nil, err
			}
			items = append(items, item)
		}
	}
	return items, nil
}

func (p Param) decodeObjects(list gjson.Result) ([]map[string]any, error) {
	if list.Type != gjson.JSON {
		return nil, p.wrong(list.String(), "a list of objects")
	}
	var objects []map[string]any
	for i, element := range list.Array() {
		object, err := decodeObject(p.Fields, element)
		if err != nil {
			return nil, fmt.Errorf("%s, item %d: %w", p.Name, i+1, err)
		}
		objects = append(objects, object)
	}
	return objects, nil
}

// choose returns the one of the enum's values that s spells, or s if any value will do.
func (p Param) choose(s string) (string, error) {
	if p.Enum == nil {
		return s, nil
	}
	for _, choice := range p.Enum {
		if strings.EqualFold(choice, strings.TrimSpace(s)) {
			return choice, nil
		}
	}
	return "", p.wrong(s, "one of "+strings.Join(p.Enum, ", "))
}

func (p Param) wrong(got, want string) error {
	return fmt.Errorf("%s must be %s, not %q", p.Name, want, text.Clip(got, 20))
}

// unquote opens an array or object that was sent as a JSON string.
func unquote(value gjson.Result) gjson.Result {
	if value.Type == gjson.String && gjson.Valid(value.Str) {
		if inner := gjson.Parse(value.Str); inner.Type == gjson.JSON {
			return inner
		}
	}
	return value
}

// isEmpty reports null, "" and [], which models send for arguments that they do not need.
func isEmpty(value gjson.Result) bool {
	return value.String() == "" || value.IsArray() && !value.Get("0").Exists()
}
