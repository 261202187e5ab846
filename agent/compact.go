package agent

import (
	"context"
	"errors"
	"fmt"

	"smol/agent/history"
	"smol/agent/internal/compact"
	"smol/agent/internal/tool"
	"smol/agent/model"
)

// contextTokens is the size of the request that would follow branch.
func (c *conversation) contextTokens(branch history.Branch) int {
	return compact.ContextTokens(branch, c.overhead)
}

// overhead estimates the tokens that every request spends on the system prompt and the tools.
func (c *conversation) overhead() int { return compact.Overhead(c.system, c.toolsForModel()) }

// makeRoom compacts once too little of the window is left for a reply.
func (c *conversation) makeRoom(ctx context.Context, m *model.Model) error {
	if c.contextTokens(c.log.Branch()) <= compact.Threshold(m) {
		return nil
	}
	if overhead := c.overhead(); overhead > m.Context()*2/3 {
		return fmt.Errorf("the system prompt and the tools alone take about %d of the %d tokens of %s; "+
			"shorten AGENTS.md, drop an extension or pick another /model", overhead, m.Context(), m.Ref())
	}
	if err := c.compact(ctx, m, ""); !errors.Is(err, compact.ErrShort) {
		return err
	}
	return nil
}

// compact replaces all but the latest messages by a summary, and gives back the head of the code map and the open plan.
func (c *conversation) compact(ctx context.Context, m *model.Model, instructions string) error {
	branch := c.log.Branch()
	plan, err := compact.NewPlan(branch, m)
	if err != nil {
		return err
	}
	c.emit(Event{Type: Notice, Text: "Compacting the conversation…"})
	summary, err := plan.Summarise(ctx, m, c.log.ID, instructions)
	if err != nil {
		return err
	}
	summary.TokensBefore = c.contextTokens(branch)
	entries := []history.Entry{summary}
	if briefing, _ := c.smol.Resource(ctx, "smol://briefing"); briefing != "" {
		entries = append(entries, history.Note(tool.TruncateMiddle(briefing, m.Context()/4)))
	}
	c.emit(Event{Type: Compacted, Text: summary.Summary})
	return c.log.Append(entries...)
}
