package configedit

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"pgregory.net/rapid"
)

type failer interface{ Fatalf(string, ...any) }

func textOf(t failer, doc Document) string {
	data, err := doc.Bytes()
	if err != nil {
		t.Fatalf("%v", err)
	}
	return string(data)
}

func TestSetFollowsTheFilesLayout(t *testing.T) {
	for _, c := range []struct{ name, file, before, after string }{
		{"empty", "a.json", "", "{\n  \"m\": {\n    \"k\": [\"v\"]\n  }\n}\n"},
		{"only a comment", "a.json", "// mine", "// mine\n{\n  \"m\": {\n    \"k\": [\"v\"]\n  }\n}\n"},
		{"one line", "a.json", `{"a":1}`, `{"a":1,"m":{"k":["v"]}}`},
		{"tabs and a comment", "a.json", "{\n\t\"a\": 1 // one\n}", "{\n\t\"a\": 1, // one\n\t\"m\": {\n\t\t\"k\": [\"v\"]\n\t}\n}"},
		{"trailing comma", "a.json", "{\n    \"m\": {\n        \"a\": 1,\n    },\n}",
			"{\n    \"m\": {\n        \"a\": 1,\n        \"k\": [\"v\"],\n    },\n}"},
		{"Notepad", "a.json", "\ufeff{\r\n  \"m\": {}\r\n}\r\n", "\ufeff{\r\n  \"m\": {\r\n    \"k\": [\"v\"]\r\n  }\r\n}\r\n"},
		{"null", "a.json", `{"m":null}`, `{"m":{"k":["v"]}}`},
		{"repeated name", "a.json", `{"m":{"a":1},"m":{"b":2}}`, `{"m":{"a":1},"m":{"b":2,"k":["v"]}}`},
		{"comment in an old list", "a.json", "{\"m\":{\"k\":[\"a\", // mine\n\"b\"]}}", "{\"m\":{\"k\":[\"v\" // mine\n]}}"},
		{"TOML comment in an old list", "a.toml", "[m]\r\n  k = [\r\n '#', # mine\r\n]\r\n", "[m]\r\n  # mine\r\n  k = [\"v\"]\r\n"},
		{"YAML comment after an old item", "a.yaml", "m:\n  k:\n  - old # mine\n", "m:\n  k: [\"v\"] # mine\n"},
		{"new table", "a.toml", "a = 1 # one", "a = 1 # one\n\n[m]\nk = [\"v\"]"},
		{"old value", "a.toml", "[ \"m\" ]\r\nk = [\r\n 1,\r\n] # mine\r\n[z]\r\n", "[ \"m\" ]\r\nk = [\"v\"] # mine\r\n[z]\r\n"},
		{"header in a string", "a.toml", "a = '''\n[m]\n'''\n", "a = '''\n[m]\n'''\n\n[m]\nk = [\"v\"]\n"},
		{"indented", "a.toml", "[m]\n\ta = 1\n", "[m]\n\ta = 1\n\tk = [\"v\"]\n"},
		{"dotted keys", "a.toml", "m.a = 1\n[z]\n", "m.a = 1\nm.k = [\"v\"]\n[z]\n"},
		{"old dotted value", "a.toml", "m.k = 1 # mine\n", "m.k = [\"v\"] # mine\n"},
		{"before the next table", "a.toml", "[m]\na = 1\n\n# z\n[m.z]\n", "[m]\na = 1\nk = [\"v\"]\n\n# z\n[m.z]\n"},
		{"UTF-16", "a.json", "\xff\xfe{\x00\"\x00m\x00\"\x00:\x00{\x00\"\x00k\x00\"\x00:\x001\x00}\x00}\x00",
			"\xff\xfe{\x00\"\x00m\x00\"\x00:\x00{\x00\"\x00k\x00\"\x00:\x00[\x00\"\x00v\x00\"\x00]\x00}\x00}\x00"},
		{"YAML comment", "a.yaml", "# mine", "# mine\nm:\n  k: [\"v\"]"},
		{"YAML block", "a.yaml", "m:\r\n    a:\r\n    - é\r\n\r\n# z\r\nz: 1\r\n",
			"m:\r\n    a:\r\n    - é\r\n    k: [\"v\"]\r\n\r\n# z\r\nz: 1\r\n"},
		{"YAML null", "a.yaml", "m: # mine\nz: 1\n", "m: # mine\n  k: [\"v\"]\nz: 1\n"},
		{"YAML commented out", "a.yaml", "m:\r\n  # a:\r\n  #   b: 1\r\nz: 1\r\n", "m:\r\n  # a:\r\n  #   b: 1\r\n  k: [\"v\"]\r\nz: 1\r\n"},
		{"YAML comment in an old value", "a.yaml", "m:\n  k:\n    # mine\n    - old\n", "m:\n  k: [\"v\"]\n    # mine\n"},
		{"YAML old value", "a.yaml", "m:\n  k:\n  - old\n  z: 1\n", "m:\n  k: [\"v\"]\n  z: 1\n"},
		{"YAML braces", "a.yaml", "m: {é: 'a, b}', b: it's} # mine\n", "m: {é: 'a, b}', b: it's, k: [\"v\"]} # mine\n"},
		{"YAML old value in braces", "a.yaml", "m: {k: [a, b], z: 1}\n", "m: {k: [\"v\"], z: 1}\n"},
		{"YAML literal", "a.yaml", "a: |\n  m:\n  # text\n", "a: |\n  m:\n  # text\nm:\n  k: [\"v\"]\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			doc, err := Parse(c.file, []byte(c.before))
			if err == nil {
				err = doc.Set([]string{"v"}, "m", "k")
			}
			if err != nil {
				t.Fatal(err)
			}
			if got := textOf(t, doc); got != c.after {
				t.Errorf("got %q, want %q", got, c.after)
			}
		})
	}
}

