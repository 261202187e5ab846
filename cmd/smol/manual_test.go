package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"smol/fixtures/brave"
)

// manual returns the text of each page, by path.
func manual(t *testing.T) map[string]string {
	top, _ := filepath.Glob("../../*.md")
	docs, _ := filepath.Glob("../../docs/*.md")
	pages := map[string]string{}
	for _, path := range append(top, docs...) {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = strings.ReplaceAll(string(data), "\r\n", "\n")
	}
	return pages
}

// Each smol command in the manual's sh blocks runs as written, in a home of its own.
func TestTheManualsCommandsWork(t *testing.T) {
	service := brave.Start(&brave.Service{PerSecond: 1000, Results: func(string) []brave.Result { return nil }})
	t.Cleanup(service.Close)
	commands := map[string]bool{}
	for _, page := range manual(t) {
		for _, block := range codeBlocks(page, "sh") {
			for line := range strings.Lines(strings.ReplaceAll(block, "go run ./cmd/smol ", "smol ")) {
				command, _, _ := strings.Cut(line, " #")
				// A server on a fixed port would never end; package mcp tests it on a free one.
				if strings.HasPrefix(command, "smol ") && !strings.Contains(command, "--http") {
					commands[strings.TrimSpace(command)] = true
				}
			}
		}
	}
	if len(commands) < 30 {
		t.Fatalf("found only %d commands", len(commands))
	}
	const twoChanges = "smol call memory content='Staging has port 80.' && smol call memory content='Use tabs.'"
	for command := range commands {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			home := exampleHome(t)
			if out, err := runExample(t, home, twoChanges); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			if out, err := runExample(t, home, command, service.Env()...); err != nil || out == "" {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
}

// The console blocks of a page run in order, in one home, and print what the page shows.
// A … in a block stands for any text. Blocks that need the agent's model are not run.
func TestTheManualShowsRealOutput(t *testing.T) {
	count := 0
	for path, page := range manual(t) {
		var examples []string
		for _, block := range codeBlocks(page, "console") {
			if strings.Contains(block, "$ smol") && !strings.Contains(block, "smol-agent") {
				examples = append(examples, strings.Split("\n"+block, "\n$ ")[1:]...)
			}
		}
		count += len(examples)
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			home := exampleHome(t)
			for _, example := range examples {
				command, shown, _ := strings.Cut(strings.TrimSpace(example), "\n")
				pattern := "(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(shown), "…", ".*") + "$"
				out, err := runExample(t, home, command)
				showsFailure := strings.HasPrefix(shown, "Error:")
				if (err != nil) != showsFailure || !regexp.MustCompile(pattern).MatchString(out) {
					t.Errorf("$ %s\n%s\n\nis shown, but it ends with %v and prints:\n%s", command, shown, err, out)
				}
			}
		})
	}
	if count < 30 {
		t.Fatalf("found only %d examples", count)
	}
}

// codeBlocks returns the text inside each fence of one language.
func codeBlocks(page, language string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

// exampleHome returns a home with the demo's sessions, its project, and the programs that examples call in .local/bin.
func exampleHome(t *testing.T) string {
	if runtime.GOOS == "windows" {
		t.Skip("the examples are written for a POSIX shell")
	}
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	home, err := filepath.EvalSymlinks(t.TempDir())
	check(err)
	check(seedHome(home))
	extras, err := txtar.ParseFile("testdata/manual.txtar")
	check(err)
	for _, file := range extras.Files {
		put(t, filepath.Join(home, file.Name), string(file.Data))
	}
	// The doctor warns of a transcript that was written long after its last message.
	written := time.Date(2026, 9, 14, 12, 0, 0, 0, time.UTC)
	for _, pattern := range []string{".claude/projects/*/*", ".pi/agent/sessions/*/*"} {
		transcripts, _ := filepath.Glob(filepath.Join(home, pattern))
		check(os.Chtimes(transcripts[0], written, written))
	}
	check(os.MkdirAll(filepath.Join(home, "tmp"), 0o700))
	check(os.MkdirAll(filepath.Join(home, ".local", "bin"), 0o700))
	for _, name := range []string{"smol", "git", "cat", "mkdir"} {
		program, err := exec.LookPath(name)
		check(err)
		check(os.Symlink(program, filepath.Join(home, ".local", "bin", name)))
	}
	return home
}

// runExample runs a shell line in the demo's project, and returns its output as if the home were /home/dev.
// No host of the machine is on its PATH.
func runExample(t *testing.T, home, line string, vars ...string) (string, error) {
	cmd := shell(t, home, filepath.Join(home, "shop"), line)
	cmd.Env = append(cmd.Env, "PATH="+filepath.Join(home, ".local", "bin"), "TMPDIR="+filepath.Join(home, "tmp"))
	cmd.Env = append(cmd.Env, vars...)
	out, err := cmd.CombinedOutput()
	return strings.ReplaceAll(strings.TrimSpace(string(out)), home, "/home/dev"), err
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := manual(t)
	punctuation := regexp.MustCompile(`[^\w -]`)
	for path, page := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(page, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			_, err := os.Stat(target)
			found := link[2] == ""
			for line := range strings.Lines(pages[target]) {
				heading := strings.TrimSpace(punctuation.ReplaceAllString(strings.ToLower(line), ""))
				found = found || strings.HasPrefix(line, "#") && strings.ReplaceAll(heading, " ", "-") == link[2]
			}
			if err != nil || !found {
				t.Errorf("%s links to %s", path, link[0])
			}
		}
	}
}
