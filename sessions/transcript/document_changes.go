package transcript

import (
	"bytes"
	"cmp"
	"encoding/json"

	"github.com/tidwall/gjson"

	"smol/internal/textfile"
)

// The kinds of change in a log.
const (
	changeAll    = iota // v is the document
	changeSet           // v is the value at the path k
	changeAppend        // the list at k is cut to the length i, if that is given, and gets the items of v
	changeDelete
)

// replayChanges returns the document that a log of changes describes. It is broken if a line is not whole,
// as the last one is while VS Code writes it.
func replayChanges(path string) (value gjson.Result, broken bool, err error) {
	const deepest = 32
	data, err := textfile.ReadBytes(path, maxDocument)
	if err != nil {
		return gjson.Result{}, false, err
	}
	var document any
	for line := range bytes.Lines(data) {
		change, err := parseJSON(path, trimRecord(line))
		if at := change.Get("k").Array(); err == nil && len(at) <= deepest {
			document = applyChange(document, at, change)
		}
		broken = broken || err != nil
	}
	if broken && document == nil {
		return gjson.Result{}, true, errNoRecords
	}
	data, err = json.Marshal(document)
	return gjson.ParseBytes(data), broken, err
}

// applyChange returns a value with the change made at a path below it.
func applyChange(value any, at []gjson.Result, change gjson.Result) any {
	if len(at) == 0 {
		return changedValue(value, change)
	}
	switch opened := openValue(value).(type) {
	case map[string]any:
		opened[at[0].Str] = applyChange(opened[at[0].Str], at[1:], change)
		return opened
	case []any:
		if i := int(at[0].Int()); i >= 0 && i < len(opened) {
			opened[i] = applyChange(opened[i], at[1:], change)
		}
		return opened
	}
	return value
}

func changedValue(old any, change gjson.Result) any {
	given := json.RawMessage(cmp.Or(change.Get("v").Raw, "null"))
	switch change.Get("kind").Int() {
	case changeAll, changeSet:
		return given
	case changeAppend:
		list, _ := openValue(old).([]any)
		if length := change.Get("i"); length.Exists() {
			list = list[:min(len(list), max(0, int(length.Int())))]
		}
		items, _ := openValue(given).([]any)
		return append(list, items...)
	case changeDelete:
		return nil
	}
	return old
}

// openValue decodes one level of a value. Most of a chat is never changed, and so stays undecoded.
func openValue(value any) any {
	raw, isRaw := value.(json.RawMessage)
	if !isRaw {
		return value
	}
	parsed := gjson.ParseBytes(raw)
	object, list := map[string]any{}, []any{}
	for key, inner := range parsed.ForEach {
		if parsed.IsObject() {
			object[key.Str] = json.RawMessage(inner.Raw)
		} else {
			list = append(list, json.RawMessage(inner.Raw))
		}
	}
	switch {
	case parsed.IsObject():
		return object
	case parsed.IsArray():
		return list
	}
	return value
}