func TestUnsafeEditsAreRefused(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{"a.json", `{"a": }`, "line 1"},
		{"a.json", `[]`, "not a JSON object"},
		{"a.json", `{"m": []}`, `"m" is not an object`},
		{"a.toml", "a = 1\nb = \n", "line 2"},
		{"a.toml", "m = { other = { a = 1 } }\n", "[m.NAME]"},
		{"a.toml", "[[m]]\n", "[m.NAME]"},
		{"a.yaml", "a: 1\n\tb: 2\n", "line 2"},
		{"a.yaml", "a: 1\na: 2\n", "line 2"},
		{"a.yaml", "- a\n", "not a YAML mapping"},
		{"a.yaml", "m: text\n", "plain indented lines"},
		{"a.yaml", "m: &shared\n  a: 1\nz: *shared\n", "without anchors"},
	} {
		doc, err := Parse(c.file, []byte(c.content))
		if err == nil {
			err = doc.Set("v", "m", "smol", "k")
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want an error with %q", c.content, err, c.want)
		}
	}
}

// roundTrip adds a table to a file that has none of that name, and removes it again.
func roundTrip(t failer, file, before string, path ...string) {
	doc, err := Parse(file, []byte(before))
	if err != nil || doc.Get(path...) != nil || doc.Set(`C:\smol "é"`, append(path, "command")...) != nil {
		return
	}
	added := []byte(textOf(t, doc))
	if doc, err = Parse(file, added); err != nil || doc.Get(append(path, "command")...) != `C:\smol "é"` {
		t.Fatalf("%q became %q: %v", before, added, err)
	}
	if err := doc.Remove(path...); err != nil || textOf(t, doc) != before {
		t.Fatalf("%q became %q and then %q: %v", before, added, textOf(t, doc), err)
	}
}

