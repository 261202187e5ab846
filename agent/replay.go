package agent

import "smol/agent/history"

// replay turns a saved session's branch into the events that made it.
func replay(log *history.Log) (events []Event) {
	branch, prompt := log.Branch(), ""
	for i, e := range branch {
		switch m := e.Message; {
		case e.Type == history.TypeCompaction:
			events = append(events, Event{Type: Compacted, Text: e.Summary})
		case e.Type == history.TypeNote && e.Display:
			if e.Details.Transcript != "" { // a command that went straight to a subagent
				use := ToolUse{ID: e.ID, Name: "task", Title: history.Brief(prompt), Args: map[string]any{}}
				events = append(events, replayCall(log, use, history.Message{Content: e.Content, Details: e.Details, IsError: e.CustomType == failedTask})...)
			}
			events = append(events, Event{Type: Output, Text: e.Content.Text()})
		case e.Is(history.User):
			prompt = m.Shown()
			events = append(events, Event{Type: User, Text: prompt})
		case e.Is(history.Shell):
			events = append(events, replayCall(log, shellUse(e.ID, m.Command), shellResult(*m))...)
		case e.Is(history.Assistant):
			for _, b := range m.Content {
				if b.Thinking != "" {
					events = append(events, Event{Type: Reasoning, Text: b.Thinking})
				} else if b.Text != "" {
					events = append(events, Event{Type: Text, Text: b.Text})
				}
			}
			events = append(events, Event{Type: ReplyEnd})
			for _, call := range m.Content.Of(history.BlockCall) {
				events = append(events, replayCall(log, describe(call), branch[i+1:].ResultOf(call))...)
			}
		}
	}
	return events
}

// replayCall is a call's start and end, with its subagent's events between them if it had one whose transcript is still there.
func replayCall(log *history.Log, use ToolUse, result history.Message) []Event {
	events := []Event{{Type: ToolStart, Tool: &use}}
	if child, err := log.OpenChild(result.Details.Transcript); err == nil {
		for _, e := range replay(child) {
			e.Task = use.ID
			events = append(events, e)
		}
	}
	return append(events, use.ended(result))
}

func describe(call history.Block) ToolUse {
	return ToolUse{ID: call.ID, Name: call.Name, Title: call.Title(), Args: call.Args()}
}

func (u ToolUse) ended(result history.Message) Event {
	u.Output, u.Diff, u.Failed, u.Millis = result.Content.Text(), result.Details.Diff, result.IsError, result.Millis
	return Event{Type: ToolEnd, Tool: &u}
}
