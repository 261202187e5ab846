package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts this program on PATH as smol, for the scripts and for smolCommand.
func TestMain(m *testing.M) {
	if name := strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe"); name == "pi" || name == "opencode" {
		standIn()
		return
	}
	testscript.Main(m, map[string]func(){"smol": main})
}

// TestScripts runs the stories in testdata. Each starts in $WORK/shop, an empty
// project, with $WORK/home as its home and no variable of the real environment but PATH.
func TestScripts(t *testing.T) {
	scripts, err := filepath.Glob("testdata/*/*.txtar")
	if err != nil {
		t.Fatal(err)
	}
	byArea := map[string][]string{}
	for _, script := range scripts {
		area := filepath.Base(filepath.Dir(script))
		byArea[area] = append(byArea[area], script)
	}
	for area, scripts := range byArea {
		t.Run(area, func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Files: scripts, Setup: setupScript, Cmds: scriptCommands, Condition: scriptCondition,
				UpdateScripts: os.Getenv("UPDATE") != "",
			})
		})
	}
}

// setupScript also sets $FIXTURES, the repository's fixtures folder.
func setupScript(env *testscript.Env) error {
	fixtures, err := filepath.Abs("../../fixtures")
	if err != nil {
		return err
	}
	home := filepath.Join(env.WorkDir, "home")
	env.Cd = filepath.Join(env.WorkDir, "shop")
	env.Setenv("HOME", home)
	env.Setenv("USERPROFILE", home)
	env.Setenv("FIXTURES", fixtures)
	env.Setenv("TZ", "UTC")
	env.Setenv("SHELL", "sh") // without one, Windows gets its commands in PowerShell's words
	if err := os.MkdirAll(home, 0o700); err != nil {
		return err
	}
	return os.MkdirAll(env.Cd, 0o700)
}

// smolCommand returns the program, to run in dir with a scratch home and an otherwise empty environment.
func smolCommand(t testing.TB, home, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "smol", args...)
	cmd.Dir = dir
	cmd.Env = []string{"HOME=" + home, "USERPROFILE=" + home, "PATH=" + os.Getenv("PATH"), "TZ=UTC"}
	return cmd
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
