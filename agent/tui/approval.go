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
	list
	reason field
	above  bool // its subject is too long for the dialog, and was printed
}

var decisions = []agent.Decision{agent.Once, agent.Always, agent.Deny}

const no = 2 // among the decisions

// quietTime is how long the keyboard must rest before an approval opens, so that no key meant for the editor answers it.
const quietTime = 600 * time.Millisecond

// offerApproval keeps the dialog in step with the approvals that wait.
func (a *app) offerApproval() {
	waiting := a.state.Approvals
	if a.approval != nil && !slices.ContainsFunc(waiting, func(w agent.Approval) bool { return w.ID == a.approval.ID }) {
		a.approval = nil
	}
	if a.approval == nil && len(waiting) > 0 && a.pager == nil && a.picker == nil && a.now().Sub(a.lastKey) >= quietTime {
		a.approval = &approval{Approval: waiting[0], reason: newField("type a reason, if you like")}
		a.approval.choices = []agent.Choice{{Label: "1 Yes, once"}, {Label: "2 Yes, " + waiting[0].Scope + " for this session"}, {Label: "3 No:"}}
		if a.editor.Value() != "" {
			a.approval.selected = -1 // the next Enter may be meant for that draft
		}
	}
	if q := a.approval; q != nil && !q.above {
		if lines, _ := q.draw(&a.look); len(lines) > a.height-6 {
			q.above = true
			a.add(block{kind: agent.Asking, asked: &q.Approval})
		}
	}
}

// decide takes a key. Words go to the reason and select No, so a sentence typed blindly allows nothing.
func (a *app) decide(msg tea.Msg) tea.Cmd {
	q := a.approval
	switch key, digit := keyOf(msg), slices.Index([]string{"1", "2", "3"}, keyOf(msg)); {
	case key == "esc", key == "ctrl+c":
		a.interrupt()
		return nil
	case q.move(key):
		return nil
	case digit >= 0 && q.reason.Value() == "" && q.selected != no:
		if q.selected = digit; digit == no {
			return nil
		}
	case key != "enter", q.selected < 0:
		if q.reason.update(msg); q.reason.Value() != "" {
			q.selected = no
		}
		return nil
	}
	_ = a.session.Answer(q.ID, decisions[q.selected], strings.TrimSpace(q.reason.Value())) // it fails only if it no longer waits
	a.approval = nil
	return nil
}

// subject is all that would be run or changed. The session has spelled out its invisible characters.
func (l *look) subject(a *agent.Approval) (lines []string) {
	if a.Command != "" {
		for _, line := range strings.Split(clean(a.Command), "\n") {
			bar := "│ "
			for _, piece := range fold(line, l.width-3) {
				lines, bar = append(lines, l.warning.Render(bar)+piece), "┆ " // so a wrapped line cannot pass for two
			}
		}
	}
	return append(lines, l.diff(a.Diff)...)
}

func (q *approval) draw(l *look) (lines []string, cursor *tea.Cursor) {
	lines = l.note(l.warning.Bold(true), "", "Allow "+q.Tool+"?")
	if q.above {
		size := text.Count(strings.Count(strings.TrimSpace(q.Command+hunks(q.Diff)), "\n")+1, "line")
		lines = append(lines, l.note(l.warning, "↑ ", "It is printed above in full ("+size+").")...)
	} else {
		lines = slices.Concat(lines, l.note(l.muted, "", q.Reason), []string{""}, l.subject(&q.Approval), []string{""})
	}
	lines = append(lines, q.list.draw(l, len(q.choices))...)
	last := len(lines) - 1
	if lines[last], cursor = q.reason.draw(l, lines[last]+" ", last); q.selected != no {
		cursor = tea.NewCursor(0, last-no+max(0, q.selected))
	}
	return lines, cursor
}
