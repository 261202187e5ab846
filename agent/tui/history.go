package tui

import (
	"slices"
	"strings"

	"smol/agent/history"
)

// reachBack puts an earlier session's prompts before the editor's history. It
// runs when Up has passed the oldest one, so a start reads no session for it.
func (a *app) reachBack() {
	if a.earlier == nil {
		a.earlier, _ = a.session.Sessions(a.ctx, "") // only a search can fail
	}
	e := &a.editor
	for e.back == len(e.history) && e.back < maxHistory && len(a.earlier) > 0 {
		log, err := history.Open(a.earlier[0].Path, a.now)
		if a.earlier = a.earlier[1:]; err != nil {
			continue // /resume says what is wrong with it
		}
		for _, entry := range slices.Backward(log.Entries()) {
			if input := typed(entry); input != "" && len(e.history) < maxHistory && !slices.Contains(e.history, input) {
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
