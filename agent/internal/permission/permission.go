// Package permission holds a session's mode, and the approvals that wait for its user.
package permission

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// Approval is a question that holds up a tool call.
type Approval struct {
	ID      string `json:"id"`
	Tool    string `json:"tool"`
	Reason  string `json:"reason"`            // why it asks, in a sentence
	Command string `json:"command,omitempty"` // the exact command, or an extension's arguments
	Diff    string `json:"diff,omitempty"`    // or the exact change
	Scope   string `json:"scope"`             // what Always would allow, such as "this command"
}

// Decision answers an Approval.
type Decision string

// The decisions.
const (
	Once   Decision = "once"
	Always Decision = "session" // for the rest of this session
	Deny   Decision = "no"
)

// A Request is an approval together with what the user does not see of it.
type Request struct {
	Approval
	Subject string // the command, file or tool that Always allows
	Task    string // the call that runs the subagent which asks
}

// A Listener hears of every change, in order. It must not call the Approver.
type Listener interface {
	ModeChanged(Mode)
	Asked(request Request, waiting []Approval)
	Answered(request Request, decision Decision, waiting []Approval)
}

// An Approver decides what may happen, and asks the user where the mode requires it. It is safe for concurrent use.
type Approver struct {
	unattended bool
	listener   Listener

	mu      sync.Mutex
	mode    Mode
	waiting []*question
	allowed map[grant]bool
}

type question struct {
	Request
	outcome chan error
}

type grant struct{ scope, subject string }

// New returns an Approver. An unattended one refuses whatever it would have to ask.
func New(unattended bool, listener Listener) *Approver {
	return &Approver{unattended: unattended, listener: listener, allowed: map[grant]bool{}}
}

// Attended reports whether anyone is there to answer.
func (a *Approver) Attended() bool { return !a.unattended }

// Mode returns the mode.
func (a *Approver) Mode() Mode {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.mode
}

// SetMode changes the mode. The mode ro refuses the approvals that wait.
func (a *Approver) SetMode(mode Mode) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.mode = mode
	a.listener.ModeChanged(mode)
	for mode == ReadOnly && len(a.waiting) > 0 {
		a.settle(0, Deny, ErrReadOnly)
	}
}

// ForgetGrants drops what the user allowed for the session, when another begins.
func (a *Approver) ForgetGrants() {
	a.mu.Lock()
	defer a.mu.Unlock()
	clear(a.allowed)
}

// Approve asks the user and waits, unless the mode is bypass or they have allowed the subject for the session.
func (a *Approver) Approve(ctx context.Context, request Request) error {
	q, err := a.ask(request)
	if q == nil {
		return err
	}
	// The withdrawal fails if the user has answered meanwhile, and then their answer stands.
	stop := context.AfterFunc(ctx, func() { _ = a.Answer(q.ID, Deny, "") })
	defer stop()
	return cmp.Or(<-q.outcome, ctx.Err())
}

// ask puts the question to the user. It returns none if the request is settled without them.
func (a *Approver) ask(request Request) (*question, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.mode == Bypass || a.allowed[grant{request.Scope, request.Subject}] {
		return nil, nil
	}
	if a.unattended {
		return nil, fmt.Errorf("refused: this needs approval, and nobody is there to give it. %s "+
			"The user can run the agent interactively, or with --mode bypass", request.Reason)
	}
	request.ID = rand.Text()[:8]
	request.Command = spellOut(request.Command)
	request.Diff = spellOut(strings.ReplaceAll(request.Diff, "\r\n", "\n"))
	q := &question{request, make(chan error, 1)}
	a.waiting = append(a.waiting, q)
	a.listener.Asked(request, a.approvals())
	return q, nil
}

// Answer settles an approval. With Deny, the model is told the reason.
func (a *Approver) Answer(id string, decision Decision, reason string) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	i := slices.IndexFunc(a.waiting, func(q *question) bool { return q.ID == id })
	if i < 0 {
		return fmt.Errorf("no approval with the id %q is waiting", id)
	}
	q := a.waiting[i]
	var outcome error
	switch decision {
	case Once:
	case Always:
		a.allowed[grant{q.Scope, q.Subject}] = true
	case Deny:
		outcome = errors.New("the user said no: " + cmp.Or(reason, "do not try it another way; ask what they want instead"))
	default:
		return fmt.Errorf("the decision %q is unknown; use %s, %s or %s", decision, Once, Always, Deny)
	}
	a.settle(i, decision, outcome)
	return nil
}

// settle ends the wait of the question at index i. It needs a.mu held.
func (a *Approver) settle(i int, decision Decision, outcome error) {
	q := a.waiting[i]
	a.waiting = slices.Delete(a.waiting, i, i+1)
	a.listener.Answered(q.Request, decision, a.approvals())
	q.outcome <- outcome
}

func (a *Approver) approvals() (waiting []Approval) {
	for _, q := range a.waiting {
		waiting = append(waiting, q.Approval)
	}
	return waiting
}

// spellOut escapes the characters that a front would drop or obey, so that none can hide a part of what is approved.
func spellOut(s string) string {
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
