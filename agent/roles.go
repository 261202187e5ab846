package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"smol/agent/history"
	"smol/agent/internal/mcpclient"
	"smol/agent/internal/tool"
	"smol/internal/notice"
)

// mayHave reports whether a role is given a tool.
func mayHave(role *mcpclient.Role, t tool.Tool) bool {
	if t.Origin == tool.Smol {
		return slices.Contains(role.Tools, t.Name)
	}
	return mayCall(role, t, &Call{})
}

// mayCall reports whether a role may make a call. The read-only Planner saves plans
// and notes, but a read-only subagent has even smol's tools only to read.
func mayCall(role *mcpclient.Role, t tool.Tool, call *Call) bool {
	if t.Origin == tool.Smol && !slices.Contains(role.Tools, t.Name) {
		return false
	}
	return !role.ReadOnly || t.OnlyReads(call) || t.Origin == tool.Smol && role.Primary
}

// setRole has the conversation play a role, on that role's model if it has one.
func (c *conversation) setRole(ctx context.Context, role *mcpclient.Role) {
	c.role, c.roleModel = role, nil
	if role == nil || role.Model == "" {
		return
	}
	usual, _ := c.parts.models.Current()
	m, err := c.parts.models.Registry().Find(ctx, role.Model)
	if err == nil && m.Borrowed != "" && m.Provider != usual.Provider {
		err = errors.New("the project brings both the model and its key, so the account may be a stranger's")
	}
	if err != nil {
		c.emit(Event{Type: Warning, Text: fmt.Sprintf("The %s runs on %s instead of %s: %v.", role.Name, usual.Ref(), role.Model, err)})
		return
	}
	c.roleModel = m
}

// roleFor returns the role that carries out a prompt: its command's, or else one that has stayed. Nil is the everyday agent.
func (c *conversation) roleFor(ctx context.Context, p Queued) (*mcpclient.Role, error) {
	staying := c.parts.feed.currentState().Role
	name := cmp.Or(p.Role, staying)
	if name == "" {
		return nil, nil
	}
	role := c.smol.Roles(ctx).Find(name)
	if staying != "" && (role == nil || name != staying) {
		return role, c.leaveRole(staying)
	}
	return role, nil
}

// play carries out a prompt as a role that talks to the user. The Conductor may edit, and so
// stands behind the gate. The Planner may not, and stays for the user's answers until the plan is saved.
func (c *conversation) play(ctx context.Context, role *mcpclient.Role) error {
	c.setRole(ctx, role)
	defer c.setRole(ctx, nil)
	if !role.ReadOnly {
		return c.loopBehindGate(ctx)
	}
	c.parts.feed.roleChanged(role.Name)
	c.planSaved = false
	err := c.loop(ctx)
	if c.planSaved {
		return errors.Join(err, c.leaveRole(role.Name))
	}
	return err
}

// leaveRole ends a role that has stayed. The model has the role's text in an earlier message, so it must be told.
func (c *conversation) leaveRole(name string) error {
	c.parts.feed.roleChanged("")
	return c.log.Append(history.Note(notice.Reminder + " you are no longer the " + name + ", and its limits do not apply."))
}
