package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"smol/internal/notice"
	"smol/internal/text"
	"smol/sessions"
)

// hitBudget is the most characters that a hit takes on average, with its share of the rest of the reply.
const hitBudget = 600

func (r recall) sessionLine(s sessions.Session) string {
	project := text.OneLine(text.Printable(r.env.Tilde(s.Project)))
	if excess := text.Len(project) - 40; excess > 0 {
		_, tail := text.Split(project, excess+1)
		project = "…" + tail
	}
	return fmt.Sprintf("%s · %s · %s · %s · %s", s.ID, s.Host, cmp.Or(project, "no project"), s.Time.Format(time.DateOnly), text.Clip(s.Title, 60))
}

func wordGaps(gaps sessions.Gaps) (notes string) {
	if gaps.Waiting > 0 {
		notes = fmt.Sprintf("Still indexing: %d of %d transcripts so far, the oldest first. Ask again soon for the rest.\n", gaps.Total-gaps.Waiting, gaps.Total)
	}
	if gaps.Problems != nil {
		notes += "Some sessions could not be indexed; `smol sessions status` says why.\n"
	}
	return notes
}

func (r recall) wordHits(a sessionArgs, result sessions.Result) string {
	head := wordGaps(result.Gaps)
	switch {
	case len(result.Hits) == 0 && a.Query == "":
		return head + "No past sessions."
	case len(result.Hits) == 0:
		return head + "No past session matches. Try other words, a prefix* or fewer filters."
	case result.Loose:
		head += "Nothing matches exactly as typed; these have some of the words.\n"
	case result.Hits[0].Missing != nil:
		head += "Only some of the words matched.\n"
	}
	// The best hit keeps its whole snippet, and the others give way if long ids and titles need the room.
	for room := 280; ; room -= 20 {
		var reply strings.Builder
		reply.WriteString(notice.Past + "\n" + head)
		for i, hit := range result.Hits {
			fmt.Fprintf(&reply, "%d. %s\n", i+1, r.sessionLine(hit.Session))
			if a.Query != "" {
				wordHit(&reply, hit, room+280*max(0, 1-i))
			}
		}
		reply.WriteString("To read on, pass session_id, and a #number as around_message_id.")
		if text.Len(reply.String()) <= hitBudget*max(len(result.Hits), defaultSessions) || room <= 60 {
			return text.ForModel(reply.String())
		}
	}
}

func wordHit(reply *strings.Builder, hit sessions.Hit, room int) {
	label := hit.Kind.String()
	if hit.Subagent {
		label = "subagent's " + label
	}
	if hit.Missing != nil {
		label += " (lacks " + text.Clip(strings.Join(hit.Missing, ", "), 40) + ")"
	}
	snippet := hit.Snippet
	if len(hit.Matches) > 0 && text.Len(snippet) > room { // Drop the lead-in rather than the match.
		_, tail := text.Split(snippet, min(text.Len(snippet)-room, text.Len(snippet[:hit.Matches[0][0]])))
		snippet = "…" + text.Clip(tail, room)
	}
	fmt.Fprintf(reply, "   #%d %s: %s\n", hit.MessageID, label, snippet)
	for _, m := range hit.Followed {
		fmt.Fprintf(reply, "   then #%d %s: %s\n", m.ID, m.Kind, text.Clip(text.OneLine(text.Printable(m.Text)), 300))
	}
}

// wordExcerpt shows the message in focus whole. The others share what room is left.
func (r recall) wordExcerpt(e sessions.Excerpt, focus int) string {
	var reply strings.Builder
	fmt.Fprintf(&reply, "%s\n%s%s\nMessages #%d to #%d.\n", notice.Past, wordGaps(e.Gaps), r.sessionLine(e.Session), e.First, e.Last)
	foot := "To read on, pass a #number as around_message_id; with window 0 a cut (…) message comes whole."
	if focus == 0 {
		const listed = 8
		for _, sub := range e.Subagents[:min(len(e.Subagents), listed)] {
			fmt.Fprintf(&reply, "%s from #%d: %s\n", sub.Label(), sub.First, text.Clip(sub.Task, 80))
		}
		if len(e.Subagents) > listed {
			fmt.Fprintf(&reply, "More subagents follow, up to #%d.\n", e.Subagents[len(e.Subagents)-1].First)
		}
		foot = "This is the opening and the end, without tool calls. " + foot
	}
	labels, sizes := make([]string, len(e.Messages)), []int{}
	room := maxReply - text.Len(reply.String()) - text.Len(foot)
	for i, m := range e.Messages {
		labels[i] = fmt.Sprintf("#%d %s: ", m.ID, m.Label())
		if room -= len(labels[i]) + 1; m.ID == focus {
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

// fairShare returns the greatest length to which texts of these sizes can be cut and still fit the room.
func fairShare(sizes []int, room int) int {
	slices.Sort(sizes)
	for i, size := range sizes {
		if share := room / (len(sizes) - i); size > share {
			return max(share, 1)
		}
		room -= size
	}
	return maxReply
}
