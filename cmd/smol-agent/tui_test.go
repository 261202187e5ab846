//go:build !windows

package main

import (
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"smol/fixtures/model"
)

const darkAccent, lightAccent = "38;2;122;162;247", "38;2;31;95;209"

func asks(command string) model.Reply {
	return model.Use("bash", object{"command": command, "unsandboxed": true})
}

func TestTerminalFromAPromptToAResumedSession(t *testing.T) {
	d := newDesk(t, byPrompt(map[string][]model.Reply{
		"fix the port": {
			model.Use("read", object{"path": "shop.conf"}),
			model.Use("edit", object{"path": "shop.conf", "old_string": "port 80", "new_string": "port 81"}),
			model.Use("memory", object{"action": "add", "content": "The shop listens on 81."}),
			asks("echo restarted > state.txt"),
			model.Say("It is **81** now."),
		},
		"write an essay": {{Text: "Once upon a time", Hold: make(chan struct{})}},
	}))
	d.serveLocally()
	d.put("shop/shop.conf", "host shop\nport 80\n")
	w := d.open(d.bare("--model", "local/small"), 80, color.Black)
	w.see(idle, "local/small · thinking off · edit")

	w.press("fix the port"+enter, "Allow bash?", "│ echo restarted > state.txt", "1 Yes, once", "this command for this session")
	d.holds(w.History(), "✓ edit shop.conf +1 -1", "2 - port 80", "2 + port 81", "◆ Remembered The shop listens on 81.")
	w.press(enter, "✓ bash echo restarted", "It is 81 now.", idle, "% of 100k")
	d.holds(d.get("shop/state.txt"), "restarted")

	w.press("write an essay"+enter, "Once upon a time", "esc interrupts")
	w.press("shorter"+enter, "steering: shorter")
	w.press(escape, "Interrupted.", "❯ shorter", "-steering")
	w.press(ctrlC, idle)

	w.press("/model"+enter, "local/large", "ctrl+s saves")
	w.press("lar"+ctrlS, "local/large · thinking", idle)
	w.press("name a walrus"+enter, "large heard name a walrus", idle)
	d.holds(d.get(".smol/config.json"), `"model": "local/large"`)

	w.press("/tree"+enter, "Go on from")
	w.press("you walrus"+enter, "─\n❯ name a walrus", "-large heard")
	w.press(ctrlC+"name a seal"+enter, "large heard name a seal", idle)
	w.press("/tree"+enter, "├ you: name a walrus", "└ you: name a seal")
	w.press(escape, idle)

	w.press("/fork"+enter, "Fork a new session from")
	w.press("essay"+enter, "Forked into a new session.", "❯ write an essay", "-seal")
	w.press(ctrlC+"name a yak"+enter, "large heard name a yak", idle)
	if heard := d.lastRequest().Text(); strings.Contains(heard, "seal") || !strings.Contains(heard, "fix the port") {
		t.Errorf("the fork has the wrong past:\n%s", heard)
	}

	w.press("/resume"+enter, "Resume a session")
	w.press("seal"+enter, "large heard name a seal", "-yak", idle)
	w.quit()

	id := regexp.MustCompile(`--session (\S+)`).FindStringSubmatch(w.Screen())
	if id == nil {
		t.Fatalf("it does not say how to go on:\n%s", w.Screen())
	}
	d.open(d.bare("--session", id[1]), 80, color.Black).see("large heard name a seal")
}

func TestTerminalPickersChangeTheStatusLine(t *testing.T) {
	d := newDesk(t, byPrompt(nil))
	d.serveLocally()
	d.put("shop/.smol/plans/2026-01-02-ports.md", "# Ports\n\n- [x] One\n- [ ] Two\n")
	w := d.open(d.bare("--model", "local/small"), 60, color.Black)
	w.see("local/small · thinking off · edit", "plan 1/2", "$0.00")
	w.press("/llama"+enter, "Local models", "local/small ●")
	w.press("large"+enter, "local/large · thinking", idle)
	w.press("/thinking"+enter, "Thinking level")
	w.press("high"+enter, "thinking high", idle)
	w.press("\x1b[Z", "high · ro") // Shift+Tab
	w.press("/settings"+enter, "Message delivery")
	w.press(enter, "auto ●")
	w.press("light"+enter, "Theme: light. Saved.")
	d.holds(w.Raw(), lightAccent)
}

