package main

import (
	"encoding/json"
	"os"
	"strings"
	"time"
)

// A commandStep is one timed run of smol. A round of steps leaves the data at its size.
type commandStep struct {
	// name is the command line, up to a comma. In it, the words of operand take the place of the word in capitals.
	name, operand string
	want          string       // what the output holds if the command did its work
	event         arguments    // what a hook reads
	before        func() error // is not timed
}

func (w *workload) commands(round int) []commandStep {
	about := w.subject(round)
	passing := w.history.uuid() // a session that is written, deleted in its host, restored and forgotten
	event := func(name string, fields arguments) arguments {
		fields["hook_event_name"] = name
		fields["session_id"] = w.history.uuid()
		return fields
	}
	const hook = "context --hook claude, "
	return []commandStep{
		{name: "", want: "claude"},
		{name: "sessions search WORDS", operand: about.sentence, want: about.sentence},
		{name: "sessions search go test --role command", want: "go test"},
		{name: "sessions list", want: "claude"},
		{name: "sessions show ID", operand: about.session, want: "make check"},
		{name: "sessions show ID --digest", operand: about.session, want: about.line.Path},
		{name: "sessions blame FILE", operand: about.line.Path, want: "claude"},
		{name: "sessions blame LINE", operand: about.line.target(), want: about.id},
		{name: "sessions continue --print", want: "cart"},
		{name: "sessions patterns", want: "vorantis"},
		{name: "sessions patterns --scope all", want: "vorantis"},
		{name: "sessions projects", want: " sessions"},
		{name: "sessions status", want: "claude"},
		{name: "sessions index, one new session", want: "Read 1 ", before: func() error { return w.writeSession(passing) }},
		{name: "sessions hidden", want: passing, before: func() error { return os.Remove(shopTranscript(w.home, passing)) }},
		{name: "sessions restore ID", operand: passing, want: "1 session"},
		{name: "sessions forget ID", operand: passing, want: "1 session"},

		{name: "codemap changes", want: editedFile, before: w.editSource},
		{name: "codemap update", want: "service0"},
		{name: "codemap init, again"},
		{name: "codemap find WORDS", operand: about.sentence, want: "handler"},
		{name: "codemap outline", want: "service"},
		{name: "codemap show Handle70_0", want: ":="},
		{name: "codemap refs Handle70_0", want: "serve79"},

		{name: "context", want: "supervisor"},
		{name: hook + "session start", want: "supervisor", event: event("SessionStart", arguments{"source": "startup"})},
		{name: hook + "after compaction", want: "service", event: event("SessionStart", arguments{"source": "compact"})},
		{name: hook + "prompt with an error", want: "LEGACY=1", event: event("UserPromptSubmit", arguments{"prompt": curedError})},
		{
			name: hook + "failed command", want: "LEGACY=1",
			event: event("PostToolUseFailure", arguments{"tool_input": arguments{"command": "make check"}, "error": curedError}),
		},

		{name: "log", want: "nightly"},
		{name: "undo"},
		{name: "attach", want: "old-shop"},
		{name: "tools", want: "smol_plan"},
		{name: "install opencode", want: "opencode"},
		{name: "doctor", want: "opencode"},
		{name: "uninstall opencode", want: "opencode"},
		{name: "demo", want: "smol_plan"},
	}
}

func (s commandStep) args() (args []string) {
	line, _, _ := strings.Cut(s.name, ",")
	for _, word := range strings.Fields(line) {
		if word == strings.ToUpper(word) {
			word = s.operand
		}
		args = append(args, word)
	}
	return args
}

func (w *workload) runStep(step commandStep) (cost, error) {
	if step.before != nil {
		if err := step.before(); err != nil {
			return cost{}, err
		}
	}
	cmd := w.command(step.args()...)
	if step.event != nil {
		event, _ := json.Marshal(step.event) // strings and maps of them always encode
		cmd.Stdin = strings.NewReader(string(event))
	}
	return timeCommand(cmd)
}

// writeSession writes a session of today, which is too young for its host to have expired it.
func (w *workload) writeSession(id string) error {
	c := w.history
	c.session, c.clock = id, time.Now().Add(-time.Hour)
	return c.file(shopTranscript(w.home, id), func() {
		for range 6 {
			c.turn(c.files[:30])
		}
	})
}
