package main

import (
	"context"
	"flag"
	"fmt"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"smol/agent/history"
	"smol/fixtures/isolate"
	"smol/fixtures/model"
	"smol/fixtures/terminal"
)

// terminalSuite times the terminal interface from outside, in a pseudo-terminal of 120 by 40.
func terminalSuite(flags *flag.FlagSet) func(*bench) error {
	runs := flags.Int("runs", 10, "starts of each program")
	keys := flags.Int("keys", 300, "keys typed in each session")
	return func(b *bench) error {
		program, err := b.program("smol-agent")
		if err != nil {
			return err
		}
		answer := strings.Repeat("Streamed. "+terminalAnswer+"\n\n", 1000)
		m := model.Start(model.Steps(model.Reply{Text: answer, Chunk: 8, Delay: 10 * time.Millisecond}))
		defer m.Close()
		dir, project, err := b.workplace()
		if err != nil {
			return err
		}
		home, err := isolate.NewHome(dir)
		if err != nil {
			return err
		}
		smol := func(args ...string) *exec.Cmd {
			args = append(args, "--base-url", m.URL+"/v1", "--model", "m1", "--context", "100000000")
			return home.Command(context.Background(), project, program, args...)
		}
		fronts := []front{{"smol-agent", smol}}
		if npmPeer("opencode-ai") != "" {
			peer, err := isolate.Opencode.Setup(home, os.Getenv("SMOL_TEST_NODE_MODULES"), m.URL)
			if err != nil {
				return err
			}
			opencode := func(...string) *exec.Cmd { return peer.Command(context.Background(), project) }
			fronts = append(fronts, front{"opencode", opencode})
		}
		if err := firstFrames(fronts, *runs); err != nil {
			return err
		}
		table("messages", "start to the last message", "agent", "key to screen", "95th percentile", "slowest")
		for _, messages := range []int{4, 5000, 50_000} {
			id, err := longSession(dir, project, messages)
			if err == nil {
				err = typing(smol("--session", id), messages, *keys)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
}

type front struct {
	name    string
	command func(args ...string) *exec.Cmd
}

func shows(text string) func(string) bool {
	return func(screen string) bool { return strings.Contains(screen, text) }
}

// firstFrames times each program to its first visible character, and to its editor, which in both says "Ask anything".
func firstFrames(fronts []front, runs int) error {
	first, ready := make([]times, len(fronts)), make([]times, len(fronts))
	for run := range runs + 1 {
		for i, f := range fronts {
			began := time.Now()
			t, err := terminal.Start(f.command(), 120, 40, color.Black)
			if err != nil {
				return err
			}
			// If this wait fails, so does the next.
			drawn, _ := t.Wait(func(screen string) bool { return strings.TrimSpace(screen) != "" })
			usable, err := t.Wait(shows("Ask anything"))
			t.Close()
			if err != nil {
				return fmt.Errorf("%s: %w", f.name, err)
			}
			if run > 0 { // the first start sets up the home
				first[i], ready[i] = append(first[i], drawn.Sub(began)), append(ready[i], usable.Sub(began))
			}
		}
	}
	table("program", "first frame", "against smol", "editor shown", "against smol")
	for i, f := range fronts {
		row(f.name, first[i].median(), ratio(first[i].median(), first[0].median()),
			ready[i].median(), ratio(ready[i].median(), ready[0].median()))
	}
	return nil
}

const terminalAnswer = "The **total** was wrong because `Discount` truncated:\n\n" +
	"- it now rounds half up\n- a test covers it\n\n" +
	"```go\nfunc Discount(cents, percent int) int {\n\treturn (cents*(100-percent) + 50) / 100\n}\n```"

// longSession saves a session of prompts, calls, their results and answers.
func longSession(home, project string, messages int) (id string, err error) {
	var entries []history.Entry
	output := strings.Repeat("ok  \tshop/cart\t0.01s\n", 20)
	for i := range messages / 4 {
		prompt := fmt.Sprintf("Look into failure %d.", i+1)
		entries = append(entries, exchange(fmt.Sprint("call", i), prompt, "", output, terminalAnswer)...)
	}
	return saveSession(home, project, entries)
}

// exchange is four messages: a prompt, a remark with a call, the call's output and an answer.
func exchange(callID, prompt, remark, output, answer string) []history.Entry {
	call := history.Block{
		Type: history.BlockCall, ID: callID, Name: "bash", Arguments: []byte(`{"command":"go test ./..."}`),
	}
	var entries []history.Entry
	for _, m := range []history.Message{
		{Role: history.User, Content: history.Text(prompt)},
		{Role: history.Assistant, Content: append(history.Text(remark), call), StopReason: history.ToolUse},
		{Role: history.ToolResult, CallID: call.ID, Tool: call.Name, Content: history.Text(output)},
		{Role: history.Assistant, Content: history.Text(answer), StopReason: history.Stop},
	} {
		entries = append(entries, history.Say(m))
	}
	return entries
}

// saveSession stores entries as one of the agent's sessions.
func saveSession(home, project string, entries []history.Entry) (id string, err error) {
	if project, err = filepath.EvalSymlinks(project); err != nil {
		return "", err
	}
	log := history.NewStore(filepath.Join(home, ".smol", "agent", "sessions"), project, time.Now).New()
	return log.ID, log.Append(entries...)
}

// Each phase types its own letters, so that the prompt of one is not taken for the typing of the next.
var phases = []struct {
	name, keys, sign string
	letters          rune
}{{"idle", "", "Ask anything", 'a'}, {"streaming", "\r", "Streamed.", 'A'}}

// typing times keys from the write to the output that shows them: while the agent is idle, and while an answer streams.
func typing(cmd *exec.Cmd, messages, keys int) error {
	began := time.Now()
	t, err := terminal.Start(cmd, 120, 40, color.Black)
	if err != nil {
		return err
	}
	defer t.Close()
	opened, err := t.Wait(shows(fmt.Sprintf("failure %d.", messages/4)))
	if err != nil {
		return err
	}
	for _, phase := range phases {
		if err := t.Type(phase.keys); err != nil {
			return err
		}
		if _, err := t.Wait(shows(phase.sign)); err != nil {
			return err
		}
		var waits times
		var typed string
		for i := range keys {
			time.Sleep(time.Duration(20+i%17) * time.Millisecond) // a fast typist, out of step with the frames
			key := string(phase.letters + rune(i%26))
			typed += key
			if len(typed) > 100 {
				key, typed = "\x15"+key, key // Ctrl+U
			}
			pressed := time.Now()
			if err := t.Type(key); err != nil {
				return err
			}
			shown, err := t.Wait(shows("❯ " + typed))
			if err != nil {
				return err
			}
			waits = append(waits, shown.Sub(pressed))
		}
		row(messages, opened.Sub(began), phase.name, waits.median(), waits.percentile(95), waits.percentile(100))
	}
	return nil
}