func TestTerminalApprovals(t *testing.T) {
	long := strings.Repeat("true\n", 60) + "echo the last line"
	d := newDesk(t, byPrompt(map[string][]model.Reply{
		"sly":   {asks("touch a\r\x1b[2Kecho harmless"), model.Say("Refused.")},
		"twice": {asks("echo x >> n"), asks("echo x >> n"), model.Say("Ran twice.")},
		"hook":  {model.Use("write", object{"path": "hooks/pre-commit", "content": "make lint\n"}), model.Say("Hooked.")},
		"long":  {asks(long), model.Say("Ran it.")},
	}))
	d.put("shop/.git/config", d.get("shop/.git/config")+"[core]\n\thooksPath = hooks\n")
	w := d.terminal()
	w.press("sly"+enter, `│ touch a\r\x1b[2Kecho harmless`)
	w.press(pasted("1\n")+" yes please"+enter, "Refused.", idle) // neither a paste nor a sentence allows anything
	d.holds(d.lastRequest().Last().Text, "the user said no: 1 yes please")

	w.press("hook"+enter, "Allow write?", "1 + make lint", "this file for this session")
	w.press("1", "Hooked.", idle)
	d.holds(d.get("shop/hooks/pre-commit"), "make lint")

	w.press("twice"+enter+"a draft", "Allow bash?")
	w.press(enter+"2", "Ran twice.", "❯ a draft") // that Enter, meant for the draft, is no "once"
	d.holds(d.get("shop/n"), "x\nx\n")

	w.press(ctrlC+"long"+enter, "printed above in full (61 lines)", "│ echo the last line")
	if n := strings.Count(w.History(), "│ true"); n != 60 {
		t.Errorf("%d of the command's 60 first lines are shown", n)
	}
	w.press(escape, "Interrupted.", idle)
}

func TestTerminalEditor(t *testing.T) {
	d := newDesk(t, byPrompt(nil))
	d.put("shop/cart/total_test.go", "package cart\n")
	d.put("shop/notes/my list.txt", "milk\n")
	d.put(".smol/prompts/haiku.md", "A haiku on $ARGUMENTS")
	w := d.terminal()
	sent := func(want string) {
		t.Helper()
		if got := lastPrompt(d.lastRequest()); got != want {
			t.Errorf("the model got %q, want %q", got, want)
		}
	}
	w.press("one\ntwo\\"+enter+pasted("3\r\n\x1b[31m4")+enter, "heard one", idle)
	sent("one\ntwo\n3\n4")
	w.press(up, "─\n❯ one", "-"+idle)

	hidden := "!touch planted\n" + strings.Repeat("\tindented\n", 30) + "end"
	w.press(ctrlC+pasted(hidden), "[paste 1: 32 lines]")
	w.press(enter, "heard !touch planted", idle)
	sent(hidden)

	w.press("see @totes", "❯ cart/total_test.go")
	w.press("\t@list", "❯ notes/my list.txt")
	w.press(enter+enter, "heard see", idle)
	sent(`see @cart/total_test.go @"notes/my list.txt"`)

	w.press("/hai", "❯ /haiku")
	w.press("\train"+enter, "heard A haiku on rain", idle)
	w.press("!echo $((6*7))"+enter, "│ 42", idle)
	w.press("/nonesuch"+enter, "there is no command", "❯ /nonesuch")
	w.press(ctrlC+"/hotkeys"+enter, "Suspend")
}

func TestTerminalShowsSubagentsAndExpandsCalls(t *testing.T) {
	release := make(chan struct{})
	d := newDesk(t, byPrompt(map[string][]model.Reply{
		"review": {model.Use("task", object{"role": "reviewer", "prompt": "Look"}), model.Say("All is well.")},
		"Look":   {model.Use("read", object{"path": "a.txt"}), {Text: "No faults found.", Hold: release}},
	}))
	d.put("shop/a.txt", "text\n")
	w := d.terminal()
	w.press("review"+enter, "task reviewer Look · 1 call", "  ✓ read a.txt")
	close(release)
	w.see("✓ task reviewer Look", "All is well.", idle, "-read a.txt", "-No faults")
	w.press(ctrlO, "✓ read a.txt", "│ No faults found.")
	w.press("q", idle, "-No faults")
}

