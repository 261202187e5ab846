package tui

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"smol/agent"
	"smol/internal/text"
)

// An approval is the dialog for a call that waits for the user's word.
type approval struct {
	agent.Approval
	answers list
	reason  field
	above   bool // its subject is too long for the dialog, and was printed
}

var decisions = []agent.Decision{agent.Once, agent.Always, agent.Deny}

const denyIndex = 2 // in decisions

// quietTime is how long the keyboard must rest before an approval opens, so that
// no key meant for the editor answers it.
const quietTime = 600 * time.Millisecond

func newApproval(asked agent.Approval) *approval {
	choices := []agent.Choice{
		{Label: "1 Yes, once"}, {Label: "2 Yes, " + asked.Scope + " for this session"}, {Label: "3 No:"},
	}
	return &approval{Approval: asked, answers: list{choices: choices}, reason: newField("type a reason, if you like")}
}

// offerApproval keeps the dialog in step with the approvals that wait.
func (a *app) offerApproval() {
	waiting := a.state.Approvals
	isShown := func(w agent.Approval) bool { return w.ID == a.approval.ID }
	if a.approval != nil && !slices.ContainsFunc(waiting, isShown) {
		a.approval = nil
	}
	dialogOpen := a.approval != nil || a.pager != nil || a.picker != nil
	if !dialogOpen && len(waiting) > 0 && a.env.Now().Sub(a.lastKey) >= quietTime {
		a.approval = newApproval(waiting[0])
		if a.editor.Value() != "" {
			a.approval.answers.selected = -1 // the next Enter may be meant for that draft
		}
	}
	if q := a.approval; q != nil && !q.above {
		if lines, _ := q.draw(&a.renderer); len(lines) > a.renderer.height-6 {
			q.above = true
			a.transcript.add(block{kind: agent.Asking, asked: &q.Approval})
		}
	}
}

// decide takes a key. Words go to the reason and select No, so a sentence typed blindly allows nothing.
func (a *app) decide(msg tea.Msg) tea.Cmd {
	q, key := a.approval, keyOf(msg)
	digit := slices.Index([]string{"1", "2", "3"}, key)
	switch {
	case key == "esc", key == "ctrl+c":
		a.interrupt()
		_ = a.session.Answer(q.ID, agent.Deny, "") // An approval that holds up no call is not withdrawn by that.
		return nil
	case q.answers.move(key):
		return nil
	case digit >= 0 && q.reason.Value() == "" && q.answers.selected != denyIndex:
		q.answers.selected = digit
		if digit == denyIndex { // a reason may follow
			return nil
		}
	case key != "enter", q.answers.selected < 0:
		q.reason.update(msg)
		if q.reason.Value() != "" {
			q.answers.selected = denyIndex
		}
		return nil
	}
	// Answer fails only if the call no longer waits.
	_ = a.session.Answer(q.ID, decisions[q.answers.selected], strings.TrimSpace(q.reason.Value()))
	a.approval = nil
	return nil
}

// subject is all that would be run or changed. The session has spelled out its invisible characters.
func (r *renderer) subject(a *agent.Approval) (lines []string) {
	if a.Command != "" {
		for _, line := range strings.Split(clean(a.Command), "\n") {
			bar := "│ "
			for _, piece := range fold(line, r.width-3) {
				lines = append(lines, r.warning.Render(bar)+piece)
				bar = "┆ " // so a wrapped line cannot pass for two
			}
		}
	}
	return append(lines, r.diff(a.Diff)...)
}

func (q *approval) draw(r *renderer) (lines []string, cursor *tea.Cursor) {
	lines = r.note(r.warning.Bold(true), "", "Allow "+q.Tool+"?")
	if q.above {
		size := text.Count(strings.Count(strings.TrimSpace(q.Command+hunks(q.Diff)), "\n")+1, "line")
		lines = append(lines, r.note(r.warning, "↑ ", "It is printed above in full ("+size+").")...)
	} else {
		lines = slices.Concat(lines, r.note(r.muted, "", q.Reason), []string{""}, r.subject(&q.Approval), []string{""})
	}
	first := len(lines)
	lines = append(lines, q.answers.draw(r, len(decisions))...)
	denyRow := first + denyIndex
	lines[denyRow], cursor = q.reason.draw(r, lines[denyRow]+" ", denyRow)
	if q.answers.selected != denyIndex {
		cursor = tea.NewCursor(0, first+max(0, q.answers.selected))
	}
	return lines, cursor
}
