package tui

import (
	"slices"
	"strings"

	"smol/agent/history"
)

// loadOlderPrompts puts an earlier session's prompts before the editor's history. It
// runs when Up has passed the oldest one, so a start reads no session for it.
func (a *app) loadOlderPrompts() {
	if a.olderSessions == nil {
		a.olderSessions, _ = a.session.Sessions(a.ctx, "") // only a search can fail
	}
	e := &a.editor
	for e.back == len(e.history) && e.back < maxHistory && len(a.olderSessions) > 0 {
		log, err := history.Open(a.olderSessions[0].Path, a.env.Now)
		a.olderSessions = a.olderSessions[1:]
		if err != nil {
			continue // /resume says what is wrong with it
		}
		for _, entry := range slices.Backward(log.Entries()) {
			input := typed(entry)
			if input != "" && len(e.history) < maxHistory && !slices.Contains(e.history, input) {
				e.history = slices.Insert(e.history, 0, input)
			}
		}
	}
}

// typed is what the user sent to make an entry, if anything.
func typed(e *history.Entry) string {
	switch {
	case e.Is(history.User):
		return strings.TrimSpace(e.Message.Shown())
	case e.Is(history.Shell):
		return "!" + e.Message.Command
	}
	return ""
}
