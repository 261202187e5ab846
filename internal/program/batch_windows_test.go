package program

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// With ARGUMENTS set, this test program only prints its arguments.
func init() {
	if os.Getenv("ARGUMENTS") != "" {
		fmt.Printf("%q", os.Args[1:])
		os.Exit(0)
	}
}

func TestABatchFileGetsItsArguments(t *testing.T) {
	script := filepath.Join(t.TempDir(), "Zoë Ann", "host.cmd")
	self, err := os.Executable()
	if err := errors.Join(err, os.Mkdir(filepath.Dir(script), 0o700), os.WriteFile(script, []byte("@\"%SELF%\" %*\r\n"), 0o700)); err != nil {
		t.Fatal(err)
	}
	args := []string{"--prompt", "Take up this work (now).", `C:\R&D`, `C:\My Shop\`}
	for _, name := range []string{script, strings.TrimSuffix(script, ".cmd")} {
		cmd := Command(name, args...)
		cmd.Env = slices.Concat(os.Environ(), []string{"ARGUMENTS=1", "SELF=" + self})
		if out, err := cmd.CombinedOutput(); err != nil || string(out) != fmt.Sprintf("%q", args) {
			t.Errorf("%s gave %s, %v", name, out, err)
		}
	}
}
