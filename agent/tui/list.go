package tui

import (
	"fmt"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"smol/agent"
	"smol/internal/text"
)

// A list is choices of which one is selected.
type list struct {
	choices  []agent.Choice
	selected int
}

// wholeLabel is the width that a label keeps however long its detail is: models differ at the end of their names.
const wholeLabel = 48

// move follows a key, and reports whether it was one for a list.
func (s *list) move(key string) bool {
	n := len(s.choices)
	switch key {
	case "up", "ctrl+p":
		s.selected += n - 1
	case "down", "ctrl+n":
		s.selected++
	case "pgup":
		s.selected = max(0, s.selected-10)
	case "pgdown":
		s.selected = max(0, min(n-1, s.selected+10))
	default:
		return false
	}
	s.selected %= max(1, n)
	return true
}

// draw shows at most rows choices around the selected one, with their details in a column.
func (s *list) draw(r *renderer, rows int) (lines []string) {
	rows = min(max(1, rows), len(s.choices))
	first := min(max(0, s.selected-rows/2), len(s.choices)-rows)
	shown := s.choices[first : first+rows]
	labels, column := make([]string, rows), 0
	for i, c := range shown {
		mark, label := "  ", plain(c.Label)
		if first+i == s.selected {
			mark, label = r.accent.Bold(true).Render("❯ "), r.accent.Bold(true).Render(label)
		}
		tree := ansi.TruncateLeft(c.Tree, max(0, text.Len(c.Tree)-r.width/3), "…")
		room := r.width - 3
		if c.Detail != "" {
			room = max(r.width/2, min(room, wholeLabel), room-2-ansi.StringWidth(c.Detail))
		}
		labels[i] = ansi.Truncate(mark+r.muted.Render(tree)+label, room, "…")
		if c.Current {
			labels[i] += r.success.Render(" ●")
		}
		column = max(column, ansi.StringWidth(labels[i]))
	}
	for i, c := range shown {
		if c.Detail != "" {
			labels[i] += strings.Repeat(" ", column+2-ansi.StringWidth(labels[i])) + r.muted.Render(plain(c.Detail))
		}
		lines = append(lines, r.clip(labels[i]))
	}
	if rows < len(s.choices) {
		lines = append(lines, r.muted.Render(fmt.Sprintf("  %d of %d", s.selected+1, len(s.choices))))
	}
	return lines
}

// A field is one line of input in a dialog.
type field struct{ textinput.Model }

func newField(placeholder string) field {
	input := textinput.New()
	input.Prompt = ""
	input.Placeholder = placeholder
	input.EchoCharacter = '•'
	input.SetVirtualCursor(false)
	input.Focus()
	return field{input}
}

func (f *field) update(msg tea.Msg) {
	if paste, ok := msg.(tea.PasteMsg); ok {
		msg = tea.PasteMsg{Content: plain(text.LF(paste.Content))}
	}
	f.Model, _ = f.Update(msg) // its commands would only run a clipboard program
}

// draw puts the field after a label, in the given row.
// The cursor is worked out here, in columns, since the library counts characters.
func (f *field) draw(r *renderer, label string, row int) (string, *tea.Cursor) {
	value := f.Value()
	if f.EchoMode == textinput.EchoPassword {
		value = strings.Repeat("•", text.Len(value))
	}
	before, _ := text.Split(value, f.Position())
	x := ansi.StringWidth(label + before)
	hidden := max(0, x-r.width+2)
	value = ansi.TruncateLeft(value, hidden, "")
	if f.Value() == "" {
		value = r.muted.Render(f.Placeholder)
	}
	return r.clip(label + value), tea.NewCursor(x-hidden, row)
}
