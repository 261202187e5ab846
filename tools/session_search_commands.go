package tools

import (
	"fmt"
	"strings"

	"smol/internal/notice"
	"smol/internal/text"
	"smol/sessions"
)

func wordCommands(q sessions.Query, list sessions.CommandList) string {
	const longestCommand = 300
	where := ""
	if list.OnlyProject {
		where = " in this project"
	}
	switch {
	case list.Total == 0 && list.OnlyProject:
		return strings.TrimSpace("No session ran such a command in this project. Try other words, or scope=all.\n" + wordGaps(list.Gaps))
	case list.Total == 0:
		return strings.TrimSpace("No session ran such a command. Try other words or fewer filters.\n" + wordGaps(list.Gaps))
	case len(list.Commands) == 0:
		return wordPastTheEnd(q.Offset, list.Total)
	}
	var reply strings.Builder
	reply.WriteString(notice.Past + "\n" + wordGaps(list.Gaps))
	for i, c := range list.Commands {
		fmt.Fprintf(&reply, "%d. %s\n   %s (%s #%d)\n", q.Offset+i+1, text.Clip(c.Line, longestCommand), c.Record(), c.Session, c.MessageID)
	}
	shown := len(list.Commands)
	reply.WriteString(wordPage("Commands", q.Offset, shown, fmt.Sprint(list.Total)+where, q.Offset+shown < list.Total))
	return text.ForModel(reply.String())
}
