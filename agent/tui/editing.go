package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"smol/internal/text"
)

// press gives a key to the text area, for which the label of a paste is then one character.
func (e *editor) press(msg tea.Msg, killing bool) {
	before, from := e.Value(), e.offset()
	e.Model, _ = e.Update(msg) // Its commands would only run a clipboard program.
	after := e.Value()
	if after == before {
		e.leaveLabel(from)
		return
	}
	start := e.offset()
	end := start + len(before) - len(after)
	if end < start || before[:start]+before[end:] != after {
		if e.pastes.damaged(before, after) { // as by a key that changes the case of a word
			e.show(before, from)
		}
		return
	}
	wholeStart, _ := e.pastes.labelAround(before, start)
	_, wholeEnd := e.pastes.labelAround(before, end)
	if wholeStart != start || wholeEnd != end {
		e.show(before[:wholeStart]+before[wholeEnd:], wholeStart)
	}
	if removed := before[wholeStart:wholeEnd]; text.Len(removed) > 1 || slices.Contains(killKeys, keyOf(msg)) {
		e.kill(removed, killing, wholeStart < from)
	}
}

// killKeys keep even one character for Ctrl+Y, such as the line end between two lines that they take.
var killKeys = []string{"ctrl+u", "ctrl+k", "ctrl+w"}

// kill keeps removed text for Ctrl+Y. What keys in a row remove is kept together, as in a shell.
func (e *editor) kill(removed string, continuing, backward bool) {
	switch {
	case !continuing:
		e.killed = removed
	case backward:
		e.killed = removed + e.killed
	default:
		e.killed += removed
	}
	e.killing = true
}

// leaveLabel moves a cursor that has come into a label on to its far end.
func (e *editor) leaveLabel(from int) {
	value, at := e.Value(), e.offset()
	switch start, end := e.pastes.labelAround(value, at); {
	case start == end:
	case at < from:
		e.SetCursorColumn(e.Column() - text.Len(value[start:at]))
	default:
		e.SetCursorColumn(e.Column() + text.Len(value[at:end]))
	}
}

// offset is the cursor's place in the text, in bytes.
func (e *editor) offset() int {
	offset := len(e.before())
	for _, line := range strings.Split(e.Value(), "\n")[:e.Line()] {
		offset += len(line) + 1
	}
	return offset
}

// show replaces the text as it stands, labels and all, and puts the cursor at an offset.
func (e *editor) show(s string, offset int) {
	e.Reset()
	e.replace("", s[offset:])
	e.MoveToBegin()
	e.replace("", s[:offset])
}
