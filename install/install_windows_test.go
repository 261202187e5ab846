package install

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/windows"

	"smol/internal/config"
)

// A copy of this test program that is named smol.exe stands in for smol. It prints its arguments, and then its input.
func init() {
	if filepath.Base(os.Args[0]) == "smol.exe" {
		fmt.Println(strings.Join(os.Args[1:], "|"))
		_, _ = io.Copy(os.Stdout, os.Stdin)
		os.Exit(0)
	}
}

// keepStandIn makes a home with such a copy in it.
func keepStandIn(t *testing.T) config.Env {
	env := config.Env{Home: filepath.Join(t.TempDir(), "Zoë O'Neil"), Now: time.Now}
	self, err := os.Executable()
	if err := errors.Join(err, KeepCopy(t.Context(), env, self)); err != nil {
		t.Fatal(err)
	}
	return env
}

func TestTheCopyIsReplacedWhileItRuns(t *testing.T) {
	env := keepStandIn(t)
	server := exec.Command(copyPath(env))
	input, _ := server.StdinPipe()
	newer := filepath.Join(t.TempDir(), "newer.exe")
	if err := errors.Join(server.Start(), os.WriteFile(newer, []byte("newer"), 0o600)); err != nil {
		t.Fatal(err)
	}
	err := KeepCopy(t.Context(), env, newer)
	if data, _ := os.ReadFile(copyPath(env)); err != nil || string(data) != "newer" {
		t.Errorf("the copy has %d bytes, after %v", len(data), err)
	}
	if err := errors.Join(input.Close(), server.Wait(), KeepCopy(t.Context(), env, newer)); err != nil {
		t.Fatal(err)
	}
	if files, _ := os.ReadDir(env.Data("bin")); len(files) != 1 {
		t.Errorf("the folder holds %v", files)
	}
}

func TestHooksRunAsTheirHostsRunThem(t *testing.T) {
	env := keepStandIn(t)
	cmdWith := func(format string) func(hookCommand) *exec.Cmd {
		return func(c hookCommand) *exec.Cmd {
			cmd := exec.Command("cmd.exe")
			cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: fmt.Sprintf(format, c.Command)}
			return cmd
		}
	}
	inPowerShell := func(c hookCommand) *exec.Cmd { return exec.Command("powershell", "-NoProfile", "-Command", c.Command) }
	for name, start := range map[string]func(hookCommand) *exec.Cmd{
		"claude": func(c hookCommand) *exec.Cmd { return exec.Command(c.Command, c.Args...) },
		"droid":  cmdWith(`cmd.exe /d /s /c %s`),
		"kimi":   cmdWith(`cmd.exe /d /s /c "%s"`),
		"codex":  inPowerShell, "gemini": inPowerShell, "copilot": inPowerShell, "qwen": inPowerShell,
	} {
		t.Run(name, func(t *testing.T) {
			onWindows := target{host: named(t, name), system: "windows", dataHome: `D:\my data`, Setup: Setup{Program: copyPath(env)}}
			cmd := start(onWindows.hookCommand())
			if cmd.Args[0] == "powershell" {
				if out, _ := inPowerShell(hookCommand{Command: "6*7"}).Output(); !strings.Contains(string(out), "42") {
					t.Skip("there is no PowerShell, or only Wine's stub")
				}
			}
			cmd.Stdin = strings.NewReader(`{"prompt":"é"}`)
			out, err := cmd.Output()
			got := strings.Join(strings.Fields(string(out)), " ")
			if err != nil || got != "context|--hook|"+name+`|--home|D:/my data {"prompt":"é"}` {
				t.Errorf("got %q, %v", out, err)
			}
		})
	}
}

func TestTheTemporaryFolderIsKnownByItsShortName(t *testing.T) {
	temp := filepath.Join(t.TempDir(), "Ann Lee")
	short := make([]uint16, syscall.MAX_PATH)
	if err := os.Mkdir(temp, 0o700); err != nil {
		t.Fatal(err)
	}
	if _, err := syscall.GetShortPathName(windows.StringToUTF16Ptr(temp), &short[0], uint32(len(short))); err != nil {
		t.Fatal(err)
	}
	env := config.Env{Vars: map[string]string{"TEMP": syscall.UTF16ToString(short)}}
	if !isTemporary(env, filepath.Join(temp, "smol.exe")) {
		t.Errorf("%s is not taken for %s", env.Vars["TEMP"], temp)
	}
}
