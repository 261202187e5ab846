package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"smol/fixtures/system"
)

// Each file is grown to more than the memory that smol is given.
func TestHugeInputUnderAMemoryCap(t *testing.T) {
	const huge = 300 << 20
	if runtime.GOOS != "linux" {
		t.Skip("needs sparse files and a limit on the data segment")
	}
	for _, c := range []struct{ file, command, want string }{
		{"shop/.env", "call web_search query=x", "over the limit"},
		{".smol/config.json", "call memory action=add content=x", "over the limit"},
		{".smol/memories/USER.md", "call memory action=add target=user content=x", "over the limit"},
		{".smol/memories/USER.md", "context", "over the limit"},
		{"shop/.smol/wiki/memory.md", "call smol_wiki entry=x", "over the limit"},
		{"shop/.smol/plans/2027-01-01-big.md", "call smol_plan action=next", "over the limit"},
		{".agents/skills/big/SKILL.md", "call skill_manage action=view name=big", "over the limit"},
		{"shop/big.go", "codemap init", "1 huge"},
		{"shop/.smol/codemap.json", "codemap update", "codemap.json"},
		{"shop/.smol/codemap.md", "codemap update", "codemap.md"},
		{"shop/.gitignore", "codemap find Total", "func Total("},
		{"shop/.smol/smol.json", "doctor", "over the limit"},
		{".codex/config.toml", "install codex", "config.toml"},
		{".claude/projects/shop/big.jsonl", "sessions search float", "cut off the fraction"},
		{".gemini/tmp/shop/chats/session-big.json", "sessions search float", "cut off the fraction"},
		{"input", "call memory - < ../input", "over the limit of 8 MiB"},
		{"input", "serve < ../input", "over the limit of 8 MiB"},
		{"input", "context --hook claude < ../input", "expected the host's event as JSON"},
	} {
		t.Run(c.command, func(t *testing.T) {
			t.Parallel()
			home := t.TempDir()
			if err := seedHome(home); err != nil {
				t.Fatal(err)
			}
			path := filepath.Join(home, c.file)
			put(t, path, "")
			if err := os.Truncate(path, huge); err != nil {
				t.Fatal(err)
			}
			out, _ := shell(t, home, filepath.Join(home, "shop"), "ulimit -d 262144; smol "+c.command).CombinedOutput()
			if !strings.Contains(string(out), c.want) || strings.Contains(string(out), "goroutine ") {
				t.Errorf("with a huge %s: %.400s", c.file, out)
			}
			if info, err := os.Stat(path); err != nil || info.Size() != huge {
				t.Errorf("%s was changed", c.file)
			}
		})
	}
}

// shell is smolCommand for a line of sh.
func shell(t *testing.T, home, dir, line string) *exec.Cmd {
	system.Needs(t, "sh")
	cmd := smolCommand(t, home, dir)
	cmd.Path, cmd.Err = exec.LookPath("sh")
	cmd.Args = []string{"sh", "-c", line}
	return cmd
}
