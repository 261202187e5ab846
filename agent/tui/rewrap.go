package tui

import (
	"regexp"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// When a window's width changes, most terminals wrap their lines anew, in the
// middle of words and under the frame's feet. Counting the rows that this
// makes tells how many to erase above the frame: first what is left of the old
// frame, then the blocks on the screen, which are printed again in their place.

// rows are lines as they were sent to the terminal, at that width.
type rows struct {
	lines []string
	width int
}

var cuttingTerm = regexp.MustCompile(`^(xterm|linux|vt\d+|(st|putty)(-.*)?)$`)

// rewraps reports whether the terminal wraps its lines anew, and does not cut them. No query tells.
func rewraps(vars map[string]string) bool {
	return vars["TMUX"] != "" || vars["XTERM_VERSION"] == "" && !cuttingTerm.MatchString(vars["TERM"])
}

// count is how many rows of the screen r fills now. It takes an emoji at its
// narrowest, since a row too few leaves an empty one and a row too many erases text.
func (a *app) count(r rows) (n int) {
	if rewraps(a.env.Vars) {
		r.width = a.width
	}
	for _, line := range r.lines {
		n += 1 + strings.Count(ansi.Hardwrap(strings.ReplaceAll(line, "\ufe0f", ""), r.width, true), "\n")
	}
	return n
}

// resizeNotice is how late a terminal may tell of a resize. What was printed in
// that time may lie among the old frame's rows, which therefore stay.
const resizeNotice = 50 * time.Millisecond

// spill is how many rows the frame's top has moved away from the cursor since
// it was drawn. Bubble Tea draws the next frame that much too low.
func (a *app) spill() int {
	if a.frame.width <= a.width || !rewraps(a.env.Vars) || a.now().Sub(a.lastPrint) < resizeNotice {
		return 0
	}
	return a.count(rows{a.frame.lines[:a.cursor.Y], a.frame.width}) - a.cursor.Y + a.cursor.X/a.width
}

// repaint asks where the cursor is, which tells how much is on the screen; reprint takes the answer.
func (a *app) repaint() tea.Cmd {
	if a.outdated = len(a.recent) > 0; !a.outdated || a.pager != nil {
		return nil
	}
	return tea.RequestCursorPosition
}

// reprint takes back the blocks that are wholly on the screen. The history above it is the user's, and stays.
func (a *app) reprint(cursorRow int) tea.Cmd {
	if !a.outdated || a.pager != nil || a.dragged {
		return nil
	} else if a.flushing || a.stale > 0 {
		return a.repaint()
	}
	a.outdated = false
	room := cursorRow - a.cursor.Y - 2 // erasing scrolls by a row, and tmux saves a screen that is erased from the top
	if cursorRow <= a.cursor.Y {       // it would save every frame that is drawn there, too
		a.queue, a.recent = append(a.queue, ""), nil
	}
	for last := len(a.recent) - 1; last >= 0 && a.stale+a.count(a.recent[last]) <= room; last-- {
		a.stale += a.count(a.recent[last])
		a.recent, a.printed = a.recent[:last], a.printed-1
	}
	return nil
}