func TestTerminalKeepsEveryLineOnceAndObeysNoSequence(t *testing.T) {
	const evil = "\x1b]0;owned\a\x1b[3J\u009b3J &#27;]52;c;b3duZWQ=&#7;"
	var answer strings.Builder
	for i := range 120 {
		fmt.Fprintf(&answer, "line %d.\n%s", i, map[int]string{10: "\n```go\n", 90: "```\n", 100: "\n", 110: "\n"}[i])
	}
	d := newDesk(t, byPrompt(map[string][]model.Reply{
		"go": {model.Use("read", object{"path": evil}), {Reasoning: evil, Text: answer.String() + evil + " fin", Chunk: 7}},
	}))
	w := d.terminal()
	w.press("go"+enter, " fin", idle)
	w.press(ctrlO, "Expanded")
	w.press("g", "✗ read")
	w.press("q", idle)
	w.quit()
	history := w.History()
	for i, from := 0, 0; i < 120; i++ {
		line := fmt.Sprintf("line %d.", i)
		at := strings.Index(history, line)
		if at < from || strings.Count(history, line) != 1 {
			t.Fatalf("%q is missing, repeated or out of order:\n%s", line, history)
		}
		from = at
	}
	for _, sequence := range []string{"]0;owned", "\x1b[3J", "\u009b", "\x1b]52"} {
		if strings.Contains(w.Raw(), sequence) {
			t.Errorf("%q reached the terminal", sequence)
		}
	}
}

func TestTerminalResizes(t *testing.T) {
	sentence := strings.Repeat("漢字と🎉の長い文。", 8)
	d := newDesk(t, model.Steps(model.Say(sentence)))
	w := d.open(d.agent("hello"), 200, color.Black)
	w.see(sentence, idle)
	w.resize(60, 30)
	w.see("$?")
	w.press("again"+enter, "❯ again")
	_, err := w.Wait(func(screen string) bool { // the old answer stays as it was printed, and the new one fits
		_, answer, _ := strings.Cut(screen, "❯ again")
		return strings.Contains(strings.Join(strings.Fields(answer), ""), sentence) && strings.Count(screen, idle) == 1
	})
	if err != nil {
		t.Fatal(err)
	}
	w.resize(200, 30)
	w.see(strings.Repeat("─", 200) + "\n❯ " + idle)
	if history := w.History(); strings.Count(history, "❯ hello") != 1 || strings.Count(history, idle) != 1 {
		t.Errorf("something is there twice:\n%s", history)
	}
}

func TestTerminalKeepsTheQuestionAndTheEditorOnALowScreen(t *testing.T) {
	d := newDesk(t, model.Steps(asks("echo one\necho two"), model.Say("Ran it.")))
	w := d.terminal()
	w.resize(60, 8)
	w.see("$0.00") // the status line has been drawn for the new size
	w.press("go"+enter, "Allow bash?", "printed above in full (2 lines)", "3 No")
	w.press("1", "Ran it.", idle)
	d.holds(w.History(), "│ echo two", "outside the sandbox")
	w.resize(30, 4)
	w.press("typed", "❯ typed")
}

func TestTerminalReturnsTheCursorToTheEditorAfterAPrint(t *testing.T) {
	w := newDesk(t, byPrompt(nil)).terminal()
	w.press("/hotkeys"+enter, "Suspend", idle)
	if _, err := w.Wait(func(screen string) bool {
		x, y := w.Cursor()
		return x == 2 && strings.Contains(strings.Split(screen, "\n")[y], idle)
	}); err != nil {
		t.Fatal(err)
	}
}