func FuzzTOMLSplice(f *testing.F) {
	for _, seed := range []string{
		"", "\n", "\r", "a = 1", "# note\r\n[mcp_servers.other]\r\ncommand = 'x'\r\n", "\ufeffa = nan\n\n\n",
		"a = \"\"\"\n[mcp_servers.smol]\n\"\"\"\n[[b]]\nc.d = [\n1, # one\n]\n",
		"[mcp_servers]\nother = { a = 1979-05-27T07:32:00+01:00 }\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, before string) { roundTrip(t, "config.toml", before, "mcp_servers", "smol") })
}

// jsonObject draws an object with comments and spaces wherever they may stand.
func jsonObject(t *rapid.T) (text string, members, comments int) {
	space := func() string {
		s := rapid.SampledFrom([]string{"", "", " ", "\n  ", "\r\n\t", " // note\n", "/* note */", "\n\n  // note\n  "}).Draw(t, "space")
		comments += strings.Count(s, "note")
		return s
	}
	members = rapid.IntRange(1, 4).Draw(t, "members")
	text = space() + "{"
	for i := range members {
		text += fmt.Sprintf(`%s"k%d": %s%s`, space(), i, rapid.SampledFrom([]string{"1", "{}", `["}"]`}).Draw(t, "value"), space())
		if i < members-1 || rapid.Bool().Draw(t, "comma") {
			text += ","
		}
	}
	text += space() + "}" + space()
	return text, members, comments
}

// check tests a property on the same inputs in every run.
func check(t *testing.T, property func(*rapid.T)) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, property)
}

func TestJSONAddThenRemoveRestoresTheBytes(t *testing.T) {
	check(t, func(t *rapid.T) {
		before, _, _ := jsonObject(t)
		roundTrip(t, "a.json", before, "smol")
	})
}

func TestJSONRemoveKeepsOtherMembersAndComments(t *testing.T) {
	check(t, func(t *rapid.T) {
		before, members, comments := jsonObject(t)
		doc, err := Parse("a.json", []byte(before))
		if err == nil {
			err = doc.Remove(fmt.Sprint("k", rapid.IntRange(0, members-1).Draw(t, "gone")))
		}
		if err != nil {
			t.Fatal(err)
		}
		var left map[string]any
		plain, err := hujson.Standardize([]byte(textOf(t, doc)))
		kept := strings.Count(textOf(t, doc), "note")
		if err != nil || json.Unmarshal(plain, &left) != nil || len(left) != members-1 || kept != comments {
			t.Fatalf("%q became %q: %v", before, textOf(t, doc), err)
		}
		if json.Valid([]byte(before)) && !json.Valid([]byte(textOf(t, doc))) {
			t.Fatalf("strict JSON %q became %q", before, textOf(t, doc))
		}
	})
}

func TestListsGrowAndShrink(t *testing.T) {
	for _, c := range []struct{ file, before, after string }{
		{"a.json", `{"l":[1]}`, `{"l":[1,{"name":"smol","k":"v"}]}`},
		{"a.toml", "[[l]]\na = 1\n[l.b]\nc = 1\n", "[[l]]\na = 1\n[l.b]\nc = 1\n\n[[l]]\nname = \"smol\"\nk = \"v\"\n"},
		{"a.toml", "a = 1\n", "a = 1\n\n[[l]]\nname = \"smol\"\nk = \"v\"\n"},
		{"a.yaml", "l:\n- a: 1\n  b: 2\nz: 1\n", "l:\n- a: 1\n  b: 2\n- name: \"smol\"\n  k: \"v\"\nz: 1\n"},
		{"a.yaml", "l:\n  - {a: 1}\n", "l:\n  - {a: 1}\n  - name: \"smol\"\n    k: \"v\"\n"},
		{"a.yaml", "l:\nz: 1\n", "l:\n  - name: \"smol\"\n    k: \"v\"\nz: 1\n"},
		{"a.yaml", "l: []\n", "l: [{\"name\":\"smol\", k: \"v\"}]\n"},
	} {
		doc, err := Parse(c.file, []byte(c.before))
		if err != nil {
			t.Fatal(err)
		}
		list, _ := doc.Get("l").([]any)
		index := fmt.Sprint(len(list))
		err = errors.Join(doc.Append(map[string]any{"name": "smol"}, "l"), doc.Set("v", "l", index, "k"))
		if got := textOf(t, doc); err != nil || got != c.after {
			t.Errorf("%q became %q, want %q: %v", c.before, got, c.after, err)
		}
		if err := doc.Remove("l", index); err != nil || textOf(t, doc) != c.before {
			t.Errorf("%q came back as %q: %v", c.before, textOf(t, doc), err)
		}
	}
}

