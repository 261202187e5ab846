package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"smol/fixtures/model"
)

// Each command of the manual that takes a prompt runs as written, and prints the model's answer.
// The terminal and the browser never end by themselves, and have tests of their own.
func TestTheManualsCommandsWork(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("no shell")
	}
	var commands []string
	for _, name := range []string{"agent.md", "sdk.md"} {
		page, err := os.ReadFile(filepath.Join("..", "..", "docs", name))
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range regexp.MustCompile("(?s)```sh\r?\n(.*?)```").FindAllString(string(page), -1) {
			commands = append(commands, regexp.MustCompile(`.*(smol-agent -|go run )[^#\r\n]*`).FindAllString(block, -1)...)
		}
	}
	if len(commands) < 4 {
		t.Fatalf("found only %q", commands)
	}
	for i, command := range commands {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			d := newDesk(t, model.Steps(model.Say("Apples are sold here.")))
			d.put(".smol/config.json", fmt.Sprintf(`{"agent": {"model": "lab/m1", "providers": {"lab": {"url": %q}}}}`, d.model.URL+"/v1"))
			if rest, ok := strings.CutPrefix(command, "go run "); ok {
				source, args, _ := strings.Cut(rest, " ")
				build := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s", "-o", filepath.Join(d.dir, "example"), source)
				build.Dir = filepath.Join("..", "..")
				d.run(build, 0) // apart from the run, since a scratch home has no modules
				command = "./example " + args
			}
			if _, err := exec.LookPath("jq"); err != nil {
				command, _, _ = strings.Cut(command, "| jq")
			}
			t.Log(command)
			stdout, _ := d.run(d.home.Command(t.Context(), d.dir, "sh", "-c", command), 0)
			d.holds(stdout, "Apples")
		})
	}
}
