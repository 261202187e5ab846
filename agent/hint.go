package agent

import (
	"cmp"
	"context"
	"slices"

	"smol/agent/history"
	"smol/internal/mcpclient"
)

// hints returns what smol knows of the errors since the model's last reply: those of failed commands,
// and those pasted into a prompt. Mostly that is nothing.
func (c *conversation) hints(ctx context.Context) (notes []history.Entry) {
	branch := c.log.Branch()
	start := len(branch)
	for start > 0 && !branch[start-1].Is(history.Assistant) {
		start--
	}
	var calls []history.Block
	if start > 0 {
		calls = branch[start-1].Message.Content.Of(history.BlockCall)
	}
	for _, e := range branch[start:] {
		var command, content string
		switch m := e.Message; {
		case e.Is(history.User):
			content = cmp.Or(m.Typed, m.Content.Text())
		case e.Is(history.ToolResult) && m.IsError && m.Tool == "bash":
			command = commandOf(calls, m.CallID)
			if command != "" { // A call that only reads or stops a background job has no command.
				content = m.Content.Text()
			}
		}
		if content == "" {
			continue
		}
		// Without a server, or with a damaged archive, there is no hint.
		if hint, _ := c.smol.Resource(ctx, mcpclient.HintURI(c.log.ID, command, content)); hint != "" {
			notes = append(notes, history.Note(c.parts.keys.Mask(hint)))
		}
	}
	return notes
}

func commandOf(calls []history.Block, id string) string {
	i := slices.IndexFunc(calls, func(call history.Block) bool { return call.ID == id })
	if i < 0 {
		return ""
	}
	command, _ := calls[i].Args()["command"].(string)
	return command
}