func TestTOMLListTakesThePlaceOfAnEmptyOne(t *testing.T) {
	for before, wantRefusal := range map[string]bool{"l = []\n": false, "l = [{a = 1}]\n": true} {
		doc, err := Parse("a.toml", []byte(before))
		if err != nil {
			t.Fatal(err)
		}
		if err := doc.Append(map[string]any{"b": 2}, "l"); (err != nil) != wantRefusal {
			t.Errorf("%q became %q: %v", before, textOf(t, doc), err)
		}
	}
}

// yamlMapping draws indented members, with values in each of YAML's styles and comments between them.
func yamlMapping(t *rapid.T, indent string) (text string) {
	for i := range rapid.IntRange(1, 3).Draw(t, "members") {
		text += rapid.SampledFrom([]string{"", "", "\n", "# note\n", indent + "# note\n"}).Draw(t, "before")
		value := rapid.SampledFrom([]string{
			" 1 # note", "", " 'é: #'", " {a: [1, 2]}", " [\n  1,\n]", "\n- a\n- b: 1\n  c: 2", " |\n  a\n\n  # text", "\n   deep:\n     er: 1",
		}).Draw(t, "value")
		text += fmt.Sprintf("%sk%d:%s\n", indent, i, strings.ReplaceAll(value, "\n", "\n"+indent))
	}
	return text
}

func TestYAMLAddThenRemoveRestoresTheBytes(t *testing.T) {
	check(t, func(t *rapid.T) {
		servers := "\n" + yamlMapping(t, strings.Repeat(" ", rapid.IntRange(1, 4).Draw(t, "indent")))
		servers = rapid.SampledFrom([]string{
			servers, servers, "\n", "\n  # a:\n  #   b: 1\n", " {}\n", " { a: 1, }\n", " {\n  a: 1 # note\n}\n",
		}).Draw(t, "style")
		before := yamlMapping(t, "") + "servers:" + servers + rapid.SampledFrom([]string{"", "\n# note\nz: 1", "---\nz: 1\n"}).Draw(t, "after")
		before = strings.ReplaceAll(before, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline"))
		doc, err := Parse("a.yaml", []byte(before))
		if err == nil {
			err = doc.Set(1, "servers", "smol", "k")
		}
		if err != nil {
			t.Fatalf("%q is refused: %v", before, err)
		}
		roundTrip(t, "a.yaml", before, "servers", "smol")
	})
}

// Any YAML is either refused or keeps its other values.
func FuzzYAMLSplice(f *testing.F) {
	for _, seed := range []string{"", "---\n", "a: 1\rb: 2\r", "{a: 1}", "s:\n- a\n", "? a\n: b\ns: !!map {}\n", "s: ~\n...\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, before string) {
		doc, err := Parse("a.yaml", []byte(before))
		if err != nil {
			return
		}
		others := leavesOutside(doc.(*splicedDocument).data, []string{"s"})
		_ = errors.Join(doc.Append(map[string]any{"k": 1}, "s"), doc.Remove("s", "0"), doc.Set(1, "s", "a", "k"), doc.Remove("s", "a"))
		after, err := yamlSyntax{}.decode(doc.(*splicedDocument).source.text)
		if err != nil || !maps.Equal(others, leavesOutside(after, []string{"s"})) {
			t.Fatalf("%q became %q: %v", before, textOf(t, doc), err)
		}
	})
}
