package workflow

import (
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestTheWorkflowStaysSmall(t *testing.T) {
	paths, _ := fs.Glob(files, "*/*.md")
	total := 0
	for _, path := range paths {
		data, _ := files.ReadFile(path)
		total += len(data)
		if len(data) >= 2500 {
			t.Errorf("%s has %d bytes", path, len(data))
		}
	}
	if total >= 15000 || len(paths) != len(Roles())+len(Commands()) {
		t.Errorf("%d files have %d bytes", len(paths), total)
	}
}

func TestRolesNameOnlyToolsThatTheyHave(t *testing.T) {
	for _, r := range Roles() {
		for _, tool := range r.Withheld() {
			if strings.Contains(r.Prompt, "`"+tool+"`") {
				t.Errorf("the %s is told to use %s", r.Name, tool)
			}
		}
	}
}

func TestACommandCarriesTheRolesThatTheHostLacks(t *testing.T) {
	auto := Commands()[4]
	for known, want := range map[KnownRoles]string{
		Solo: "conductor planner coder reviewer", Subagents: "conductor planner", Agents: "planner",
	} {
		var got []string
		for _, r := range Roles() {
			if strings.Contains(auto.Text(known, ""), r.Prompt) {
				got = append(got, r.Name)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("known %d carries %v, want %s", known, got, want)
		}
	}
}

func TestProjectRoles(t *testing.T) {
	for _, c := range []struct {
		file, model, variant, problem string
		options                       map[string]any
	}{
		{file: ``},
		{file: "\ufeff{\"agents\": {\"Planner\": \"a/b/c\",}} // mine", model: "a/b/c"},
		{file: `{"agents": {"planner": {"model": "a/b", "variant": "high", "temperature": 0.5}}}`,
			model: "a/b", variant: "high", options: map[string]any{"temperature": 0.5}},
		{file: `{"agents": {"planner": {"model": "a/b", "Prompt": "x", "tools": {}, "permission": {}, "mode": "all"}}}`,
			model: "a/b", problem: `"Prompt" is ignored`},
		{file: `{"agents": {"planner": {"options": {"instructions": "x"}}}}`,
			problem: `"instructions" is ignored`, options: map[string]any{"options": map[string]any{}}},
		{file: `{"agents": {"planer": "a/b", "planner": "a/c"}}`, model: "a/c", problem: `"planer" is no role`},
		{file: `{"agents": {"planner": "gpt-5"}}`, problem: "provider/model"},
		{file: `{"agents": {"planner": 5}}`, problem: "provider/model"},
		{file: `{"agents": {"planner": {"mcpServers": [{"type": "url"}]}}}`, problem: `"mcpServers" is ignored`},
		{file: `{"agent": {"planner": "a/b"}}`, problem: `"agent" is ignored`},
		{file: `{"agents": {`, problem: "smol.json: line"},
	} {
		root := t.TempDir()
		if err := os.Mkdir(filepath.Join(root, ".smol"), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, ".smol", "smol.json"), []byte(c.file), 0o600); err != nil {
			t.Fatal(err)
		}
		roles, err := ProjectRoles(root)
		if (err == nil) != (c.problem == "") || err != nil && !strings.Contains(err.Error(), c.problem) {
			t.Errorf("%s: got the problem %v, want %q", c.file, err, c.problem)
		}
		got, want := roles[1], role("planner")
		want.Model, want.Variant, want.Options = c.model, c.variant, c.options
		if len(got.Options) == 0 {
			got.Options = nil
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, %q, %v", c.file, got.Model, got.Variant, got.Options)
		}
	}
}
