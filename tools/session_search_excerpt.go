package tools

import (
	"fmt"
	"strings"

	"smol/internal/config"
	"smol/internal/notice"
	"smol/internal/text"
	"smol/sessions"
)

// wordExcerpt shows the message in focus whole. The others share what room is left.
func wordExcerpt(env config.Env, e sessions.Excerpt, focus int) string {
	const foot = "To read on, pass a #number as around_message_id; with window 0 a cut (…) message comes whole."
	var reply strings.Builder
	fmt.Fprintf(&reply, "%s\n%s%s\nMessages #%d to #%d.\n", notice.Past, wordGaps(e.Gaps), sessionLine(env, e.Session), e.First, e.Last)
	room := maxReply - text.Len(reply.String()) - text.Len(foot)
	var labels []string
	var sizes []int
	for _, m := range e.Messages {
		label := fmt.Sprintf("#%d %s: ", m.ID, m.Label())
		labels = append(labels, label)
		room -= len(label) + 1
		if m.ID == focus {
			room -= text.Len(m.Text)
		} else {
			sizes = append(sizes, text.Len(m.Text))
		}
	}
	share := fairShare(sizes, room)
	for i, m := range e.Messages {
		content := text.Printable(m.Text)
		if m.ID != focus {
			content = text.Clip(content, share)
		}
		reply.WriteString(labels[i] + strings.TrimSuffix(content, "\n") + "\n")
	}
	return text.ForModel(reply.String()) + foot
}
