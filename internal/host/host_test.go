package host

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"smol/internal/config"
)

func TestFind(t *testing.T) {
	for typed, want := range map[string]string{
		"claude": "claude", "Claude Code": "claude", "claude_desktop": "claude-desktop", "gemini-cli": "gemini",
		"smol-agent": "smol", "smolt": "smolt", "code": "vscode", "VS Code": "vscode", "cursor-agent": "cursor",
	} {
		if got, err := Find(typed, All); err != nil || got.Name != want {
			t.Errorf("%q gives %v, %v", typed, got, err)
		}
	}
	for _, host := range All {
		for _, name := range append([]string{host.Name, host.Title}, host.Aliases...) {
			if got, _ := Find(name, All); got != host {
				t.Errorf("%q does not mean %s", name, host.Name)
			}
		}
	}
	if got, err := Find("", All); err == nil {
		t.Errorf("no name gives %s", got.Name)
	}
}

func TestFoldersOnEachSystem(t *testing.T) {
	home := t.TempDir()
	for _, c := range []struct{ host, system, variable, want string }{
		{"claude", "linux", "", ".claude"},
		{"claude", "linux", "CLAUDE_CONFIG_DIR", "moved"},
		{"gemini", "darwin", "GEMINI_CLI_HOME", "moved/.gemini"},
		{"opencode", "windows", "", ".local/share/opencode"},
		{"vscode", "linux", "XDG_CONFIG_HOME", "moved/Code/User"},
		{"vscode", "darwin", "XDG_CONFIG_HOME", "Library/Application Support/Code/User"},
		{"vscode", "windows", "APPDATA", "moved/Code/User"},
		{"crush", "windows", "", "AppData/Local/crush"},
	} {
		env := config.Env{Home: home, Dir: t.TempDir(), Vars: map[string]string{c.variable: "moved"}}
		if got := Named(c.host).Data.pathsOn(c.system, env)[0]; got != filepath.Join(home, c.want) {
			t.Errorf("%+v gives %s", c, got)
		}
	}
}

func TestPrivatePathsHoldMovedAndUsualPlaces(t *testing.T) {
	env := config.Env{Home: t.TempDir(), Vars: map[string]string{"CLAUDE_CONFIG_DIR": "~/work", "XDG_DATA_HOME": "~/data"}}
	paths := PrivatePaths(env)
	for _, want := range []string{"work", ".claude", ".claude.json.backup", "data/opencode", ".smolt", ".cursor"} {
		if !slices.Contains(paths, filepath.Join(env.Home, want)) {
			t.Errorf("%s is not private", want)
		}
	}
	if slices.Contains(paths, env.Home) {
		t.Error("the whole home folder is private")
	}
	for _, want := range []string{"CODEX_SQLITE_HOME", "OPENCODE_DB", "SMOLT_CODING_AGENT_DIR", "XDG_DATA_HOME"} {
		if !slices.Contains(Variables(), want) {
			t.Errorf("%s is not among the variables", want)
		}
	}
}

func TestCommandsKeepTheirValueOneArgument(t *testing.T) {
	if got := Named("opencode").StartCommand("go on; {}"); !slices.Equal(got, []string{"opencode", "--prompt", "go on; {}"}) {
		t.Errorf("got %q", got)
	}
	if got := Named("copilot").ResumeCommand("a"); !slices.Equal(got, []string{"copilot", "--resume=a"}) {
		t.Errorf("got %q", got)
	}
	if got := Named("cursor").ResumeCommand("a" + EditorSuffix); got != nil {
		t.Errorf("got %q", got)
	}
	if got := Named("zed").ResumeCommand("a"); got != nil {
		t.Errorf("got %q", got)
	}
}

func TestEveryFolderThatIsReadIsPrivate(t *testing.T) {
	env := config.Env{Home: t.TempDir()}
	for _, folder := range append([]Folder{RooCLIFolder, KiroCLIFolder, CursorChatsFolder, ClaudeStoreFolder}, EditorFolders...) {
		for _, path := range folder.Paths(env) {
			if !slices.ContainsFunc(PrivatePaths(env), func(private string) bool { return strings.HasPrefix(path, private) }) {
				t.Errorf("%s is not private", path)
			}
		}
	}
}
