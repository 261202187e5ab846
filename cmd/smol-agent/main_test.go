package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"smol/fixtures/isolate"
	"smol/fixtures/model"
)

// TestMain puts this program on PATH as smol-agent.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"smol-agent": main})
}

// A desk is a scratch home with a repository in it, and a scripted model.
type desk struct {
	*testing.T
	home  *isolate.Home
	dir   string
	model *model.Server
}

func newDesk(t *testing.T, script model.Script) *desk {
	d := newEmptyDesk(t, script)
	if out, err := d.home.Command(t.Context(), d.home.Dir, "git", "init", "-q", "shop").CombinedOutput(); err != nil {
		t.Fatalf("git init: %v\n%s", err, out)
	}
	return d
}

func newEmptyDesk(t *testing.T, script model.Script) *desk {
	t.Parallel()
	home, err := isolate.NewHome(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	home.Env = append(home.Env, "SMOL_LOCAL_SERVERS=none")
	d := &desk{t, home, filepath.Join(home.Dir, "shop"), model.Start(script)}
	t.Cleanup(d.model.Close)
	return d
}

// agent prepares the program, pointed at the scripted model.
func (d *desk) agent(args ...string) *exec.Cmd {
	return d.bare(append([]string{"--base-url", d.model.URL + "/v1", "--model", "m1"}, args...)...)
}

func (d *desk) bare(args ...string) *exec.Cmd {
	return d.home.Command(d.Context(), d.dir, "smol-agent", args...)
}

// run runs cmd to its end, which must come with that exit code.
func (d *desk) run(cmd *exec.Cmd, code int) (stdout, stderr string) {
	d.Helper()
	var out, errs bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &errs
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != code {
		d.Fatalf("%s: %v, want exit code %d\n%s%s", cmd, err, code, &out, &errs)
	}
	return out.String(), errs.String()
}

// put makes a file under the home.
func (d *desk) put(name, content string) {
	d.Helper()
	if err := d.home.Write(name, content); err != nil {
		d.Fatal(err)
	}
}

func (d *desk) get(name string) string {
	data, _ := os.ReadFile(filepath.Join(d.home.Dir, name))
	return string(data)
}

func (d *desk) holds(got string, wants ...string) {
	d.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			d.Errorf("want %q in:\n%s", want, got)
		}
	}
}
