package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// modes describes each mode to the user, and to the model.
var modes = map[Mode]struct{ summary, note string }{
	ReadOnly: {"Reads and searches; changes nothing", "smol reminder: the mode is read-only. Read and answer; nothing can be changed or saved."},
	Edit:     {"Edits the workspace; commands run in a sandbox, and more needs approval", "smol reminder: the mode is edit. You may change the workspace; commands run in the sandbox."},
	Bypass:   {"No sandbox and no questions", "smol reminder: the mode is bypass. Commands run without a sandbox and nothing asks for approval, so take care."},
}

var errReadOnly = errors.New("the mode is ro, so nothing may be changed; the user can allow it with /mode edit")

// permit holds a call to the role and the mode. The shell and the file tools go on to ask for more themselves.
func (t *thread) permit(ctx context.Context, tool Tool, c *Call) error {
	mode := t.s.State().Mode
	switch {
	case t.role != nil && !t.role.may(tool, c):
		return fmt.Errorf("the %s may not make this call", t.role.Name)
	case tool.onlyReads(c):
		return nil
	case mode == ReadOnly && tool.Name != "bash":
		return errReadOnly
	case tool.server != nil && tool.server.name != "":
		args, _ := json.MarshalIndent(c.Args, "", "  ") // they came from JSON
		return t.approve(ctx, tool.Name, Approval{
			Tool: tool.Name, Command: string(args), Scope: "this tool",
			Reason: "The extension " + tool.server.name + " does not mark this tool as read-only.",
		})
	}
	return nil
}

type question struct {
	Approval
	subject string
	answer  chan error
}

// approve asks the user, unless the mode is bypass or they have allowed this subject for the session.
func (t *thread) approve(ctx context.Context, subject string, a Approval) error {
	s, asked := t.s, t.s.env.Now()
	a.ID, a.Command, a.Diff = rand.Text()[:8], visible(a.Command), visible(strings.ReplaceAll(a.Diff, "\r\n", "\n"))
	q := &question{a, a.Scope + " " + subject, make(chan error, 1)}
	s.mu.Lock()
	free := s.mode == Bypass || s.allowed[q.subject]
	if !free && !s.opts.Unattended {
		s.waiting = append(s.waiting, q)
		s.publish(Event{Type: Asking, Task: t.task, Approval: &a})
	}
	s.mu.Unlock()
	if free {
		return nil
	} else if s.opts.Unattended {
		return fmt.Errorf("refused: this needs approval, and nobody is there to give it. %s The user can run the agent interactively, or with --mode bypass", a.Reason)
	}
	defer context.AfterFunc(ctx, func() { _ = s.Answer(a.ID, Deny, "") })() // it may have been answered meanwhile
	defer discount(ctx, asked)
	return cmp.Or(<-q.answer, ctx.Err())
}

// visible spells out the characters that a front would drop or obey, so that none can hide a part of what is approved.
func visible(s string) string {
	var out strings.Builder
	for _, r := range s {
		if unicode.IsPrint(r) || r == '\n' || r == '\t' {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// Answer settles an approval. With Deny, the model is told the reason.
func (s *Session) Answer(id string, decision Decision, reason string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.waiting, func(q *question) bool { return q.ID == id })
	if i < 0 {
		return fmt.Errorf("no approval with the id %q is waiting", id)
	}
	q := s.waiting[i]
	var outcome error
	switch decision {
	case Always:
		s.allowed[q.subject] = true
	case Deny:
		outcome = errors.New("the user said no: " + cmp.Or(reason, "do not try it another way; ask what they want instead"))
	case Once:
	default:
		return fmt.Errorf("the decision %q is unknown; use %s, %s or %s", decision, Once, Always, Deny)
	}
	s.waiting = slices.Delete(s.waiting, i, i+1)
	s.publish(Event{Type: Answered, Approval: &q.Approval, Text: string(decision)})
	q.answer <- outcome
	return nil
}
