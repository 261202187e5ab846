package tui

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

// scrollback is the way from the transcript to the terminal's history.
type scrollback struct {
	printed     int      // blocks that are in the terminal or the queue
	queue       []string // lines
	flushing    bool
	wipe        bool // start on an empty screen
	frameHeight int
}

type flushMsg struct{}

// maxReplayed is about how many lines of a resumed session are printed; the pager has them all.
const maxReplayed = 500

// print queues the new blocks, and asks for the queue to be flushed.
func (a *app) print() tea.Cmd {
	if a.flushing || a.width == 0 || a.pager != nil {
		return nil
	}
	if a.printed == 0 && len(a.blocks) > 0 {
		lines, first := a.latest(a.blocks, maxReplayed, false)
		if first > 0 {
			a.queue = append(a.queue, "", a.muted.Render("… Ctrl+O shows the earlier messages"))
		}
		a.queue, a.printed = append(a.queue, lines...), len(a.blocks)
	}
	for ; a.printed < len(a.blocks); a.printed++ {
		a.queue = append(a.queue, a.spaced(a.blocks, a.printed, false)...)
	}
	if a.flushing = len(a.queue) > 0; a.flushing {
		return func() tea.Msg { return flushMsg{} }
	} else if a.quitting {
		return tea.Quit
	}
	return nil
}

func (a *app) allPrinted() bool { return len(a.queue) == 0 && a.printed == len(a.blocks) }

// repaint moves the screen up into the history, and prints the last screenful
// afresh. It never erases the history, which is the user's.
func (a *app) repaint() {
	if a.wipe = a.printed > 0; a.wipe {
		lines, _ := a.latest(a.blocks[:a.printed], max(a.height, len(a.queue)), false)
		a.queue = tail(lines, max(a.height-a.frameHeight, len(a.queue), 1))
	}
}

// filter turns a flushMsg into a print. Bubble Tea garbles a print that does
// not fit above the frame, and only here is the frame's height known for sure.
func (a *app) filter(_ tea.Model, msg tea.Msg) tea.Msg {
	if _, ok := msg.(flushMsg); !ok {
		return msg
	}
	if a.flushing = false; a.pager != nil {
		return msg
	}
	if a.wipe {
		a.wipe, a.flushing = false, true
		wipe := tea.Println(ansi.EraseScreenBelow + strings.Repeat("\x1bD", a.height-1) + ansi.CursorHomePosition)
		return tea.Sequence(wipe, tea.ClearScreen, func() tea.Msg { return msg })()
	}
	var out strings.Builder
	fmt.Fprint(&colorprofile.Writer{Forward: &out, Profile: a.profile}, strings.Join(a.take(max(1, a.height-a.frameHeight)), "\n"))
	return tea.Println(out.String() + ansi.ResetStyle)() // an empty print would be dropped
}

// take removes the lines that fill room rows. A long line of code is left for
// the terminal to wrap, so that it is copied whole, if its rows can be foreseen.
func (a *app) take(room int) (lines []string) {
	for space := room; len(a.queue) > 0; {
		line := a.queue[0]
		width := ansi.StringWidth(line)
		rows := max(1, (width+a.width-1)/a.width)
		if rows > 1 && (rows > room || width != utf8.RuneCountInString(ansi.Strip(line))) {
			pieces := fold(line, a.width)
			line, rows, a.queue = pieces[0], 1, slices.Replace(a.queue, 0, 1, pieces...)
		}
		if space -= rows; space < 0 {
			break
		}
		lines, a.queue = append(lines, line), a.queue[1:]
	}
	return lines
}
