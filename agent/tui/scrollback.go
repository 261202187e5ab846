package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

// scrollback is the way from the transcript to the terminal's history.
type scrollback struct {
	printed  int      // blocks that are in the terminal or the queue
	recent   []rows   // the latest of them, a screenful at least
	outdated bool     // those have the wrong width or colours
	queue    []string // lines
	dragged  bool     // the width has just changed, and may again before the terminal tells
	flushing bool
	wipe     bool // start on an empty screen
	stale    int  // rows above the frame that are to be erased

	frame     rows // as last drawn
	cursor    tea.Position
	prints    int
	lastPrint time.Time
}

type flushMsg struct{}

// maxReplayed is about how many lines of a resumed session are printed; the pager has them all.
const maxReplayed = 500

// print queues the new blocks, and asks for the queue to be flushed.
func (a *app) print() tea.Cmd {
	if a.width == 0 || a.pager != nil || a.suspended {
		return nil
	}
	if a.stale += a.spill(); a.flushing {
		return nil
	}
	held := a.dragged && !a.quitting
	var replayed [][]string
	if a.printed == 0 && !held {
		replayed = a.latest(a.blocks, maxReplayed, false)
		if a.printed = len(a.blocks) - len(replayed); a.printed > 0 {
			a.queue = append(a.queue, "", a.muted.Render("… Ctrl+O shows the earlier messages"))
		}
	}
	for _, lines := range replayed {
		a.enqueue(lines)
	}
	for a.printed < len(a.blocks) && !held {
		a.enqueue(a.spaced(a.blocks, a.printed, false))
	}
	if a.flushing = len(a.queue) > 0 || a.stale > 0; a.flushing {
		return func() tea.Msg { return flushMsg{} }
	} else if a.quitting {
		return tea.Quit
	}
	return nil
}

func (a *app) allPrinted() bool { return len(a.queue) == 0 && a.printed == len(a.blocks) }

// enqueue takes the lines of the next block.
func (a *app) enqueue(lines []string) {
	a.queue, a.recent = append(a.queue, lines...), append(tail(a.recent, a.height), rows{lines, a.width})
	a.printed++
}

// filter turns a flushMsg into a print. Bubble Tea garbles a print that does
// not fit above the frame, and only here is the frame's height known for sure.
func (a *app) filter(_ tea.Model, msg tea.Msg) tea.Msg {
	if _, ok := msg.(flushMsg); !ok {
		return msg
	}
	if a.flushing = false; a.pager != nil || a.suspended {
		return msg
	}
	if a.wipe || a.stale > 0 {
		erase := ansi.CursorUp(a.stale) + ansi.EraseScreenBelow + ansi.CursorUp(1) // a print ends with a new line
		if a.wipe {
			erase = ansi.EraseScreenBelow + strings.Repeat("\x1bD", a.height-1) + ansi.CursorHomePosition
		}
		a.wipe, a.stale, a.flushing = false, 0, true
		return tea.Sequence(tea.Println(erase), tea.ClearScreen, func() tea.Msg { return msg })()
	} else if len(a.queue) == 0 {
		return msg
	}
	a.prints, a.lastPrint = a.prints+1, a.now()
	var out strings.Builder
	fmt.Fprint(&colorprofile.Writer{Forward: &out, Profile: a.profile}, strings.Join(a.take(max(1, a.height-len(a.frame.lines))), "\n"))
	return tea.Println(out.String() + ansi.ResetStyle)() // an empty print would be dropped
}

// take removes the lines that fill room rows. A long line of code is left for
// the terminal to wrap, so that it is copied whole, if its rows can be foreseen.
func (a *app) take(room int) (lines []string) {
	for space := room; len(a.queue) > 0; {
		line := a.queue[0]
		width := columns(line)
		rows := max(1, (width+a.width-1)/a.width)
		if rows > 1 && (rows > room || width != utf8.RuneCountInString(ansi.Strip(line))) {
			pieces := fold(line, a.width)
			line, rows, a.queue = pieces[0], 1, slices.Replace(a.queue, 0, 1, pieces...)
			a.recent = nil // their rows can no longer be counted
		}
		if space -= rows; space < 0 {
			break
		}
		lines, a.queue = append(lines, line), a.queue[1:]
	}
	return lines
}
