package configedit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/pretty"
)

// A node is a JSON value that knows how it is laid out. hujson keeps comments
// and spaces, but leaves those of a new value to us.
type node struct {
	*hujson.Value
	doc    *jsonDocument
	indent string // of the line that it starts on
	flat   bool   // it lies in something written on one line
}

// An item is a member of an object or an element of an array. Space before it
// belongs to head, and space before its comma to value.
type item struct{ head, value *hujson.Value }

func (n node) items() (all []item) {
	switch v := n.Value.Value.(type) {
	case *hujson.Object:
		for i := range v.Members {
			all = append(all, item{&v.Members[i].Name, &v.Members[i].Value})
		}
	case *hujson.Array:
		for i := range v.Elements {
			all = append(all, item{&v.Elements[i], &v.Elements[i]})
		}
	}
	return all
}

// closing is the space before the closing bracket.
func (n node) closing() *hujson.Extra {
	if object, ok := n.Value.Value.(*hujson.Object); ok {
		return &object.AfterExtra
	}
	return &n.Value.Value.(*hujson.Array).AfterExtra
}

// kind is the first character of the value: { for an object, [ for an array, n for null.
func (n node) kind() hujson.Kind { return n.Value.Value.Kind() }

// index finds the item that key names, or returns -1. Of two members with one name, parsers take the last.
func (n node) index(key string) int {
	if n.kind() == '[' {
		return listIndex(key, len(n.items()))
	}
	for i, member := range slices.Backward(n.items()) {
		if member.head.Value.(hujson.Literal).String() == key {
			return i
		}
	}
	return -1
}

func (n node) child(i int) node {
	return node{Value: n.items()[i].value, doc: n.doc, indent: n.itemIndent(n.indent), flat: !n.spansLines()}
}

func (n node) spansLines() bool {
	return bytes.ContainsRune(*n.closing(), '\n') ||
		slices.ContainsFunc(n.items(), func(it item) bool { return bytes.ContainsRune(it.head.BeforeExtra, '\n') })
}

// itemIndent is the indentation of n's items. If none starts a line, it is otherwise.
func (n node) itemIndent(otherwise string) string {
	for _, it := range slices.Backward(n.items()) {
		if i := bytes.LastIndexByte(it.head.BeforeExtra, '\n'); i >= 0 {
			line := string(it.head.BeforeExtra[i+1:])
			return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		}
	}
	return otherwise
}

// render lays value out to stand in n's place.
func (n node) render(value any) hujson.ValueTrimmed {
	data := []byte(JSON(value))
	if !n.flat {
		data = pretty.PrettyOptions(data, &pretty.Options{Width: 120, Prefix: n.indent, Indent: n.doc.unit})
		data = bytes.ReplaceAll(data, []byte("\n"), []byte(n.doc.newline))
	}
	parsed, _ := hujson.Parse(data) // we have just encoded it
	return parsed.Value
}

// replace gives the node a new value. The comments between the items of a list stay, at the end of the new list.
func (n node) replace(value any) {
	old, wasList := n.Value.Value.(*hujson.Array)
	n.Value.Value = n.render(value)
	list, isList := n.Value.Value.(*hujson.Array)
	if !wasList || !isList {
		return
	}
	var gaps []hujson.Extra
	for _, item := range old.Elements {
		gaps = append(gaps, item.BeforeExtra, item.AfterExtra)
	}
	for _, gap := range append(gaps, old.AfterExtra) {
		if len(bytes.TrimSpace(gap)) > 0 {
			list.AfterExtra = append(list.AfterExtra, gap...)
		}
	}
}

// push adds an item at the end and returns its index. An array ignores name.
func (n node) push(name string, value any) int {
	old, closing := n.items(), n.closing()
	flat := !n.spansLines() && (n.flat || len(old) > 0)
	// Comments before the bracket are about the item that was last.
	before := bytes.TrimRight(*closing, " \t\r\n")
	*closing = (*closing)[len(before):]
	var afterColon hujson.Extra
	if !flat {
		before = slices.Concat(before, []byte(n.doc.newline+n.itemIndent(n.indent+n.doc.unit)))
		afterColon = hujson.Extra(" ")
		if len(old) == 0 && !bytes.ContainsRune(*closing, '\n') {
			*closing = hujson.Extra(n.doc.newline + n.indent)
		}
	}
	var added hujson.Value
	if len(old) > 0 && old[len(old)-1].value.AfterExtra != nil {
		added.AfterExtra = hujson.Extra{} // this is how hujson notes a trailing comma
	}
	switch v := n.Value.Value.(type) {
	case *hujson.Object:
		added.BeforeExtra = afterColon
		key := hujson.Value{BeforeExtra: before, Value: hujson.String(name)}
		v.Members = append(v.Members, hujson.ObjectMember{Name: key, Value: added})
	case *hujson.Array:
		added.BeforeExtra = before
		v.Elements = append(v.Elements, added)
	}
	child := n.child(len(old))
	child.Value.Value = child.render(value)
	return len(old)
}

// drop removes an item, and keeps the comments around it.
func (n node) drop(i int) {
	all := n.items()
	gone, next := all[i], n.closing()
	if i < len(all)-1 {
		next = &all[i+1].head.BeforeExtra
	}
	*next = prepend(gone.head.BeforeExtra, prepend(gone.value.AfterExtra, *next))
	if i == len(all)-1 && i > 0 {
		// The new last item has a trailing comma only if the old one had.
		last := all[i-1].value
		if gone.value.AfterExtra != nil {
			last.AfterExtra = append(hujson.Extra{}, last.AfterExtra...)
		} else {
			*next = prepend(last.AfterExtra, *next)
			last.AfterExtra = nil
		}
	}
	if len(all) == 1 && len(bytes.TrimSpace(*next)) == 0 {
		*next = nil
	}
	switch v := n.Value.Value.(type) {
	case *hujson.Object:
		v.Members = slices.Delete(v.Members, i, i+1)
	case *hujson.Array:
		v.Elements = slices.Delete(v.Elements, i, i+1)
	}
}

// prepend puts the comments of space, if it has any, before rest.
func prepend(space, rest hujson.Extra) hujson.Extra {
	comments := bytes.TrimRight(space, " \t\r\n")
	if !hujson.Extra(comments).IsValid() && !bytes.HasPrefix(bytes.TrimLeft(rest, " \t\r"), []byte("\n")) {
		comments = space // a line comment needs its newline
	}
	return slices.Concat(comments, rest)
}
