package install

import (
	"encoding/json"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"pgregory.net/rapid"
)

func TestSetFollowsTheFilesLayout(t *testing.T) {
	for _, c := range []struct{ name, file, before, after string }{
		{"empty", "a.json", "", "{\n  \"m\": {\n    \"k\": [\"v\"]\n  }\n}\n"},
		{"only a comment", "a.json", "// mine", "// mine\n{\n  \"m\": {\n    \"k\": [\"v\"]\n  }\n}\n"},
		{"one line", "a.json", `{"a":1}`, `{"a":1,"m":{"k":["v"]}}`},
		{"tabs and a comment", "a.json", "{\n\t\"a\": 1 // one\n}", "{\n\t\"a\": 1, // one\n\t\"m\": {\n\t\t\"k\": [\"v\"]\n\t}\n}"},
		{"trailing comma", "a.json", "{\n    \"m\": {\n        \"a\": 1,\n    },\n}", "{\n    \"m\": {\n        \"a\": 1,\n        \"k\": [\"v\"],\n    },\n}"},
		{"Notepad", "a.json", "\ufeff{\r\n  \"m\": {}\r\n}\r\n", "\ufeff{\r\n  \"m\": {\r\n    \"k\": [\"v\"]\r\n  }\r\n}\r\n"},
		{"null", "a.json", `{"m":null}`, `{"m":{"k":["v"]}}`},
		{"repeated name", "a.json", `{"m":{"a":1},"m":{"b":2}}`, `{"m":{"a":1},"m":{"b":2,"k":["v"]}}`},
		{"new table", "a.toml", "a = 1 # one", "a = 1 # one\n\n[m]\nk = [\"v\"]"},
		{"old value", "a.toml", "[ \"m\" ]\r\nk = [\r\n 1,\r\n] # mine\r\n[z]\r\n", "[ \"m\" ]\r\nk = [\"v\"] # mine\r\n[z]\r\n"},
		{"header in a string", "a.toml", "a = '''\n[m]\n'''\n", "a = '''\n[m]\n'''\n\n[m]\nk = [\"v\"]\n"},
		{"indented", "a.toml", "[m]\n\ta = 1\n", "[m]\n\ta = 1\n\tk = [\"v\"]\n"},
		{"dotted keys", "a.toml", "m.a = 1\n[z]\n", "m.a = 1\nm.k = [\"v\"]\n[z]\n"},
		{"old dotted value", "a.toml", "m.k = 1 # mine\n", "m.k = [\"v\"] # mine\n"},
		{"before the next table", "a.toml", "[m]\na = 1\n\n# z\n[m.z]\n", "[m]\na = 1\nk = [\"v\"]\n\n# z\n[m.z]\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			doc, err := parseDocument(c.file, []byte(c.before))
			if err == nil {
				err = doc.set([]string{"v"}, "m", "k")
			}
			if err != nil {
				t.Fatal(err)
			}
			if got := string(doc.bytes()); got != c.after {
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
		{"a.json", "\xff\xfe{\x00}\x00", "UTF-16"},
		{"a.toml", "a = 1\nb = \n", "line 2"},
		{"a.toml", "m = { other = { a = 1 } }\n", "[m.NAME]"},
		{"a.toml", "[[m]]\n", "[m.NAME]"},
	} {
		doc, err := parseDocument(c.file, []byte(c.content))
		if err == nil {
			err = doc.set("v", "m", "smol", "k")
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want an error with %q", c.content, err, c.want)
		}
	}
}

// roundTrip adds a table to a file that has none of that name, and removes it again.
func roundTrip(t interface{ Fatalf(string, ...any) }, file, before string, path ...string) {
	doc, err := parseDocument(file, []byte(before))
	if err != nil || doc.get(path...) != nil || doc.set(`C:\smol "é"`, append(path, "command")...) != nil {
		return
	}
	added := doc.bytes()
	if doc, err = parseDocument(file, added); err != nil || doc.get(append(path, "command")...) != `C:\smol "é"` {
		t.Fatalf("%q became %q: %v", before, added, err)
	}
	if err := doc.remove(path...); err != nil || string(doc.bytes()) != before {
		t.Fatalf("%q became %q and then %q: %v", before, added, doc.bytes(), err)
	}
}

func FuzzTOMLSplice(f *testing.F) {
	for _, seed := range []string{
		"", "\n", "\r", "a = 1", "# note\r\n[mcp_servers.other]\r\ncommand = 'x'\r\n", "\ufeffa = nan\n\n\n",
		"a = \"\"\"\n[mcp_servers.smol]\n\"\"\"\n[[b]]\nc.d = [\n1, # one\n]\n", "[mcp_servers]\nother = { a = 1979-05-27T07:32:00+01:00 }\n",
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
		doc, err := parseJSON([]byte(before))
		if err == nil {
			err = doc.remove(fmt.Sprint("k", rapid.IntRange(0, members-1).Draw(t, "gone")))
		}
		if err != nil {
			t.Fatal(err)
		}
		var left object
		plain, err := hujson.Standardize(doc.bytes())
		if err != nil || json.Unmarshal(plain, &left) != nil || len(left) != members-1 || strings.Count(string(doc.bytes()), "note") != comments {
			t.Fatalf("%q became %q: %v", before, doc.bytes(), err)
		}
		if json.Valid([]byte(before)) && !json.Valid(doc.bytes()) {
			t.Fatalf("strict JSON %q became %q", before, doc.bytes())
		}
	})
}
