package install

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"smol/internal/config"
)

func tree(t *testing.T, root string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, err error) error {
		if path == ".smol" {
			return fs.SkipDir
		}
		data, _ := os.ReadFile(filepath.Join(root, path)) // a folder has none
		files[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func carryOut(t *testing.T, planner func(Setup) (Plan, error), setup Setup) int {
	t.Helper()
	plan, err := planner(setup)
	if err == nil {
		err = plan.Apply(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return len(plan.Changes)
}

func TestEveryHostInstallsOnceAndLeavesNoTrace(t *testing.T) {
	for _, h := range All {
		for _, scope := range []string{"user", "project"} {
			if scope == "project" && !h.ServesProjects() {
				continue
			}
			t.Run(h.Name+"/"+scope, func(t *testing.T) {
				home := t.TempDir()
				setup := Setup{Env: config.Env{Home: home, Now: time.Now}, Program: filepath.Join(home, "it's here", "smol")}
				if scope == "project" {
					setup.Root = filepath.Join(home, "shop")
					if err := os.Mkdir(setup.Root, 0o700); err != nil {
						t.Fatal(err)
					}
				}
				before := tree(t, home)
				if carryOut(t, h.Install, setup) == 0 || carryOut(t, h.Install, setup) != 0 {
					t.Error("the first install must change something, and the second nothing")
				}
				setup.Program += "2"
				carryOut(t, h.Install, setup)
				if entry, err := h.installation(setup); err != nil || entry.command[0] != setup.Program || entry.stale != nil {
					t.Errorf("after a move the entry is %+v, %v", entry, err)
				}
				carryOut(t, h.Uninstall, setup)
				if after := tree(t, home); !maps.Equal(before, after) {
					t.Errorf("uninstall left %q", after)
				}
				if left, err := os.ReadFile(setup.receiptFile().Path); err == nil {
					t.Errorf("the receipt still has %s", left)
				}
			})
		}
	}
}

func TestHookCommandSurvivesTheShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	s := target{host: named(t, "claude"), system: "linux", Setup: Setup{Program: filepath.Join(t.TempDir(), "it's $HOME `id` smol")}}
	if err := exec.Command("sh", "-c", s.hookCommand().Command).Run(); err != nil {
		t.Errorf("a missing program fails the hook: %v", err)
	}
	if err := os.Symlink("/bin/echo", s.Program); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("sh", "-c", s.hookCommand().Command).Output(); err != nil || string(out) != "context --hook claude\n" {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestOnlyATemporaryProgramIsCopied(t *testing.T) {
	env := config.Env{Home: filepath.FromSlash("/home/dev"), Vars: map[string]string{"TMPDIR": filepath.FromSlash("/scratch")}}
	for path, want := range map[string]bool{
		"/home/dev/go/bin/smol":                             false,
		"/scratch/smol":                                     true,
		"/var/tmp/go-build123/b001/exe/smol":                true,
		"/cache/ab/" + strings.Repeat("ab", 32) + "-d/smol": true,
	} {
		if _, copied := StablePath(env, filepath.FromSlash(path)); copied != want {
			t.Errorf("%s is copied: %v, want %v", path, copied, want)
		}
	}
}

func named(t *testing.T, name string) Host {
	h, err := Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func TestEveryHookHasItsProtocol(t *testing.T) {
	for _, h := range All {
		events := h.protocol().Events
		if hasHooks := h.hooks != nil || h.plugin != nil; hasHooks != (events != nil) || hasHooks && events[0].Name != sessionHook {
			t.Errorf("%s has hooks: %v, and the events %v", h.Name, hasHooks, events)
		}
	}
}

func TestHooksOnWindowsReplaceThoseOfTheLastRelease(t *testing.T) {
	for _, c := range []struct{ host, old, want string }{
		{"claude", `'C:/A B/smol.exe' context --hook claude || true`,
			`"command":"C:/A B/smol.exe","args":["context","--hook","claude","--home","D:/my data"]`},
		{"codex", `& 'C:/A B/smol.exe' context --hook codex; exit 0`,
			`"& 'C:/A B/smol.exe' context --hook codex --home 'D:/my data'; exit 0"`},
		{"droid", `smol context --hook droid`, `"call \"C:/A B/smol.exe\" context --hook droid --home \"D:/my data\""`},
		{"qwen", `\"C:/A B/smol.exe\" context --hook qwen`,
			`"& 'C:/A B/smol.exe' context --hook qwen --home 'D:/my data'; exit 0","shell":"powershell"`},
	} {
		windows := target{host: named(t, c.host), system: "windows", dataHome: `D:\my data`, Setup: Setup{Program: `C:\A B\smol.exe`}}
		hook := windows.hookPart(sessionHook)
		added, err := hook.add([]byte(`{"hooks":{"SessionStart":[{"hooks":[{"command":"`+c.old+`"}]}]}}`), receipt{})
		if err != nil || !strings.Contains(string(added), c.want) || strings.Count(string(added), "--hook") != 1 {
			t.Errorf("%s: got %s, %v", c.host, added, err)
		}
		if removed, err := hook.remove(added, receipt{}); err != nil || hook.isIn(removed) {
			t.Errorf("%s: uninstall left %s, %v", c.host, removed, err)
		}
	}
}

func TestUTF16SettingsAreRefused(t *testing.T) {
	if _, err := parseSettings("a.json", []byte("\xff\xfe{\x00}\x00")); err == nil || !strings.Contains(err.Error(), "UTF-16") {
		t.Errorf("got %v", err)
	}
}

func TestUninstallRestoresWhatWasEmpty(t *testing.T) {
	for _, c := range []struct{ host, file, text string }{
		{"cursor", "mcp.json", ""},
		{"cursor", "mcp.json", "// mine\r\n"},
		{"cursor", "mcp.json", `{"é": "a-private-value", "mcpServers": null, "z": 1}`},
		{"gemini", "settings.json", "{\n  \"hooks\": { },\n  \"key\": \"a-private-value\",\n  \"mcpServers\": null\n}\n"},
		{"kimi", "config.toml", "hooks = []\nkey = \"a-private-value\"\n\n[models]\n"},
		{"hermes", "config.yaml", "mcp_servers: null\nkey: a-private-value\n"},
	} {
		setup := Setup{Env: config.Env{Home: t.TempDir(), Now: time.Now}, Program: "/bin/smol"}
		h := named(t, c.host)
		path := filepath.Join(h.Settings.Path(setup.Env), c.file)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(c.text), 0o600)); err != nil {
			t.Fatal(err)
		}
		carryOut(t, h.Install, setup)
		if receipt, _ := setup.receiptFile().Read(); strings.Contains(string(receipt), "private") {
			t.Errorf("the receipt holds the user's text: %s", receipt)
		}
		carryOut(t, h.Uninstall, setup)
		if data, err := os.ReadFile(path); err != nil || string(data) != c.text {
			t.Errorf("%q came back as %q, %v", c.text, data, err)
		}
		if left, _ := setup.receiptFile().Read(); left != nil {
			t.Errorf("the receipt still has %s", left)
		}
	}
}

func TestARepairIsOnlyForTheTextThatItWasMadeFor(t *testing.T) {
	made := receipt{}
	made.recordRepair("mcp.json", []byte("{}"), []byte(""))
	if got := made.repair("mcp.json", []byte(`{"mine":1}`)); string(got) != `{"mine":1}` || len(made) != 0 {
		t.Errorf("got %s, and the receipt has %v", got, made)
	}
}
