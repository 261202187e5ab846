package install

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlDocument is edited as text, since no library keeps a file's layout. Each
// edit is parsed again, and stands only if it changed what it meant to and nothing else.
type tomlDocument struct {
	habits
	text  []byte // empty, or ending in a newline
	ended bool   // whether the file's last line had its newline
	data  map[string]any
}

func parseTOML(data []byte) (*tomlDocument, error) {
	h, data, err := readHabits(data)
	if err != nil {
		return nil, err
	}
	d := &tomlDocument{habits: h, text: data, ended: len(data) == 0 || bytes.HasSuffix(data, []byte("\n"))}
	if !d.ended {
		d.text = slices.Concat(data, []byte(h.newline))
	}
	d.data, err = decodeTOML(data)
	return d, err
}

func decodeTOML(text []byte) (map[string]any, error) {
	data := map[string]any{}
	err := toml.Unmarshal(text, &data)
	if at, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := at.Position()
		err = fmt.Errorf("line %d, column %d: %s", line, column, strings.TrimPrefix(at.Error(), "toml: "))
	}
	return data, err
}

func (d *tomlDocument) bytes() []byte {
	data := append([]byte(d.mark), d.text...)
	if !d.ended {
		return bytes.TrimSuffix(data, []byte(d.newline))
	}
	return data
}

func (d *tomlDocument) get(path ...string) any { return dig(d.data, path...) }

// A statement is a table's header or an assignment.
type statement struct {
	path       []string // in full
	header     bool
	depth      int // how much of an assignment's path its header gives
	start, end int // of an assignment, without its comment
	from, to   int // of its whole lines
}

func (s statement) under(path []string) bool {
	return len(s.path) >= len(path) && slices.Equal(s.path[:len(path)], path)
}

func (d *tomlDocument) statements() (all []statement) {
	var parser unstable.Parser
	var table []string
	for parser.Reset(d.text); parser.NextExpression(); {
		expression := parser.Expression()
		s, place := statement{header: expression.Kind != unstable.KeyValue, depth: len(table)}, expression.Raw
		var names []string
		for key := expression.Key(); key.Next(); {
			names = append(names, string(key.Node().Data))
			if s.header {
				place = key.Node().Raw
			}
		}
		if s.path = slices.Concat(table, names); s.header {
			s.path, table = names, names
		}
		s.start, s.end = int(place.Offset), int(place.Offset+place.Length)
		s.from = bytes.LastIndexByte(d.text[:s.start], '\n') + 1
		s.to = s.end + bytes.IndexByte(d.text[s.end:], '\n') + 1
		all = append(all, s)
	}
	return all
}

// set takes a string or a list of them, which TOML writes as JSON does.
func (d *tomlDocument) set(value any, path ...string) error {
	if equal(d.get(path...), value) {
		return nil
	}
	table := path[:len(path)-1]
	assignment := func(depth int) string {
		return strings.Join(path[depth:], ".") + " = " + strings.ReplaceAll(string(encode(value)), `","`, `", "`)
	}
	from, to, text := len(d.text), len(d.text), "["+strings.Join(table, ".")+"]"+d.newline+assignment(len(table))+d.newline
	if from > 0 {
		text = d.newline + text
	}
	for _, s := range d.statements() {
		if s.header && slices.Equal(s.path, table) {
			from, to, text = s.to, s.to, assignment(len(table))+d.newline
		} else if !s.header && slices.Equal(s.path, path) {
			from, to, text = s.start, s.end, assignment(s.depth)
			break
		} else if !s.header && s.depth <= len(table) && len(s.path) > len(table) && s.under(table) {
			from, to, text = s.to, s.to, string(d.text[s.from:s.start])+assignment(s.depth)+d.newline
		}
	}
	return d.accept(slices.Concat(d.text[:from], []byte(text), d.text[to:]), value, path)
}

func (d *tomlDocument) remove(path ...string) error {
	text := slices.Clone(d.text)
	for _, s := range slices.Backward(d.statements()) {
		if !s.under(path) {
			continue
		}
		if s.header && bytes.HasSuffix(append([]byte("\n"), text[:s.from]...), []byte("\n"+d.newline)) {
			s.from -= len(d.newline) // the blank line that set put before it
		}
		text = slices.Delete(text, s.from, s.to)
	}
	return d.accept(text, nil, path)
}

// accept takes text as the new document if path holds value in it and all else is as it was.
func (d *tomlDocument) accept(text []byte, value any, path []string) error {
	data, err := decodeTOML(text)
	if err != nil || !equal(dig(data, path...), value) || fmt.Sprint(without(data, path)) != fmt.Sprint(without(d.data, path)) {
		return fmt.Errorf("%s is written in a form that cannot be edited safely; write each server as a [%[1]s.NAME] table", path[0])
	}
	d.text, d.data = text, data
	return nil
}

// without copies a table, leaving out path and any table above it that is then empty.
func without(table map[string]any, path []string) map[string]any {
	rest := map[string]any{}
	for name, value := range table {
		inner, isTable := value.(map[string]any)
		if name != path[0] || len(path) > 1 && !isTable {
			rest[name] = value
		} else if len(path) > 1 {
			if inner = without(inner, path[1:]); len(inner) > 0 {
				rest[name] = inner
			}
		}
	}
	return rest
}
