package tui

import (
	"runtime"

	tea "charm.land/bubbletea/v2"

	"smol/agent"
)

const hotkeys = `| Key | What it does |
|---|---|
| Enter | Send; while the agent works, steer it |
| Alt+Enter | Send when the agent has finished |
| Shift+Enter, Ctrl+J | New line; so does a backslash before Enter |
| Up, Down | Earlier prompts, also of earlier sessions |
| / @ ! | Commands, project files, a shell command |
| Tab | Complete |
| Esc | Interrupt, or close what is open |
| Ctrl+Y | Bring back what Ctrl+U, K, W or C removed |
| Ctrl+G | Write the prompt in $EDITOR |
| Ctrl+O | Read the conversation with every call expanded |
| Ctrl+L | Pick a model; Ctrl+S there saves the default |
| Ctrl+T | Pick a thinking level |
| Shift+Tab | Switch between the modes edit and ro |
| Ctrl+C | Clear the editor, or interrupt; twice to quit |
| Ctrl+D | Quit, if the editor is empty |
| Ctrl+Z | Suspend |
`

// keyOf names a key press; a paste has no name, so it can never act as a key.
func keyOf(msg tea.Msg) string {
	if press, ok := msg.(tea.KeyPressMsg); ok {
		return press.String()
	}
	return ""
}

// input gives a key or a paste to whatever is in front.
func (a *app) input(msg tea.Msg) tea.Cmd {
	key, leaving := keyOf(msg), a.leaving
	a.lastKey = a.env.Now()
	a.leaving = false
	switch {
	case a.quitting:
	case key == "ctrl+z" && runtime.GOOS != "windows":
		a.suspended = true
		a.pager = nil
		return tea.Suspend
	case a.pager != nil:
		if !a.pager.press(key, &a.renderer) {
			a.pager = nil
		}
	case key == "ctrl+o":
		a.pager = newPager(a.transcript.blocks)
	case a.approval != nil:
		return a.decide(msg)
	case a.picker != nil:
		return a.pick(msg)
	case key == "ctrl+c" && leaving:
		a.quit()
	default:
		return tea.Batch(a.edit(msg), a.suggest())
	}
	return nil
}

func (a *app) edit(msg tea.Msg) tea.Cmd {
	key, empty := keyOf(msg), a.editor.Value() == ""
	if a.complete(key) {
		return nil
	}
	switch {
	case key == "enter" && !a.editor.continues():
		return a.submit("")
	case key == "alt+enter":
		return a.submit(agent.FollowUp)
	case key == "ctrl+c" && !empty:
		a.editor.discard()
	case key == "esc", key == "ctrl+c" && a.state.Busy:
		a.interrupt()
	case key == "ctrl+c":
		a.leaving = true
	case key == "ctrl+d" && empty:
		a.quit()
	case key == "ctrl+g":
		return a.editOutside()
	case key == "ctrl+l":
		return a.send("/model")
	case key == "ctrl+t":
		return a.send("/thinking")
	case key == "shift+tab" && a.state.Mode == agent.Edit:
		return a.send("/mode ro")
	case key == "shift+tab":
		return a.send("/mode edit")
	case key == "up" && a.editor.atTop():
		a.loadOlderPrompts()
		a.editor.showHistory(a.editor.back + 1)
	default:
		a.editor.update(msg)
	}
	return nil
}
