package transcript

import (
	"encoding/json"
	"os"

	"github.com/tidwall/gjson"

	"smol/internal/pathname"
	"smol/internal/textfile"
)

// maxDocument bounds a file that holds a whole session as one JSON value.
const maxDocument = 256 << 20

// document starts the read over and returns the source, a file of one JSON value. A file that the
// host is just rewriting gives an error, and is read when it next changes.
func (r *reader) document() (gjson.Result, error) {
	value, err := readJSON(r.source.Name)
	if err == nil {
		r.restart()
	}
	return value, err
}

// readJSON returns the value in a file. With an error the value is empty, which suits a file that is optional.
func readJSON(path string) (gjson.Result, error) {
	data, err := textfile.ReadBytes(path, maxDocument)
	if err != nil {
		return gjson.Result{}, err
	}
	return parseJSON("it", textfile.ToUTF8(data)) // Whoever reports the error names the file.
}

// parseJSON returns the value in data. name says in an error where the data is from.
func parseJSON(name string, data []byte) (gjson.Result, error) {
	if !json.Valid(data) { // gjson.Valid recurses without a limit, so deep nesting would end the process.
		return gjson.Result{}, DamageError(name + " is not valid JSON")
	}
	return gjson.ParseBytes(data), nil
}

// savedOutput returns the long output that a host moved to a file in dir, or else the preview. Of
// the path that the transcript gives, only the last element counts: it must not lead elsewhere.
func savedOutput(dir, path, preview string) string {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return preview
	}
	defer func() { _ = root.Close() }()
	name := pathname.Base(path)
	if info, err := root.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > MaxRecord {
		return preview
	}
	data, err := root.ReadFile(name)
	if err != nil {
		return preview
	}
	return textfile.Decode(data)
}