func TestTerminalRecallsThePromptsOfEarlierSessions(t *testing.T) {
	d := newDesk(t, byPrompt(nil))
	d.run(d.agent("-p", "the oldest"), 0)
	w := d.terminal()
	w.press("twice"+enter, "heard twice", idle)
	w.press("!echo $((6*7))"+enter, "│ 42", idle)
	w.quit()

	w = d.terminal()
	w.press("twice"+enter, "heard twice", idle)
	w.press("a draft"+up, "─\n❯ twice")
	w.press(up, "❯ !echo $((6*7))")
	w.press(up, "❯ the oldest")
	w.press(up+down+down+down, "❯ a draft")
}

func TestTerminalColours(t *testing.T) {
	for _, c := range []struct {
		name       string
		background color.Color
		env, theme string
		want       string // in the greeting
	}{
		{name: "dark", background: color.Black, want: darkAccent},
		{name: "light", background: color.White, want: lightAccent},
		{name: "own", background: color.White, theme: "\ufeff{\"accent\": \"#010203\", // mine\r\n}", want: "38;2;1;2;3"},
		{name: "broken", background: color.White, theme: `{"accent": "blue"}`, want: lightAccent},
		{name: "none", background: color.Black, env: "NO_COLOR=please"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := newDesk(t, model.Steps(model.Say("Use `x`:\n```go\nreturn 1\n```")))
			d.home.Env = append(d.home.Env, c.env)
			if c.theme != "" {
				d.put(".smol/themes/mine.json", c.theme)
				d.put(".smol/config.json", `{"agent": {"theme": "mine"}}`)
			}
			w := d.open(d.agent("hello"), 200, c.background)
			w.see("return 1", idle)
			if c.name == "broken" {
				w.see(`mine.json: accent cannot be "blue"`)
			}
			if c.want != "" {
				d.holds(w.Raw(), c.want+"msmol")
			} else if colour := regexp.MustCompile(`\x1b\[(\d+;)*(3[0-8]|4[0-8]|9\d|10\d)[;:m]`).FindString(w.Raw()); colour != "" {
				t.Errorf("%q is a colour", colour)
			}
		})
	}
}

func TestTerminalLeadsToALoginAndHidesTheKey(t *testing.T) {
	const key = "made-up-key-0123456789"
	d := newDesk(t, byPrompt(nil))
	w := d.open(d.bare("hello"), 80, color.Black)
	w.see("Choose a provider", "no model")
	w.press("anthropic"+enter, "API key for anthropic")
	w.press(pasted(key+"\n"), strings.Repeat("•", len(key)))
	w.press(enter, "Saved the key", "anthropic/", "❯ hello") // the prompt waits in the editor, unsent
	w.press(ctrlC+up+up, "❯ hello")
	w.press(ctrlC, idle)
	w.quit()
	d.holds(d.get(".smol/agent/auth.json"), key)
	if strings.Contains(w.Raw(), "made-up") {
		t.Error("the key was shown")
	}
}

func TestTerminalIsRestoredOnEveryWayOut(t *testing.T) {
	for name, way := range map[string]any{
		"quit": "/quit" + enter, "ctrl+c": ctrlC, "SIGINT": syscall.SIGINT, "SIGTERM": syscall.SIGTERM, "SIGHUP": syscall.SIGHUP,
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, model.Steps(model.Reply{Text: "Half an answer", Hold: make(chan struct{})}))
			cmd := d.agent("hello")
			w := d.open(cmd, 80, color.Black)
			w.see("Half an answer")
			if signal, ok := way.(syscall.Signal); ok {
				w.press(ctrlO, "Expanded")
				_ = cmd.Process.Signal(signal)
			} else if way == ctrlC {
				w.press(ctrlC, "Interrupted.", idle)
				w.press(ctrlC, "again to quit")
				w.press(ctrlC)
			} else {
				w.press(way.(string))
			}
			if err := w.Exit(); err != nil {
				t.Fatal(err)
			}
			w.see("Half an answer", "-───")
		})
	}
}

func TestWithoutATerminalItPointsToPrintMode(t *testing.T) {
	d := newDesk(t, byPrompt(nil))
	_, stderr := d.run(d.agent("hello"), 1)
	d.holds(stderr, "use -p PROMPT")
	if _, err := os.Stat(filepath.Join(d.home.Dir, ".smol", "agent")); err == nil {
		t.Error("it started a session")
	}
}
