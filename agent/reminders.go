package agent

import (
	"smol/agent/history"
	"smol/agent/internal/prompt"
	"smol/internal/notice"
)

// Each function here returns the entries to add to a branch before the next request, if any are due.

// modelChange records the user's model and thinking level, if they differ from the branch's.
func (c *conversation) modelChange(branch history.Branch) []history.Entry {
	m, thinking := c.parts.models.Current()
	if ref, level := branch.Model(); ref == m.Ref() && level == m.Level(thinking) {
		return nil
	}
	return []history.Entry{
		{Type: history.TypeModel, Provider: m.Provider, Model: m.ID},
		{Type: history.TypeThinking, Thinking: m.Level(thinking)},
	}
}

// modeReminder tells the model the mode, which the fixed system prompt cannot.
// A model that was told none assumes the mode edit.
func (c *conversation) modeReminder(branch history.Branch) []history.Entry {
	const customType = "mode"
	_, window := branch.Window()
	told := Edit.Reminder()
	if last := window.Last(func(e *history.Entry) bool { return e.CustomType == customType }); last != nil {
		told = last.Content.Text()
	}
	if reminder := c.Mode().Reminder(); reminder != told {
		return []history.Entry{{Type: history.TypeNote, CustomType: customType, Content: history.Text(reminder)}}
	}
	return nil
}

// saveReminder asks the model, every few turns, to save what it has learned.
func (c *conversation) saveReminder(branch history.Branch) []history.Entry {
	turn := 1
	for _, e := range branch {
		if e.Is(history.Assistant) {
			turn++
		}
	}
	if turn%notice.SaveReminderEvery != 0 || c.Mode() == ReadOnly || !c.smol.Connected() {
		return nil
	}
	return []history.Entry{history.Note(notice.SaveReminder)}
}

// moveReminder tells the model when the workspace is no longer where its system prompt says.
func (c *conversation) moveReminder(branch history.Branch) []history.Entry {
	const customType = "workspace"
	root := c.parts.workspace.Root
	reminder := notice.Reminder + " the workspace has moved to " + root + "."
	_, window := branch.Window()
	last := window.Last(func(e *history.Entry) bool { return e.CustomType == customType })
	if last == nil && prompt.NamesWorkspace(c.system, root) || last != nil && last.Content.Text() == reminder {
		return nil
	}
	return []history.Entry{{Type: history.TypeNote, CustomType: customType, Content: history.Text(reminder)}}
}
