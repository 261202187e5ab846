package install

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"smol/internal/config"
	"smol/internal/project"
)

// The events that smol answers. The plugins for opencode and pi send the same as Claude Code.
const (
	sessionStart = "SessionStart"
	promptSubmit = "UserPromptSubmit"
	beforeAgent  = "BeforeAgent" // Gemini CLI's name for promptSubmit
	configure    = "Config"      // from the opencode plugin
)

const (
	// maxEvent is the size of the largest event, in bytes. One holds the user's whole prompt.
	maxEvent = 32 << 20
	// maxSnapshot keeps the snapshot and a briefing within the 10,000 characters that hosts show whole.
	maxSnapshot = 6400

	remindEvery = 8
	reminder    = "smol reminder: if this session taught you something durable (a preference, a convention, a pitfall), save it with memory or smol_wiki; otherwise carry on."
)

// Source is what a hook tells the model about a project.
type Source interface {
	Project() (project.Project, error)
	Snapshot(limit int) string
	Briefing() string
	// PrepareWiki makes the wiki's missing files in a project that has .smol.
	PrepareWiki(ctx context.Context) error
}

type event struct {
	Name       string `json:"hook_event_name"`
	Source     string `json:"source"`
	Session    string `json:"session_id"`
	Dir        string `json:"cwd"`
	Transcript string `json:"transcript_path"`
}

// Answer reads one event of the host's from in and writes the reply, if there
// is one, to out. open gives the Source for the folder that the host works in.
// An error after a reply is about something that the reply did not need.
func (h Host) Answer(ctx context.Context, env config.Env, in io.Reader, out io.Writer, open func(config.Env) Source) (err error) {
	var e event
	if err := json.NewDecoder(io.LimitReader(in, maxEvent)).Decode(&e); err != nil {
		return fmt.Errorf("expected the host's event as JSON on stdin: %w", err)
	}
	if h.Name == "claude" {
		e.Dir = cmp.Or(env.Vars["CLAUDE_PROJECT_DIR"], e.Dir) // its cwd follows the model's cd
	}
	env.Dir = env.Expand(e.Dir)

	var texts []string
	switch e.Name {
	case configure:
		p, _ := open(env).Project() // outside one, its root is empty
		_, err := fmt.Fprintf(out, "%s\n", encode(opencodeConfig(p.Root)))
		return err
	case sessionStart:
		texts, err = h.start(ctx, env, e.Source, open(env))
	case promptSubmit, beforeAgent:
		var seen progress
		seen, err = advance(env, h.Name, e)
		if seen.compressed {
			texts = append(texts, open(env).Briefing())
		}
		if seen.Prompts > 0 && seen.Prompts%remindEvery == 0 {
			texts = append(texts, reminder)
		}
	}
	if text := strings.TrimSpace(strings.Join(texts, "\n\n")); text != "" {
		_, failed := fmt.Fprintf(out, "%s\n", encode(object{"hookSpecificOutput": object{"hookEventName": e.Name, "additionalContext": text}}))
		err = cmp.Or(failed, err)
	}
	return err
}

// start leaves the snapshot out where the server's instructions carry it, which
// outlast a compaction, and on a resume, whose history holds it.
func (h Host) start(ctx context.Context, env config.Env, why string, source Source) (texts []string, err error) {
	fresh := why == "startup" || why == "clear" || why == ""
	if fresh {
		forgetOldSessions(env)
		err = source.PrepareWiki(ctx)
	}
	if h.hooked && (fresh || why == "compact") {
		texts = append(texts, strings.TrimSpace(source.Snapshot(maxSnapshot)))
	}
	if why == "compact" {
		texts = append(texts, source.Briefing())
	}
	return texts, err
}
