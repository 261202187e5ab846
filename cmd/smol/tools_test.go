package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"smol/internal/config"
	"smol/tools"
)

// golden compares a committed file with what the program makes now. UPDATE=1 rewrites it.
func golden(t *testing.T, path, got string) {
	t.Helper()
	if os.Getenv("UPDATE") != "" {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, _ := os.ReadFile(path)
	if diff := udiff.Unified(path, "now", string(want), got); diff != "" {
		t.Errorf("%s is stale; review this and run the test with UPDATE=1:\n%s", path, diff)
	}
}

func TestToolList(t *testing.T) {
	list := startWire(t, t.TempDir(), t.TempDir()).ask(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`).Get("result.tools")
	var indented bytes.Buffer
	if err := json.Indent(&indented, []byte(list.Raw+"\n"), "", "  "); err != nil {
		t.Fatal(err)
	}
	golden(t, "testdata/tools.json", indented.String())

	for _, tool := range list.Array() {
		name, hints := tool.Get("name").Str, tool.Get("annotations")
		web := name == "web_search"
		if len(hints.Map()) != 4 || hints.Get("destructiveHint").Bool() || hints.Get("openWorldHint").Bool() != web ||
			hints.Get("readOnlyHint").Bool() != (web || name == "session_search") {
			t.Errorf("%s has the annotations %s", name, hints)
		}
		reads := tool.Get(`_meta.smol/reads`).Array()
		if hints.Get("readOnlyHint").Bool() != (len(reads) == 0) {
			t.Errorf("%s: a tool that can write names the actions that only read, and no other does", name)
		}
		for _, action := range reads {
			if !strings.Contains(tool.Get("inputSchema.properties.action.enum").Raw, action.Raw) {
				t.Errorf("%s has no action %s", name, action)
			}
		}
		if tool.Get("inputSchema.properties.project").Exists() == web {
			t.Errorf("%s: every tool but web_search takes project", name)
		}
		for key, property := range tool.Get("inputSchema.properties").Map() {
			if key != "operations" && !slices.Contains([]string{"string", "integer", "boolean"}, property.Get("type").Str) {
				t.Errorf("%s.%s is not flat: %s", name, key, property)
			}
		}
	}
}

func TestEveryToolsExampleIsAValidCall(t *testing.T) {
	w := startWire(t, t.TempDir(), t.TempDir())
	w.ask(callLine(0, "memory", `{"action":"add","content":"The shop listens on port 80."}`))
	for i, tool := range tools.New(config.Env{Home: t.TempDir()}, "").List {
		reply := w.ask(callLine(i, tool.Name, tool.Example)).Get("result.content.0.text").Str
		if !gjson.Valid(tool.Example) || strings.HasPrefix(reply, "Error") && !strings.Contains(reply, "Missing BRAVE_API_KEY") {
			t.Errorf("%s %s gives %s", tool.Name, tool.Example, reply)
		}
	}
}

func TestToolReference(t *testing.T) {
	var b strings.Builder
	b.WriteString(`# Tools

<!-- Generated from the server: UPDATE=1 go test ./cmd/smol -run ToolReference -->

This is what a model is told. Replies are plain text of at most 10,000 characters, and a cut reply says how to get the
rest. Arguments are taken as meant: ` + "`\"5\"`" + ` is 5, an empty value is absent, a count over its limit is the limit, and choices
ignore letter case. A negative number is an error, and so is an unknown argument. A request is at most 8 MiB.
`)
	for _, tool := range tools.New(config.Env{Home: t.TempDir()}, "").List {
		fmt.Fprintf(&b, "\n## %s\n\n%s\n\n| Argument | Type | Meaning |\n|---|---|---|\n", tool.Name, tool.Description)
		for _, p := range tool.Params {
			fmt.Fprintf(&b, "| `%s` | %s | %s |\n", p.Name, p.Type, strings.NewReplacer("|", `\|`, "<", "&lt;").Replace(describeParam(p)))
		}
		fmt.Fprintf(&b, "\n```sh\n%s\n```\n", exampleCommand(tool))
	}
	golden(t, "../../docs/tools.md", b.String())
}

func TestEveryCommandHasAnExample(t *testing.T) {
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		if cmd.Short == "" || !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s lacks a summary or an example", cmd.CommandPath())
		}
		for _, sub := range cmd.Commands() {
			check(sub)
		}
	}
	check(rootCommand(config.Env{Home: t.TempDir()}))
}
