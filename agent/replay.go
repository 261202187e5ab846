package agent

import (
	"strings"

	"smol/agent/history"
)

// replay turns a saved session's branch into the events that made it.
func replay(log *history.Log) (events []Event) {
	branch := log.Branch()
	var prompt string
	for i, e := range branch {
		switch {
		case e.Type == history.TypeCompaction:
			events = append(events, Event{Type: Compacted, Text: e.Summary})
		case e.Type == history.TypeNote && e.Display:
			events = append(events, replayReport(log, e, prompt)...)
		case e.Is(history.User):
			prompt = e.Message.Shown()
			events = append(events, Event{Type: User, Text: prompt})
		case e.Is(history.Shell):
			events = append(events, replayCall(log, shellUse(e.ID, e.Message.Command), shellResult(*e.Message))...)
		case e.Is(history.Assistant):
			events = append(events, replayReply(*e.Message)...)
			for _, call := range e.Message.Content.Of(history.BlockCall) {
				events = append(events, replayCall(log, describe(call), branch[i+1:].ResultOf(call))...)
			}
		}
	}
	return events
}

func replayReply(reply history.Message) (events []Event) {
	for _, block := range reply.Content {
		if block.Thinking != "" {
			events = append(events, Event{Type: Reasoning, Text: block.Thinking})
		} else if block.Text != "" {
			events = append(events, Event{Type: Text, Text: block.Text})
		}
	}
	events = append(events, Event{Type: ReplyEnd})
	switch reply.StopReason {
	case history.Aborted:
		events = append(events, Event{Type: Notice, Text: "This reply was interrupted."})
	case history.Failed:
		events = append(events, Event{Type: Notice, Text: strings.TrimSpace("This reply broke off. " + reply.Error)})
	case history.Length:
		events = append(events, Event{Type: Notice, Text: "This reply was cut off at the model's output limit."})
	}
	return events
}

// replayReport is a command that went straight to a subagent.
func replayReport(log *history.Log, report *history.Entry, command string) (events []Event) {
	if report.Details.Transcript != "" {
		use := ToolUse{ID: report.ID, Name: "task", Title: history.Brief(command), Args: map[string]any{}}
		result := history.Message{Content: report.Content, Details: report.Details, IsError: report.CustomType == failedTask}
		events = replayCall(log, use, result)
	}
	return append(events, Event{Type: Output, Text: report.Content.Text()})
}

// replayCall is a call's start and end, with its subagent's events between them if it had one whose log is still there.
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

func shellUse(id, line string) ToolUse {
	return ToolUse{ID: id, Name: "bash", Title: history.Brief(line), Args: map[string]any{"command": line}, ByUser: true}
}

// shellResult is a !command's message in the form of a tool's result.
func shellResult(message history.Message) history.Message {
	message.Content = history.Text(message.Output)
	message.IsError = message.ExitCode != 0
	return message
}

func (u ToolUse) ended(result history.Message) Event {
	u.Output, u.Diff = result.Content.Text(), result.Details.Diff
	u.Failed, u.ReadOnly = result.IsError, result.Details.ReadOnly
	u.Millis, u.ExitCode = result.Millis, result.ExitCode
	return Event{Type: ToolEnd, Tool: &u}
}
