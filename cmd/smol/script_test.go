package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"smol/fixtures/system"
)

// scriptCommands do for the scripts what would otherwise need a Unix shell.
var scriptCommands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	// ls DIR prints the names in a folder.
	"ls": func(ts *testscript.TestScript, _ bool, args []string) {
		entries, err := os.ReadDir(ts.MkAbs(args[0]))
		ts.Check(err)
		out := ts.Stdout()
		for _, entry := range entries {
			fmt.Fprintln(out, entry.Name())
		}
	},
	// readlink LINK prints a link's target, with forward slashes.
	"readlink": func(ts *testscript.TestScript, _ bool, args []string) {
		target, err := os.Readlink(ts.MkAbs(args[0]))
		ts.Check(err)
		fmt.Fprintln(ts.Stdout(), filepath.ToSlash(target))
	},
	// fill FROM TO copies a transcript. PROJECT becomes the current folder, NOW the time, and STEPS the numbers to 900.
	"fill": func(ts *testscript.TestScript, _ bool, args []string) {
		project, err := filepath.EvalSymlinks(ts.MkAbs("."))
		ts.Check(err)
		var steps strings.Builder
		for step := range 900 {
			fmt.Fprint(&steps, step+1, " ")
		}
		now := time.Now().UTC().Format("2006-01-02T15:04:05") + ".999Z"
		values := strings.NewReplacer("PROJECT", strings.ReplaceAll(project, `\`, `\\`), "NOW", now, "STEPS ", steps.String())
		target := ts.MkAbs(args[1])
		ts.Check(os.MkdirAll(filepath.Dir(target), 0o700))
		ts.Check(os.WriteFile(target, []byte(values.Replace(ts.ReadFile(args[0]))), 0o600))
	},
	// standin NAME puts this program on PATH as pi or opencode, under which names it runs standIn.
	"standin": func(ts *testscript.TestScript, _ bool, args []string) {
		self, err := os.Executable()
		ts.Check(err)
		bin := filepath.Join(ts.Getenv("WORK"), "bin")
		ts.Check(os.MkdirAll(bin, 0o700))
		program := filepath.Join(bin, args[0]+ts.Getenv("exe"))
		if system.CanLink() {
			ts.Check(os.Symlink(self, program))
		} else {
			ts.Check(os.WriteFile(program, []byte(ts.ReadFile(self)), 0o700))
		}
		ts.Setenv("PATH", bin+string(filepath.ListSeparator)+ts.Getenv("PATH"))
	},
}

// standIn plays a host. It has the version $VERSION, and otherwise says where and how it was started.
func standIn() {
	if os.Args[1] == "--version" {
		fmt.Println("v" + os.Getenv("VERSION"))
		return
	}
	dir, _ := os.Getwd()
	fmt.Printf("in %s: %s\n", filepath.Base(dir), strings.Join(os.Args[1:], " "))
}

// scriptCondition adds [links]. Testscript's own [symlink] believes Wine, which only pretends to make one.
func scriptCondition(name string) (bool, error) {
	if name != "links" {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	return system.CanLink(), nil
}
