package configedit

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"smol/internal/textfile"
)

// jsonDocument is JSON that may have comments and trailing commas.
type jsonDocument struct {
	file    textfile.File
	root    hujson.Value
	newline string
	unit    string // one level of indentation
}

func parseJSON(file textfile.File) (Document, error) {
	d := &jsonDocument{file: file, newline: newline(file)}
	source := file.Text
	if _, err := hujson.Parse([]byte(source + "\nnull")); err == nil {
		// Only comments can stand before another value, so the file gets its first object.
		if source != "" && !strings.HasSuffix(source, "\n") {
			source += d.newline
		}
		source += "{}" + d.newline
	}
	// The parser wants a last line comment ended, so it gets one more newline, which Bytes takes back.
	root, err := hujson.Parse([]byte(source + "\n"))
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	d.root = root
	d.unit = cmp.Or(d.top().itemIndent(""), "  ")
	return d, nil
}

func (d *jsonDocument) Bytes() ([]byte, error) {
	return d.file.Encode(strings.TrimSuffix(string(d.root.Pack()), "\n"))
}

// top is the root object. A file on one line stays on one line.
func (d *jsonDocument) top() node {
	n := node{doc: d, Value: &d.root}
	n.flat = len(n.items()) > 0 && !n.spansLines()
	return n
}

func (d *jsonDocument) find(path ...string) (n node, found bool) {
	n = d.top()
	for _, key := range path {
		i := n.index(key)
		if i < 0 {
			return n, false
		}
		n = n.child(i)
	}
	return n, true
}

func (d *jsonDocument) Get(path ...string) any {
	if n, found := d.find(path...); found {
		return n.decode()
	}
	return nil
}

func (d *jsonDocument) Set(value any, path ...string) error {
	n := d.top()
	for depth, key := range path {
		isLast := depth == len(path)-1
		var wanted any = struct{}{}
		if isLast {
			wanted = value
		}
		i := n.index(key)
		if i < 0 && n.kind() != '{' {
			return fmt.Errorf("%q is not an object", strings.Join(path[:depth], "."))
		}
		if i < 0 {
			i = n.push(key, wanted)
		}
		n = n.child(i)
		if n.kind() == 'n' || isLast && !Equal(n.decode(), value) {
			n.replace(wanted)
		}
	}
	return nil
}

func (d *jsonDocument) Append(table any, path ...string) error {
	if d.Get(path...) == nil {
		if err := d.Set([]any{}, path...); err != nil {
			return err
		}
	}
	list, _ := d.find(path...)
	if list.kind() != '[' {
		return notAList(path)
	}
	list.push("", table)
	return nil
}

func notAList(path []string) error { return fmt.Errorf("%q is not a list", strings.Join(path, ".")) }

func (d *jsonDocument) Remove(path ...string) error {
	if parent, found := d.find(path[:len(path)-1]...); found {
		if i := parent.index(path[len(path)-1]); i >= 0 {
			parent.drop(i)
		}
	}
	return nil
}

func (n node) decode() (value any) {
	plain := hujson.Value{Value: n.Value.Value}.Clone()
	plain.Standardize()
	_ = json.Unmarshal(plain.Pack(), &value) // it has been parsed; a number out of range is of no interest
	return value
}
