package configedit

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"smol/internal/textfile"
)

// A syntax makes edits as text, for formats that no library writes back in their layout. Each method
// returns its best attempt at the new text, which the document then checks.
type syntax interface {
	decode(text string) (map[string]any, error)
	set(s source, value any, path []string) string
	append(s source, table map[string]any, path []string) string
	remove(s source, path []string) string
	// advice says how to write the value at key so that it can be edited.
	advice(key string) string
}

// A source is the text of a document. It is empty or ends in a newline.
type source struct{ text, newline string }

// replace puts piece, whose lines end in \n, in the place of the bytes from start to end.
func (s source) replace(start, end int, piece string) string {
	return s.text[:start] + strings.ReplaceAll(piece, "\n", s.newline) + s.text[end:]
}

// lineStart and lineEnd bound the line that holds offset, with its newline.
func (s source) lineStart(offset int) int { return strings.LastIndexByte(s.text[:offset], '\n') + 1 }
func (s source) lineEnd(offset int) int {
	rest, _, _ := strings.Cut(s.text[offset:], "\n")
	return min(offset+len(rest)+1, len(s.text))
}

// A splicedDocument parses each edit again, and accepts it only if it changed what it meant to and nothing else.
type splicedDocument struct {
	syntax syntax
	source source
	data   map[string]any

	file         textfile.File
	addedNewline bool // the file's last line had none
}

func parseSpliced(file textfile.File, syntax syntax) (Document, error) {
	d := &splicedDocument{syntax: syntax, file: file, source: source{file.Text, newline(file)}}
	if file.Text != "" && !strings.HasSuffix(file.Text, "\n") {
		d.source.text += d.source.newline
		d.addedNewline = true
	}
	var err error
	d.data, err = syntax.decode(d.source.text)
	return d, err
}

func (d *splicedDocument) Bytes() ([]byte, error) {
	if d.addedNewline {
		return d.file.Encode(strings.TrimSuffix(d.source.text, d.source.newline))
	}
	return d.file.Encode(d.source.text)
}

func (d *splicedDocument) Get(path ...string) any { return Lookup(d.data, path...) }

func (d *splicedDocument) Set(value any, path ...string) error {
	if Equal(d.Get(path...), value) {
		return nil
	}
	return d.accept(d.syntax.set(d.source, value, path), decoded(value), path)
}

func (d *splicedDocument) Append(table any, path ...string) error {
	list, isList := d.Get(path...).([]any)
	if !isList && d.Get(path...) != nil {
		return notAList(path)
	}
	added, _ := decoded(table).(map[string]any)
	return d.accept(d.syntax.append(d.source, added, path), append(slices.Clone(list), added), path)
}

func (d *splicedDocument) Remove(path ...string) error {
	parent, key := path[:len(path)-1], path[len(path)-1]
	switch container := d.Get(parent...).(type) {
	case []any:
		if i := listIndex(key, len(container)); i >= 0 {
			return d.accept(d.syntax.remove(d.source, path), slices.Delete(slices.Clone(container), i, i+1), parent)
		}
	case map[string]any:
		if _, found := container[key]; found {
			return d.accept(d.syntax.remove(d.source, path), nil, path)
		}
	}
	return nil
}

// accept takes text as the new document, if path holds value in it and all else is as it was.
func (d *splicedDocument) accept(text string, value any, path []string) error {
	data, err := d.syntax.decode(text)
	if err != nil || !maps.Equal(leaves(Lookup(data, path...)), leaves(value)) ||
		!maps.Equal(leavesOutside(data, path), leavesOutside(d.data, path)) {
		return fmt.Errorf("%s is written in a form that cannot be edited safely; %s", path[0], d.syntax.advice(path[0]))
	}
	d.source.text = text
	d.data = data
	return nil
}

// leaves lists the plain values in value, by their paths. They are compared as text, since NaN
// is not equal to itself. Empty tables and lists count for nothing: removing a last item may remove them.
func leaves(value any) map[string]string {
	all := map[string]string{}
	var walk func(value any, at string)
	walk = func(value any, at string) {
		switch value := value.(type) {
		case nil:
		case map[string]any:
			for key, inner := range value {
				walk(inner, at+strconv.Quote(key))
			}
		case []any:
			for i, inner := range value {
				walk(inner, at+strconv.Quote(strconv.Itoa(i)))
			}
		case string:
			all[at] = strconv.Quote(value)
		default:
			all[at] = fmt.Sprint(value)
		}
	}
	walk(value, "")
	return all
}

func leavesOutside(data map[string]any, path []string) map[string]string {
	var prefix strings.Builder
	for _, key := range path {
		prefix.WriteString(strconv.Quote(key))
	}
	all := leaves(data)
	maps.DeleteFunc(all, func(at, _ string) bool { return strings.HasPrefix(at, prefix.String()) })
	return all
}

// inline writes a value on one line. TOML and YAML both take JSON's strings, numbers and lists.
func inline(value any) string {
	list, isList := decoded(value).([]any)
	if !isList {
		return JSON(value)
	}
	items := make([]string, len(list))
	for i, item := range list {
		items[i] = JSON(item)
	}
	return "[" + strings.Join(items, ", ") + "]"
}
