package tui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"smol/agent"
	"smol/internal/text"
)

// View draws the frame. It leaves a row of the screen free, through which the scrollback is printed.
func (a *app) View() tea.View {
	view := tea.View{ReportFocus: true, WindowTitle: "smol · " + text.Clip(plain(cmp.Or(a.state.Title, filepath.Base(a.state.Workspace))), 40)}
	if a.width == 0 || a.suspended || a.quitting && a.allPrinted() {
		return view
	}
	if a.pager != nil {
		view.Content, view.AltScreen = strings.Join(a.pager.draw(&a.look), "\n"), true
		return view
	}
	panel, cursor := a.panel()
	work := []string{""}
	if a.dragged { // with nothing above the cursor, nothing can spill
		cursor.X, cursor.Y = 0, -1
	} else {
		work = a.work()
	}
	lines := slices.Concat(tail(work, a.height-len(panel)-2), panel)
	cursor.Y = max(0, cursor.Y+len(lines)-len(panel))
	if over := len(lines) - max(1, a.height-1); over > 0 { // cut the top, but never the cursor's line
		top := min(over, cursor.Y)
		lines, cursor.Y = lines[top:len(lines)-over+top], cursor.Y-top
	}
	a.frame, a.cursor = rows{lines, a.width}, cursor.Position
	// A print leaves the cursor above the frame until the content changes, so each print changes it unseen.
	view.Content, view.Cursor = strings.Repeat(ansi.ResetStyle, a.prints%8)+strings.Join(lines, "\n"), cursor
	return view
}

// panel is the editor or a dialog, between rules, above the status line. It always has a cursor, from which spill counts.
func (a *app) panel() (lines []string, cursor *tea.Cursor) {
	edge, below := a.border, a.status()
	switch {
	case a.approval != nil:
		edge = a.warning
		lines, cursor = a.approval.draw(&a.look)
	case a.picker != nil:
		edge = a.accent
		lines, cursor = a.picker.draw(&a.look)
	default:
		if strings.HasPrefix(a.editor.Value(), "!") {
			edge = a.warning
		}
		lines, cursor = a.editor.draw(a.state.Busy)
		if len(a.menu.shown.choices) > 0 {
			below = a.menu.shown.draw(&a.look, min(6, a.height/3))
		} else if a.leaving {
			below = []string{a.warning.Render("Press Ctrl+C again to quit.")}
		}
	}
	cursor.Y++
	rule := []string{edge.Render(strings.Repeat("─", a.width))}
	return slices.Concat(rule, lines, rule, below), cursor
}

// work is what is under way: the unfinished part of the reply, the open calls and the prompts that wait.
func (a *app) work() (lines []string) {
	if a.open.text != a.drawn.text {
		a.drawn.text, a.drawn.lines = a.open.text, a.unfinished(a.open)
	}
	if len(a.drawn.lines) > 0 {
		lines = append([]string{""}, a.drawn.lines...)
	} else if len(a.calls) > 0 && a.blocks[len(a.blocks)-1].call == nil {
		lines = []string{""}
	}
	for _, c := range a.calls {
		lines = append(lines, a.running(c, a.now())...)
	}
	lines = append(lines, "")
	for _, q := range a.state.Queue {
		when := map[agent.Delivery]string{agent.Steer: "steering", agent.FollowUp: "afterwards"}[q.Delivery]
		lines = append(lines, a.clip(a.muted.Render("↳ "+when+": "+plain(text.Clip(q.Text, a.width)))))
	}
	switch spinner := a.spinner(a.now()); {
	case a.approval != nil:
	case len(a.state.Approvals) > 0:
		lines = append(lines, spinner+a.warning.Render(" An approval is waiting"))
	case a.state.Busy:
		lines = append(lines, spinner+" Working"+a.muted.Render(fmt.Sprintf(" · %s · esc interrupts", a.now().Sub(a.busySince).Truncate(time.Second))))
	case a.sending > 0 && a.now().Sub(a.lastKey) > tickTime:
		lines = append(lines, spinner)
	}
	return lines
}

// status is one line, or two where one is too narrow.
func (a *app) status() []string {
	s := a.state
	mode := map[agent.Mode]string{agent.ReadOnly: a.accent.Render("ro"), agent.Edit: a.success.Render("edit"), agent.Bypass: a.failure.Bold(true).Render("bypass")}
	name := text.Clip(cmp.Or(plain(s.Model), "no model"), max(8, a.width-29))
	left := []string{name, a.muted.Render("thinking " + plain(s.Thinking)), mode[s.Mode]}

	var right []string
	if s.Plan != nil && s.Plan.Total > 0 {
		right = append(right, a.accent.Render(fmt.Sprintf("plan %d/%d", s.Plan.Done, s.Plan.Total)))
	}
	used, style := tokens(s.ContextUsed)+" tokens", a.muted
	if s.ContextSize > 0 {
		percent := 100 * s.ContextUsed / s.ContextSize
		if used = fmt.Sprintf("%d%% of %s", percent, tokens(s.ContextSize)); percent >= 70 {
			style = a.warning
		}
	}
	right = append(right, style.Render(used), a.muted.Render(fmt.Sprintf("$%.2f", s.Cost)))

	dot := a.muted.Render(" · ")
	first, second := strings.Join(left, dot), strings.Join(right, dot)
	if gap := a.width - ansi.StringWidth(first+second); gap >= 2 {
		return []string{first + strings.Repeat(" ", gap) + second}
	}
	return []string{a.clip(first), a.clip(second)}
}

func tokens(n int) string {
	switch {
	case n >= 999_500:
		return fmt.Sprintf("%.2gM", float64(n)/1e6)
	case n >= 1000:
		return fmt.Sprintf("%dk", (n+500)/1000)
	}
	return fmt.Sprint(n)
}
