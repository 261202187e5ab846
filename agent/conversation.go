package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"smol/agent/history"
	"smol/agent/internal/mcpclient"
	"smol/agent/internal/prompt"
	"smol/agent/internal/tool"
	"smol/agent/internal/undo"
	"smol/agent/model"
	"smol/agent/testfirst"
)

// A conversation is one exchange with a model: the user's, or a subagent's. One goroutine drives it at a time.
type conversation struct {
	parts *parts
	smol  *mcpclient.Smol
	log   *history.Log
	task  string // for a subagent, the id of the call that runs it

	// The system prompt and the tools stay the same bytes, so that prompt caches hold.
	system string
	tools  []tool.Tool

	role      *mcpclient.Role // nil for the everyday agent
	roleModel *model.Model    // nil unless the role has a model of its own
	gate      *testfirst.Gate // nil unless the role must work test first
	planSaved bool            // in this turn

	journal *undo.Journal // of the user's turn, which subagents share
	shell   shellOutputs
}

func (c *conversation) isSubagent() bool { return c.task != "" }

// runPrompt carries out one of the user's prompts.
func (c *conversation) runPrompt(ctx context.Context, p Queued) error {
	c.initTools(ctx)
	if err := errors.Join(c.initSystemPrompt(ctx), c.appendPrompt(p)); err != nil {
		return err
	}
	c.journal = undo.NewJournal(c.log)
	c.parts.workspace.Warm() // while the model thinks
	role, err := c.roleFor(ctx, p)
	switch {
	case err != nil:
		return err
	case role == nil:
		return c.loop(ctx)
	case role.Primary:
		return c.play(ctx, role)
	}
	return c.handOver(ctx, p, role)
}

// initTools gives the user's conversation its tools, once.
func (c *conversation) initTools(ctx context.Context) {
	if c.tools != nil {
		return
	}
	c.tools = c.commonTools()
	if roles := c.smol.Roles(ctx); len(roles) > 0 {
		c.tools = append(c.tools, c.taskTool(roles), c.declareTool())
	}
}

// commonTools are the tools that a subagent may have too. The first of two with one name wins.
func (c *conversation) commonTools() (tools []tool.Tool) {
	all := c.builtin().All()
	for _, own := range c.parts.ownTools {
		all = append(all, own.convert())
	}
	for _, t := range slices.Concat(all, c.smol.Tools(c.log.ID), c.parts.extensions.Tools(c.log.ID)) {
		if t.Origin == tool.Smol && t.Name == planTool {
			t = c.guardPlan(t)
		}
		if !slices.ContainsFunc(tools, func(other tool.Tool) bool { return other.Name == t.Name }) {
			tools = append(tools, t)
		}
	}
	return tools
}

// initSystemPrompt builds the system prompt once. It is kept in the log, so a resumed session sends the same bytes.
func (c *conversation) initSystemPrompt(ctx context.Context) error {
	if saved := c.log.Branch().Last(func(e *history.Entry) bool { return e.Is(history.System) }); saved != nil {
		c.system = saved.Message.Content.Text()
		return nil
	}
	c.system = c.buildSystemPrompt(ctx, prompt.Preamble)
	return c.log.Append(history.Say(history.Message{Role: history.System, Content: history.Text(c.system)}))
}

func (c *conversation) buildSystemPrompt(ctx context.Context, opening string) string {
	sources := prompt.Sources{
		Env: c.parts.env, Workspace: c.parts.workspace, Smol: c.smol,
		Extensions: c.parts.extensions.Wait(), Warnf: c.parts.feed.Warnf,
	}
	return c.parts.keys.Mask(sources.System(ctx, opening))
}

func (c *conversation) appendPrompt(p Queued) error {
	message := history.Message{Role: history.User, Content: history.Text(cmp.Or(p.Expanded, p.Text))}
	if p.Expanded != "" {
		message.Typed = p.Text
	}
	c.emit(Event{Type: User, Text: p.Text})
	defer c.publish()
	return c.log.Append(history.Say(message))
}

func (c *conversation) emit(e Event) {
	e.Task = c.task
	c.parts.feed.emit(e)
}

// close ends one of the user's conversations, if there is one.
func (c *conversation) close() error {
	if c == nil {
		return nil
	}
	c.log.Close()
	return c.smol.Close()
}
