package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// livedIn returns a home with a memory and an archive, and a project with one source file.
func livedIn(t *testing.T) (home, dir string) {
	home, dir = t.TempDir(), t.TempDir()
	if err := os.CopyFS(home, os.DirFS("../../fixtures/stores/claude")); err != nil {
		t.Fatal(err)
	}
	put(t, filepath.Join(dir, "cart.go"), "package cart\n\nfunc Total() int { return 0 }\n")
	w := startWire(t, home, dir)
	w.expect("memory", `{"action":"add","content":"Prices are cents."}`, "Added")
	w.expect("session_search", `{"query":"TestCheckout"}`, "FAIL: TestCheckout")
	w.end()
	return home, dir
}

// expect makes a call whose reply must hold each of want. It must be an error only if the first starts so.
func (w *wire) expect(tool, arguments string, want ...string) {
	w.t.Helper()
	result := w.ask(callLine(1, tool, arguments)).Get("result")
	reply := result.Get("content.0.text").Str
	for _, part := range want {
		if !strings.Contains(reply, part) || result.Get("isError").Bool() != strings.HasPrefix(want[0], "Error") {
			w.t.Errorf("%s %s gives %q, want %q", tool, arguments, reply, part)
		}
	}
}

// The home is a small file system of its own, in a mount namespace that only the server sees.
func TestAHomeThatCannotBeWritten(t *testing.T) {
	required := runtime.GOOS == "linux" && os.Getenv("CI") != ""
	if err := exec.Command("unshare", "-rm", "true").Run(); err != nil && !required {
		t.Skip("no mount namespaces here")
	}
	for cause, spoil := range map[string]string{
		"no space left on device": `cat /dev/zero >"$HOME/filler" 2>/dev/null`,
		"read-only file system":   `mount -o remount,bind,ro "$HOME"`,
	} {
		t.Run(cause, func(t *testing.T) {
			seed, dir := livedIn(t)
			home := t.TempDir()
			cmd := smolCommand(t, home, dir)
			cmd.Path, _ = exec.LookPath("unshare")
			script := `mount -t tmpfs -o size=4m none "$HOME"; cp -a "$0/." "$HOME"; ` + spoil + "; exec smol serve"
			cmd.Args = []string{"unshare", "-rm", "sh", "-c", script, seed}
			w := attachWire(t, cmd)

			w.expect("memory", `{"action":"add","content":"Lost?"}`, "Error", cause, "nothing was changed")
			w.expect("skill_manage", `{"action":"create","name":"a","description":"b","content":"c"}`, "Error", cause)
			w.expect("memory", `{"action":"read"}`, "Prices are cents.")
			w.expect("smol_codemap", `{"action":"find","query":"Total"}`, "func Total() int")
			w.expect("smol_plan", `{"action":"list"}`, "plan")
			w.expect("session_search", `{"query":"TestCheckout"}`, "FAIL: TestCheckout")

			before, _ := os.ReadFile(filepath.Join(seed, ".smol", "sessions.db"))
			now, err := os.ReadFile(fmt.Sprintf("/proc/%d/root%s/.smol/sessions.db", cmd.Process.Pid, home))
			if err != nil || !bytes.Equal(before, now) {
				t.Errorf("the archive changed (%v)", err)
			}
			w.end()
		})
	}
}

func TestADamagedArchiveIsLeftAlone(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"overwritten": func(b []byte) []byte { return bytes.Repeat([]byte("x"), len(b)) },
		"cut short":   func(b []byte) []byte { return b[:len(b)/2] },
		"zeroed":      func(b []byte) []byte { clear(b[len(b)/4:]); return b },
	} {
		t.Run(name, func(t *testing.T) {
			home, dir := livedIn(t)
			path := filepath.Join(home, ".smol", "sessions.db")
			whole, _ := os.ReadFile(path)
			damaged := damage(whole)
			put(t, path, string(damaged))

			w := startWire(t, home, dir)
			w.expect("session_search", `{"query":"TestCheckout"}`, "Error", "sessions.db", "damaged")
			w.expect("memory", `{"action":"add","content":"Still works."}`, "Added")
			w.expect("smol_codemap", `{"action":"find","query":"Total"}`, "func Total() int")
			w.end()
			if now, _ := os.ReadFile(path); !bytes.Equal(now, damaged) {
				t.Error("the archive changed")
			}
		})
	}
}
