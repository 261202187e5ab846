package agent

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"smol/agent/history"
	"smol/agent/internal/mcpclient"
	"smol/agent/internal/permission"
	"smol/internal/hidden"
	"smol/internal/text"
)

// start makes log the first conversation. Options says how it weighs against what the session was left with.
func (c *current) start(ctx context.Context, log *history.Log) error {
	return c.enter(ctx, log, func(saved history.State) error {
		mode := c.parts.settings.Get().Mode
		if !c.parts.workspace.Project && c.opts.Mode == "" && saved.Mode == "" {
			mode = ReadOnly
			c.parts.feed.Warnf("%s is no project, so the mode is ro. Start in a project's folder, or use /mode edit.", c.parts.workspace.Root)
		}
		c.parts.approver.SetMode(cmp.Or(c.opts.Mode, mode))
		if c.opts.Mode == "" || c.opts.SessionFirst {
			c.restoreMode(Mode(saved.Mode))
		}
		if c.opts.SessionFirst && saved.Model != "" {
			c.parts.models.Resume(ctx, saved)
			return nil
		}
		return c.parts.models.Start(ctx, saved)
	})
}

// Switch makes log the conversation, with the model and the mode that it was left with. A new one keeps the present ones.
func (c *current) Switch(ctx context.Context, log *history.Log) error {
	return c.enter(ctx, log, func(saved history.State) error {
		c.restoreMode(Mode(saved.Mode))
		c.parts.models.Resume(ctx, saved)
		return nil
	})
}

// restoreMode goes back to a session's mode, but not to a looser one than this run was started with.
func (c *current) restoreMode(saved Mode) {
	if !slices.Contains(permission.Modes, saved) || saved == c.parts.approver.Mode() {
		return
	}
	mode := permission.Stricter(saved, cmp.Or(c.opts.Mode, saved))
	c.parts.approver.SetMode(mode)
	if mode == saved {
		c.parts.feed.Warnf("This session was left in the mode %s. %s.", mode, mode.Summary())
	}
}

// enter makes log the conversation, with a server of its own. From here on the log is the session's to close.
func (c *current) enter(ctx context.Context, log *history.Log, restore func(history.State) error) error {
	feed := c.parts.feed
	smol, err := mcpclient.ConnectSmol(c.life, c.serverEnv(), c.opts.Server, feed.Warnf)
	if err != nil {
		log.Close()
		return err
	}
	feed.saveWith(nil) // The states on the way belong to neither session.
	previous := c.conversation.Swap(&conversation{parts: c.parts, smol: smol, log: log})
	if err := previous.close(); err != nil {
		defer feed.Warnf("The last session's smol server did not close: %v", err)
	}
	c.parts.approver.ForgetGrants()
	c.Redraw(ctx)
	c.warnAbout(log)

	saved := log.State()
	feed.roleChanged(saved.Role)
	if !c.opts.Unattended {
		c.holdQueue(saved.Queue)
	}
	if err := restore(saved); err != nil {
		return err
	}
	feed.saveWith(func(state State) error { return log.SaveState(c.durable(state, saved)) })
	if c.opts.SaveEmpty && log.CopyOf == "" {
		return log.Save()
	}
	return nil
}

func (c *current) warnAbout(log *history.Log) {
	if log.Damaged > 0 {
		c.parts.feed.Warnf("Skipped %s of this session.", text.Count(log.Damaged, "damaged line"))
	}
	if log.CopyOf != "" {
		c.parts.feed.Warnf("The session %.8s is open in another smol-agent, so this is a copy of it, %.8s. "+
			"To go on in the session itself, close it there first.", log.CopyOf, log.ID)
	}
}

// holdQueue shows the prompts that were waiting when the session was closed. They do not run by themselves.
func (c *current) holdQueue(waiting []history.Waiting) {
	var prompts []Queued
	for _, w := range waiting {
		prompts = append(prompts, Queued{Text: w.Text, Delivery: FollowUp, Expanded: w.Expanded, Role: w.Role})
	}
	c.parts.queue.Hold(prompts)
	if len(prompts) > 0 {
		c.parts.feed.Noticef("This session was closed with %s waiting. Your next prompt goes first.", text.Count(len(prompts), "prompt"))
	}
}

// durable is the part of a State that a resume goes back to. While the session's model is not available, it is not forgotten.
func (c *current) durable(state State, opened history.State) history.State {
	kept := history.State{Mode: string(state.Mode), Role: state.Role, Model: state.Model, Thinking: state.Thinking, Server: state.server}
	if state.Model == "" {
		kept.Model, kept.Server = opened.Model, opened.Server
		kept.Thinking = opened.Thinking
	}
	if c.opts.Unattended { // A script has not seen the prompts that an earlier run left, so they go on waiting.
		kept.Queue = slices.Clone(opened.Queue)
	}
	for _, prompt := range state.Queue {
		kept.Queue = append(kept.Queue, history.Waiting{Text: prompt.Text, Expanded: prompt.Expanded, Role: prompt.Role})
	}
	return kept
}

// serverEnv pins the smol server to the workspace, and has it hide what the sandbox hides.
func (c *current) serverEnv() Env {
	env := c.parts.env
	env.Dir = c.parts.workspace.Root
	env.Vars = map[string]string{}
	maps.Copy(env.Vars, c.parts.env.Vars)
	patterns := slices.Concat(filepath.SplitList(env.Vars[hidden.Variable]), c.parts.workspace.HiddenPatterns())
	env.Vars[hidden.Variable] = strings.Join(patterns, string(filepath.ListSeparator))
	return env
}
