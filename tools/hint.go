package tools

import (
	"context"
	"fmt"
	"net/url"
	"time"

	"smol/internal/notice"
	"smol/internal/text"
	"smol/sessions"
)

// maxHint is the most characters in a hint.
const maxHint = 300

// Hint returns one line on what cured the same error in an earlier session of the project, or mostly "".
// content is the output of a command or, if command is empty, a prompt.
func (t *Tools) Hint(ctx context.Context, session, command, content string, mayHaveWorked bool) (string, error) {
	p, _ := t.Project()
	if p.Root == "" {
		return "", nil
	}
	failure := sessions.Failure{Root: p.Root, Session: session, Command: command, Text: content, MayHaveWorked: mayHaveWorked}
	hint, err := t.archive.Hint(ctx, failure)
	if hint.Cure == "" {
		return "", err
	}
	before := fmt.Sprintf("%s on %s this error was cured by ", notice.Hint, hint.Time.Format(time.DateOnly))
	after := fmt.Sprintf(". More: session_search session_id=%s around_message_id=%d", hint.Session, hint.MessageID)
	cure := text.Clip(hint.Cure, max(1, maxHint-text.Len(before+after)))
	return text.Clip(text.OneLine(text.ForModel(before+cure+after)), maxHint), err
}

func (t *Tools) hintResource() Resource {
	return Resource{
		URI: "smol://hint{?session,command,text}", Markdown: true,
		Description: "What cured the error in a failed command's output or in a prompt, once in a session; mostly empty",
		Read: func(ctx context.Context, vars url.Values) (any, error) {
			return t.Hint(ctx, vars.Get("session"), vars.Get("command"), vars.Get("text"), false)
		},
	}
}
