package install

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonDocument is JSON that may have comments and trailing commas.
type jsonDocument struct {
	habits
	root hujson.Value
	unit string // one level of indentation
}

func parseJSON(data []byte) (*jsonDocument, error) {
	h, data, err := readHabits(data)
	if err != nil {
		return nil, err
	}
	// A file of nothing but comments is an empty object. The parser wants a line
	// comment ended, so it gets one more newline, which bytes takes back.
	if _, err := hujson.Parse(slices.Concat(data, []byte("\nnull"))); err == nil {
		if len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
			data = slices.Concat(data, []byte(h.newline))
		}
		data = slices.Concat(data, []byte("{}"+h.newline))
	}
	d := &jsonDocument{habits: h, unit: "  "}
	if d.root, err = hujson.Parse(slices.Concat(data, []byte("\n"))); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if d.root.Value.Kind() != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	d.unit = cmp.Or(d.top().inner(""), d.unit)
	return d, nil
}

func (d *jsonDocument) bytes() []byte {
	return bytes.TrimSuffix(append([]byte(d.mark), d.root.Pack()...), []byte("\n"))
}

// top is the root object. A file on one line stays on one line.
func (d *jsonDocument) top() node {
	n := node{doc: d, Value: &d.root}
	n.flat = len(n.items()) > 0 && !n.spansLines()
	return n
}

// find returns the node at path, if there is one.
func (d *jsonDocument) find(path ...string) (n node, found bool) {
	n = d.top()
	for _, name := range path {
		i := n.index(name)
		if i < 0 {
			return n, false
		}
		n = n.child(i)
	}
	return n, true
}

func (d *jsonDocument) get(path ...string) any {
	if n, found := d.find(path...); found {
		return n.decode()
	}
	return nil
}

func (d *jsonDocument) set(value any, path ...string) error {
	n := d.top()
	for depth, name := range path {
		if n.Value.Value.Kind() != '{' {
			return fmt.Errorf("%q is not an object", strings.Join(path[:depth], "."))
		}
		last, wanted := depth == len(path)-1, value
		if !last {
			wanted = struct{}{}
		}
		i := n.index(name)
		if i < 0 {
			i = n.push(name, wanted)
		}
		n = n.child(i)
		if last && !equal(n.decode(), value) || n.Value.Value.Kind() == 'n' {
			n.Value.Value = n.render(wanted)
		}
	}
	return nil
}

func (d *jsonDocument) remove(path ...string) error {
	if parent, found := d.find(path[:len(path)-1]...); found {
		if i := parent.index(path[len(path)-1]); i >= 0 {
			parent.drop(i)
		}
	}
	return nil
}

func (n node) decode() (v any) {
	plain := hujson.Value{Value: n.Value.Value}.Clone()
	plain.Standardize()
	_ = json.Unmarshal(plain.Pack(), &v) // it has been parsed; a number out of range is of no interest
	return v
}
