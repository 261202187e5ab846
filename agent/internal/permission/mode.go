package permission

import (
	"errors"
	"slices"

	"smol/internal/notice"
)

// Mode is what the agent may do unasked.
type Mode string

// The modes.
const (
	ReadOnly Mode = "ro"
	Edit     Mode = "edit"
	Bypass   Mode = "bypass"
)

// Modes lists the modes, the strictest first.
var Modes = []Mode{ReadOnly, Edit, Bypass}

// ErrReadOnly refuses a change in the mode ro.
var ErrReadOnly = errors.New("the mode is ro, so nothing may be changed; the user can allow it with /mode edit")

var descriptions = map[Mode]struct{ forUser, forModel string }{
	ReadOnly: {
		"Reads and searches; changes nothing",
		"the mode is read-only. Read and answer; nothing can be changed or saved.",
	},
	Edit: {
		"Edits the workspace; a command needs approval unless a sandbox confines it",
		"the mode is edit. You may change the workspace; commands run as the bash tool describes.",
	},
	Bypass: {
		"No sandbox and no questions",
		"the mode is bypass. Commands run without a sandbox and nothing asks for approval, so take care.",
	},
}

// Stricter returns the stricter of two modes.
func Stricter(a, b Mode) Mode { return Modes[min(slices.Index(Modes, a), slices.Index(Modes, b))] }

// Summary describes the mode to the user.
func (m Mode) Summary() string { return descriptions[m].forUser }

// Reminder describes the mode to the model.
func (m Mode) Reminder() string { return notice.Reminder + " " + descriptions[m].forModel }
