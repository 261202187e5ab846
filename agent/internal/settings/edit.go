package settings

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"smol/internal/textfile"
)

// setString sets the member at path in a JSON file with comments.
func setString(old []byte, path []string, value string) ([]byte, error) {
	source := textfile.Decode(old)
	root, err := hujson.Parse([]byte(source + "\n"))
	if err != nil { // The file holds no value yet, at most comments.
		root, err = hujson.Parse([]byte(strings.TrimSpace(source+"\n{}") + "\n\n"))
	}
	if err != nil {
		return nil, err
	}
	indent := "\n"
	if strings.Contains(source, "\r\n") {
		indent = "\r\n"
	}
	node := &root
	for _, name := range path {
		node = member(node, name, indent)
		indent += "  "
	}
	node.Value = hujson.String(value)
	return bytes.TrimSuffix(root.Pack(), []byte("\n")), nil
}

// member returns the value of an object's member, which it adds on a line of its own if it is missing.
func member(parent *hujson.Value, name, indent string) *hujson.Value {
	object, ok := parent.Value.(*hujson.Object)
	if !ok {
		object = &hujson.Object{}
		parent.Value = object
	}
	if found := parent.Find("/" + name); found != nil {
		return found
	}
	if len(object.Members) == 0 && len(object.AfterExtra) == 0 {
		object.AfterExtra = hujson.Extra(indent)
	}
	// The new member goes first, so that no comment ends up beside the wrong one.
	object.Members = slices.Insert(object.Members, 0, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: hujson.Extra(indent + "  "), Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" ")},
	})
	return &object.Members[0].Value
}
