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

// scrollback is the queue from the transcript to the terminal's history. A printed line is never changed.
type scrollback struct {
	printed     int      // blocks that are in the terminal or the queue
	queue       []string // lines
	flushing    bool     // a flushMsg is on its way
	wipe        bool     // the next print starts on an empty screen
	frameHeight int      // rows of the frame as it was last drawn
	prints      int
}

type flushMsg struct{}

// maxReplayed is about how many lines of a resumed session are printed; the pager has them all.
const maxReplayed = 500

// canPrint reports whether the main screen is ours, and its size known.
func (a *app) canPrint() bool { return a.renderer.width > 0 && a.pager == nil && !a.suspended }

func (a *app) allPrinted() bool {
	return len(a.scrollback.queue) == 0 && a.scrollback.printed == len(a.transcript.blocks)
}

// print queues the new blocks, and asks for the queue to be flushed.
func (a *app) print() tea.Cmd {
	s := &a.scrollback
	if !a.canPrint() || s.flushing {
		return nil
	}
	if !a.resizing || a.quitting { // lines wait for the window's final width
		s.enqueue(&a.renderer, a.transcript.blocks)
	}
	switch {
	case len(s.queue) > 0:
		s.flushing = true
		return func() tea.Msg { return flushMsg{} }
	case a.quitting:
		return tea.Quit
	}
	return nil
}

// filter turns a flushMsg into a print. Bubble Tea garbles a print that does
// not fit above the frame, and only here is the frame's height known for sure.
func (a *app) filter(_ tea.Model, msg tea.Msg) tea.Msg {
	if _, ok := msg.(flushMsg); !ok {
		return msg
	}
	a.scrollback.flushing = false
	if !a.canPrint() {
		return msg
	}
	return a.scrollback.flush(&a.renderer)
}

// restart prepares for another session's transcript.
func (s *scrollback) restart() {
	s.wipe = s.wipe || s.printed > 0
	s.printed = 0
}

// enqueue adds the lines of the blocks that are not printed yet.
func (s *scrollback) enqueue(r *renderer, blocks []block) {
	if s.printed == 0 {
		replayed := r.latest(blocks, maxReplayed, false)
		if len(replayed) < len(blocks) {
			s.queue = append(s.queue, "", r.muted.Render("… Ctrl+O shows the earlier messages"))
		}
		s.queue = append(s.queue, slices.Concat(replayed...)...)
		s.printed = len(blocks)
	}
	for ; s.printed < len(blocks); s.printed++ {
		s.queue = append(s.queue, r.spaced(blocks, s.printed, false)...)
	}
}

// flush returns the message that has Bubble Tea print as much of the queue as fits above the frame.
func (s *scrollback) flush(r *renderer) tea.Msg {
	if s.wipe {
		s.wipe = false
		s.flushing = true
		scrollAway := ansi.EraseScreenBelow + strings.Repeat("\x1bD", r.height-1) + ansi.CursorHomePosition
		return tea.Sequence(tea.Println(scrollAway), tea.ClearScreen, func() tea.Msg { return flushMsg{} })()
	}
	if len(s.queue) == 0 {
		return flushMsg{}
	}
	s.prints++
	lines := s.take(r.width, max(1, r.height-s.frameHeight))
	var out strings.Builder
	fmt.Fprint(&colorprofile.Writer{Forward: &out, Profile: r.profile}, strings.Join(lines, "\n"))
	return tea.Println(out.String() + ansi.ResetStyle)() // Bubble Tea would drop an empty print
}

// take removes the lines that fill room rows. A long line of code is left for
// the terminal to wrap, so that it is copied whole, if its rows can be foreseen.
func (s *scrollback) take(width, room int) (lines []string) {
	for free := room; len(s.queue) > 0; {
		line := s.queue[0]
		length := columns(line)
		rows := max(1, (length+width-1)/width)
		if rows > 1 && (rows > room || length != utf8.RuneCountInString(ansi.Strip(line))) {
			s.queue = slices.Replace(s.queue, 0, 1, fold(line, width)...)
			line, rows = s.queue[0], 1
		}
		if rows > free {
			break
		}
		free -= rows
		lines = append(lines, line)
		s.queue = s.queue[1:]
	}
	return lines
}

// redrawMark is invisible text for the frame that changes with each print. After a print,
// Bubble Tea leaves the cursor above the frame until the frame's content changes.
func (s *scrollback) redrawMark() string {
	const marks = 8 // more than two, since several prints can fall between two frames
	return strings.Repeat(ansi.ResetStyle, s.prints%marks)
}
