package tui

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"smol/internal/text"
)

// editor is where prompts are typed. Nothing that is typed into it is lost by one key:
// what is cleared can be pasted back, and what is left for the history is there on return.
type editor struct {
	textarea.Model
	pastes pastes

	history []string
	back    int            // how far into the history it shows; 0 for the draft
	edited  map[int]string // the text that was left at each such place

	killed  string // what Ctrl+Y inserts
	killing bool   // the last key added to killed
}

// How many lines are inserted unfolded, counting 100 bytes as a line too.
const (
	maxPasted   = 10
	maxRestored = 100
)

const maxHistory = 500

func newEditor() editor {
	area := textarea.New()
	area.ShowLineNumbers = false
	area.DynamicHeight = true
	area.MaxWidth = 0
	area.MaxContentHeight = 1 << 20
	area.KeyMap.InsertNewline.SetKeys("enter", "shift+enter", "ctrl+j")
	area.SetVirtualCursor(false)
	area.SetPromptFunc(2, func(p textarea.PromptInfo) string {
		if p.LineNumber == 0 {
			return "❯ "
		}
		return "  "
	})
	area.Focus()
	return editor{Model: area, edited: map[int]string{}}
}

func (e *editor) fit(r *renderer) {
	e.SetStyles(textarea.Styles{
		Focused: textarea.StyleState{
			Prompt: r.accent.Bold(true), Placeholder: r.muted, Selection: r.bold.Reverse(true),
		},
		Cursor: textarea.CursorStyle{Blink: true},
	})
	e.MaxHeight = max(1, r.height/3)
	e.SetWidth(r.width)
}

func (e *editor) draw(busy bool) ([]string, *tea.Cursor) {
	e.Placeholder = "Ask anything"
	if busy {
		e.Placeholder = "Type to steer"
	}
	lines := strings.Split(e.View(), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return lines, e.Cursor()
}

func (e *editor) atTop() bool { return e.Line() == 0 && e.LineInfo().RowOffset == 0 }

func (e *editor) update(msg tea.Msg) {
	row := e.LineInfo()
	killing := e.killing
	e.killing = false
	if paste, ok := msg.(tea.PasteMsg); ok {
		e.replace("", e.pastes.fold(paste.Content, maxPasted))
		return
	}
	switch key := keyOf(msg); {
	case key == "down" && e.Line() == e.LineCount()-1 && row.RowOffset == row.Height-1:
		e.showHistory(e.back - 1)
	case key == "enter": // after a backslash
		e.replace(`\`, "\n")
	case key == "ctrl+y":
		e.replace("", e.killed)
	default:
		e.press(msg, killing)
	}
}

// text is what would be sent.
func (e *editor) text() string { return e.pastes.unfold(e.Value()) }

func (e *editor) set(s string) {
	e.Reset()
	// A command's name is never folded, so that it stays a command.
	if end := strings.IndexAny(s, " \t\n"); strings.HasPrefix(s, "/") && end > 0 {
		e.replace("", text.Printable(s[:end+1]))
		s = s[end+1:]
	}
	e.replace("", e.pastes.fold(s, maxRestored))
}

// restore puts text back that was not sent, before whatever has been typed since.
func (e *editor) restore(s string) {
	if s == "" {
		return
	}
	typed := e.Value()
	e.set(s)
	if typed != "" {
		e.replace("", "\n"+typed)
	}
}

// take empties the editor into the history. command says that what it showed starts with / or !.
func (e *editor) take() (input string, command bool) {
	shown := strings.TrimSpace(e.Value())
	input = strings.TrimSpace(e.text())
	if e.back > 0 { // The draft that was left for an earlier prompt joins the history.
		e.remember(strings.TrimSpace(e.pastes.unfold(e.edited[0])))
	}
	e.Reset()
	e.back = 0
	clear(e.edited)
	e.remember(input)
	return input, strings.IndexAny(shown, "/!") == 0
}

// discard empties the editor. Up and Ctrl+Y both bring the text back.
func (e *editor) discard() {
	e.killed = e.Value()
	e.take()
}

func holdsKey(input string) bool { return strings.HasPrefix(input, "/login") && input != "/login" }

func (e *editor) remember(input string) {
	if input != "" && !holdsKey(input) {
		others := slices.DeleteFunc(tail(e.history, maxHistory), func(old string) bool { return old == input })
		e.history = append(others, input)
	}
}

// showHistory shows the input that was sent that many inputs back, or with 0 the draft.
func (e *editor) showHistory(back int) {
	if back < 0 || back > len(e.history) {
		return
	}
	e.edited[e.back] = e.Value()
	e.back = back
	if left, ok := e.edited[back]; ok || back == 0 {
		e.show(left, len(left))
	} else {
		e.set(e.history[len(e.history)-back])
	}
}

// showsHistory reports whether the editor shows an entry of the history, unchanged.
func (e *editor) showsHistory() bool { return e.back > 0 && e.Value() == tail(e.history, e.back)[0] }

// before is the line up to the cursor.
func (e *editor) before() string {
	line, _ := text.Split(strings.Split(e.Value(), "\n")[e.Line()], e.Column())
	return line
}

func (e *editor) continues() bool { return strings.HasSuffix(e.before(), `\`) }

// replace takes away old, which ends at the cursor, and inserts s.
func (e *editor) replace(old, s string) {
	for range text.Len(old) {
		e.Model, _ = e.Update(tea.KeyPressMsg{Code: tea.KeyBackspace})
	}
	e.Model, _ = e.Update(tea.PasteMsg{Content: s})
}
