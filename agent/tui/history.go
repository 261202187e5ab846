package tui

import "slices"

// loadOlderPrompts puts an earlier session's prompts before the editor's history. It
// runs when Up has passed the oldest one, so a start reads no session for it.
func (a *app) loadOlderPrompts() {
	if a.olderSessions == nil {
		a.olderSessions, _ = a.session.Sessions(a.ctx, "") // only a search can fail
	}
	e := &a.editor
	for e.back == len(e.history) && e.back < maxHistory && len(a.olderSessions) > 0 {
		inputs, err := a.session.Inputs(a.olderSessions[0])
		a.olderSessions = a.olderSessions[1:]
		if err != nil {
			continue // /resume says what is wrong with it
		}
		for _, input := range slices.Backward(inputs) {
			if input != "" && len(e.history) < maxHistory && !slices.Contains(e.history, input) {
				e.history = slices.Insert(e.history, 0, input)
			}
		}
	}
}
