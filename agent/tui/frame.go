package tui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"smol/agent"
	"smol/internal/text"
)

// View draws the frame. It leaves a row of the screen free, through which the scrollback is printed.
func (a *app) View() tea.View {
	r := &a.renderer
	title := cmp.Or(a.state.Title, filepath.Base(a.state.Workspace))
	view := tea.View{ReportFocus: true, WindowTitle: "smol · " + text.Clip(plain(title), 40)}
	if r.width == 0 || a.suspended || a.quitting && a.allPrinted() {
		return view
	}
	if a.pager != nil {
		view.AltScreen = true
		view.Content = strings.Join(a.pager.draw(r), "\n")
		return view
	}
	panel, cursor := a.panel()
	work := tail(a.work(), r.height-len(panel)-2)
	lines := slices.Concat(work, panel)
	cursor.Y += len(work)
	if excess := len(lines) - max(1, r.height-1); excess > 0 { // cut the top, but never the cursor's line
		top := min(excess, cursor.Y)
		lines = lines[top : len(lines)-excess+top]
		cursor.Y -= top
	}
	if a.resizing {
		// Bubble Tea erases the old frame from as many rows above the cursor as it drew there.
		// A terminal that wraps its lines anew adds to those, unless there are none.
		cursor.X, cursor.Y = 0, 0
	}
	a.scrollback.frameHeight = len(lines)
	view.Content = a.scrollback.redrawMark() + strings.Join(lines, "\n")
	view.Cursor = cursor
	return view
}

// panel is the editor or a dialog, between rules, above the status line.
func (a *app) panel() (lines []string, cursor *tea.Cursor) {
	r := &a.renderer
	edge, below := r.border, r.status(a.state)
	switch {
	case a.approval != nil:
		edge = r.warning
		lines, cursor = a.approval.draw(r)
	case a.picker != nil:
		edge = r.accent
		lines, cursor = a.picker.draw(r)
	default:
		if strings.HasPrefix(a.editor.Value(), "!") {
			edge = r.warning
		}
		lines, cursor = a.editor.draw(a.state.Busy)
		if len(a.menu.shown.choices) > 0 {
			below = a.menu.shown.draw(r, min(6, r.height/3))
		} else if a.leaving {
			below = []string{r.warning.Render("Press Ctrl+C again to quit.")}
		}
	}
	cursor.Y++
	rule := []string{edge.Render(strings.Repeat("─", r.width))}
	return slices.Concat(rule, lines, rule, below), cursor
}

var deliveryLabels = map[agent.Delivery]string{agent.Steer: "steering", agent.FollowUp: "afterwards"}

// work is what is under way: the unfinished part of the reply, the open calls and the prompts that wait.
func (a *app) work() (lines []string) {
	r, t := &a.renderer, &a.transcript
	now := a.env.Now()
	if t.open.text != t.drawn.text {
		t.drawn = drawnBlock{t.open.text, r.unfinished(t.open)}
	}
	if len(t.drawn.lines) > 0 {
		lines = append([]string{""}, t.drawn.lines...)
	} else if len(t.calls) > 0 && t.blocks[len(t.blocks)-1].call == nil {
		lines = []string{""}
	}
	for _, c := range t.calls {
		lines = append(lines, r.running(c, now)...)
	}
	lines = append(lines, "")
	for _, q := range a.state.Queue {
		waiting := "↳ " + deliveryLabels[q.Delivery] + ": " + plain(text.Clip(q.Text, r.width))
		lines = append(lines, r.clip(r.muted.Render(waiting)))
	}
	switch spinner := r.spinner(now); {
	case a.approval != nil:
	case len(a.state.Approvals) > 0:
		lines = append(lines, spinner+r.warning.Render(" An approval is waiting"))
	case a.state.Busy:
		elapsed := now.Sub(a.busySince).Truncate(time.Second)
		lines = append(lines, spinner+" Working"+r.muted.Render(fmt.Sprintf(" · %s · esc interrupts", elapsed)))
	case a.sending > 0 && now.Sub(a.lastKey) > tickTime:
		lines = append(lines, spinner)
	}
	return lines
}
