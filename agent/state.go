package agent

import (
	"cmp"
	"context"
	"fmt"

	"smol/agent/history"
	"smol/agent/internal/compact"
	"smol/agent/internal/permission"
	"smol/agent/internal/settings"
	"smol/agent/model"
	"smol/agent/workspace"
)

// This file turns what the session's parts report into events and changes of the State.

func (f *feed) Outputf(format string, args ...any) { f.emitf(Output, format, args...) }
func (f *feed) Noticef(format string, args ...any) { f.emitf(Notice, format, args...) }
func (f *feed) Warnf(format string, args ...any)   { f.emitf(Warning, format, args...) }

func (f *feed) emitf(kind Kind, format string, args ...any) {
	f.emit(Event{Type: kind, Text: fmt.Sprintf(format, args...)})
}

func (f *feed) settingsChanged(saved settings.Settings) {
	f.update(func(s *State) { s.Theme, s.Delivery = saved.Theme, saved.Delivery })
}

func (f *feed) queueChanged(busy bool, waiting []Queued) {
	f.update(func(s *State) { s.Busy, s.Queue = busy, waiting })
}

func (f *feed) jobsChanged(running []*workspace.Job) {
	var jobs []Job
	for _, job := range running {
		jobs = append(jobs, Job{ID: job.ID, Command: history.Brief(job.Line)})
	}
	f.update(func(s *State) { s.Jobs = jobs })
}

func (f *feed) roleChanged(role string) {
	f.update(func(s *State) { s.Role = role })
}

func (f *feed) done(err error) {
	done := Event{Type: Done}
	if err != nil {
		done.Error = err.Error()
	}
	f.emit(done)
}

func (f *feed) ModeChanged(mode Mode) {
	f.update(func(s *State) { s.Mode = mode })
}

func (f *feed) Asked(request permission.Request, waiting []Approval) {
	asking := Event{Type: Asking, Task: request.Task, Approval: &request.Approval}
	f.update(func(s *State) { s.Approvals = waiting }, asking)
}

func (f *feed) Answered(request permission.Request, decision Decision, waiting []Approval) {
	answered := Event{Type: Answered, Approval: &request.Approval, Text: string(decision)}
	f.update(func(s *State) { s.Approvals = waiting }, answered)
}

func (f *feed) ModelChanged(m *model.Model, thinking string, server history.Server) {
	f.update(func(s *State) {
		s.server = server
		s.Model, s.ContextSize = "", 0
		s.Thinking = cmp.Or(thinking, "off")
		if m != nil {
			s.Model, s.ContextSize = m.Ref(), m.Context()
			s.Thinking = m.Level(thinking)
		}
	})
}

// publish updates what the State says of the user's conversation, after the given events.
func (c *conversation) publish(before ...Event) {
	if c.isSubagent() {
		return // A subagent's usage reaches the State when its task ends.
	}
	branch, used := c.log.Branch(), c.log.Used()
	contextUsed := compact.ContextTokens(branch, func() int { return 0 })
	m, _ := c.parts.models.Current()
	c.parts.feed.update(func(s *State) {
		s.Session, s.CopyOf = c.log.ID, c.log.CopyOf
		s.Title, s.Workspace = branch.Title(), c.parts.workspace.Root
		s.TokensIn, s.TokensOut = used.Total-used.Output, used.Output
		s.Cost, s.CostUnknown = used.Cost.Total, used.Cost.Unknown
		s.ContextUsed = contextUsed
		if m != nil && m.Ref() == s.Model {
			s.ContextSize = m.Context() // A local model's is known only after its first request.
		}
	}, before...)
}

func (c *conversation) publishPlan(ctx context.Context) {
	plan := c.smol.CurrentPlan(ctx)
	c.parts.feed.update(func(s *State) { s.Plan = plan })
}
