// Package hook answers the events that a host sends to smol context --hook. It decides what the
// model is told, and when. Each host's events and its form of reply are a row of [Protocols].
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"smol/internal/config"
	"smol/internal/configedit"
	"smol/internal/notice"
	"smol/internal/project"
	"smol/internal/textfile"
)

const (
	// maxEvent is the size of the largest event, in bytes. One holds the user's whole prompt.
	maxEvent = 32 << 20
	// maxSnapshot keeps the snapshot and a briefing within the 10,000 characters that hosts show whole.
	maxSnapshot = 6400
)

// Source is what a hook tells the model about a project.
type Source interface {
	Project() (project.Project, error)
	SnapshotFor(session string, limit int) string
	// Hint returns what cured the same error before, or "". content is a command's output or, with no command, a prompt.
	Hint(ctx context.Context, session, command, content string, mayHaveWorked bool) (string, error)
	Briefing() string
	// PrepareWiki makes the wiki's missing files in a project that has .smol.
	PrepareWiki(ctx context.Context) error
	// Register records the project, so that its memory follows it when it moves.
	Register(ctx context.Context)
}

// input is an event as hosts send it. They all use Claude Code's names.
type input struct {
	Event      string `json:"hook_event_name"`
	Reason     string `json:"source"` // why a session starts
	Session    string `json:"session_id"`
	Dir        string `json:"cwd"`
	Transcript string `json:"transcript_path"`

	Prompt json.RawMessage `json:"prompt"` // a string, or in Kimi a list of blocks
	toolUse

	CursorVersion string `json:"cursor_version"`
}

// A call is one run of the hook.
type call struct {
	input
	host     string
	protocol Protocol
	env      config.Env
	// source opens the project.
	source func() Source
}

// A handler returns the paragraphs that the model is to get. They are sent even if there is an error too.
type handler func(ctx context.Context, c call) ([]string, error)

// Answer reads one event of the named host from in, and writes the reply, if there is one, to out.
// open gives the Source for the folder that the host works in.
func Answer(ctx context.Context, env config.Env, hostName string, in io.Reader, out io.Writer, open func(config.Env) Source) error {
	protocol, found := Protocols[hostName]
	if !found {
		return fmt.Errorf("there are no hooks for the host %q", hostName)
	}
	c := call{host: hostName, protocol: protocol, env: env}
	event := textfile.NewReader(io.LimitReader(in, maxEvent)) // PowerShell may put a byte-order mark before what it pipes.
	if err := json.NewDecoder(event).Decode(&c.input); err != nil {
		return fmt.Errorf("expected the host's event as JSON on stdin: %w", err)
	}
	c.env.Dir = env.Expand(cmp.Or(env.Vars[protocol.projectVariable], c.Dir))
	c.source = func() Source { return open(c.env) }

	if c.Event == configEvent {
		return reply(out, opencodeConfig(c.source()))
	}
	handle := protocol.event(c.Event).handle
	if handle == nil || protocol.isBorrowed != nil && protocol.isBorrowed(c) {
		return nil
	}
	recordErr := recordRun(env, hostName)
	paragraphs, err := handle(ctx, c)
	if text := strings.TrimSpace(strings.Join(paragraphs, "\n\n")); text != "" {
		err = errors.Join(err, reply(out, protocol.wrap(c.Event, text)))
	}
	return cmp.Or(err, recordErr)
}

func reply(out io.Writer, value object) error {
	_, err := fmt.Fprintln(out, configedit.JSON(value))
	return err
}

// onSessionStart leaves the snapshot out on a resume, whose history holds it, and in a host
// where the server's instructions carry it, since those outlast a compaction.
func onSessionStart(ctx context.Context, c call) (paragraphs []string, err error) {
	isResumed := c.Reason == "resume" || c.Reason == "fork"
	if isResumed && !c.protocol.forgetsOnResume {
		return nil, nil
	}
	isCompacted := c.Reason == "compact"
	// An unknown reason counts as a new session: once the hook has run, the server brings no snapshot.
	isNew := !isResumed && !isCompacted
	source := c.source()
	if isNew {
		removeOldStates(c.env)
		source.Register(ctx)
		err = source.PrepareWiki(ctx)
	}
	if c.protocol.BringsSnapshot {
		paragraphs = append(paragraphs, strings.TrimSpace(source.SnapshotFor(c.Session, maxSnapshot)))
	}
	if isCompacted {
		paragraphs = append(paragraphs, source.Briefing())
	}
	return paragraphs, err
}

// onPrompt counts the prompt, and looks up an error that is pasted in it. It also briefs the model in a
// host that sends no event after a compaction.
func onPrompt(ctx context.Context, c call) (paragraphs []string, err error) {
	if c.Session == "" {
		return nil, nil
	}
	state := loadState(c)
	state.Prompts++
	if mark := c.protocol.compactionMark; mark != "" && state.scanFor(mark, c.Transcript) {
		paragraphs = append(paragraphs, c.source().Briefing())
	}
	if state.Prompts%notice.SaveReminderEvery == 0 {
		paragraphs = append(paragraphs, notice.SaveReminder)
	}
	hint, err := c.source().Hint(ctx, c.Session, "", textOf(c.Prompt), false)
	if hint != "" {
		paragraphs = append(paragraphs, hint)
	}
	return paragraphs, errors.Join(err, state.save(c))
}
