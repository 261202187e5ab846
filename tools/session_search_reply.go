package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"smol/internal/config"
	"smol/internal/notice"
	"smol/internal/text"
	"smol/sessions"
)

// listBudget is the most characters of text in a list of messages.
const listBudget = 5000

func sessionLine(env config.Env, s sessions.Session) string {
	const longestProject = 40
	project := text.OneLine(text.Printable(env.Tilde(s.Project)))
	if excess := text.Len(project) - longestProject; excess > 0 {
		_, tail := text.Split(project, excess+1)
		project = "…" + tail
	}
	facts := []string{s.ID, s.Host, cmp.Or(project, "no project"), s.Time.Format(time.DateOnly), text.Clip(s.Title, 60)}
	return strings.Join(facts, " · ")
}

func wordGaps(gaps sessions.Gaps) (notes string) {
	if gaps.Waiting > 0 {
		notes = fmt.Sprintf("Still indexing: %d of %d transcripts so far, the oldest first. Ask again soon for the rest.\n",
			gaps.Total-gaps.Waiting, gaps.Total)
	}
	if gaps.Problems != nil {
		notes += wordProblem(gaps.Problems[0])
	}
	return notes
}

// wordProblem names a host but not its file, whose path may tell of an excluded project.
func wordProblem(p sessions.Problem) string {
	if p.Host == "" {
		return "Some sessions could not be indexed; `smol sessions status` says why.\n"
	}
	cause := text.Clip(text.OneLine(text.Printable(p.Cause)), 120)
	return fmt.Sprintf("A file of %s could not be indexed: %s. `smol sessions status` has the details.\n", p.Host, cause)
}

// wordPage says which of some things a page holds, and how to get the next: "Sessions 1 to 5 of 12; offset=5 goes on."
func wordPage(things string, offset, shown int, total string, more bool) string {
	words := fmt.Sprintf("%s %d to %d of %s", things, offset+1, offset+shown, total)
	if more {
		words += fmt.Sprintf("; offset=%d goes on", offset+shown)
	}
	return words + "."
}

func wordPastTheEnd(offset, total int) string {
	return fmt.Sprintf("Nothing at offset %d: the total is %d.", offset, total)
}

func wordResult(env config.Env, q sessions.Query, result sessions.Result) string {
	if len(result.Hits) == 0 {
		return strings.TrimSpace(wordNoHits(q, result) + "\n" + wordGaps(result.Gaps))
	}
	var reply strings.Builder
	if result.Absent {
		reply.WriteString(result.Denial() + " These only come nearest.\n")
	}
	reply.WriteString(notice.Past + "\n" + wordGaps(result.Gaps))
	for _, change := range result.Changes() {
		reply.WriteString(change + "\n")
	}
	wordHits(&reply, env, q, result)

	things, total := "Sessions", fmt.Sprint(result.Total)
	if result.ByMessage {
		things = "Messages"
	}
	if result.UpperBound {
		total = "at most " + total
	}
	reply.WriteString(wordPage(things, q.Offset, len(result.Hits), total, q.Offset+len(result.Hits) < result.Total))
	reply.WriteString(" Pass session_id for a digest, with a #number as around_message_id to read there.")
	return text.ForModel(reply.String())
}

func wordNoHits(q sessions.Query, result sessions.Result) string {
	isNarrowed := q.Text != "" || q.Host != "" || q.OnlyProject || !q.Since.IsZero() || !q.Until.IsZero()
	switch {
	case result.UpperBound:
		return "No session matches in the likeliest messages, and the rest were not read. Add a rarer word, or drop the quotes."
	case result.Total > 0 && q.Offset > 0:
		return wordPastTheEnd(q.Offset, result.Total)
	case result.Listed && !result.ByMessage && isNarrowed:
		return "No session is of that time, host or project. Leave those out for the latest sessions."
	case result.Listed && !result.ByMessage:
		return "No past sessions."
	case result.Listed:
		return "No session has such messages."
	case q.Session != "":
		return "No session matches: only the one in session_id was searched. Try other words, or all sessions."
	}
	return "No session matches. Try other words, a prefix* or fewer filters."
}

func wordHits(reply *strings.Builder, env config.Env, q sessions.Query, result sessions.Result) {
	room := maxReply
	if result.Listed {
		room = fairShare(passageLengths(result.Hits), listBudget)
	}
	number := 0
	if !result.ByMessage {
		number = q.Offset
	}
	for i, hit := range result.Hits {
		if i == 0 || !result.ByMessage || hit.ID != result.Hits[i-1].ID {
			number++
			fmt.Fprintf(reply, "%d. %s%s\n", number, sessionLine(env, hit.Session), wordMissing(hit))
		}
		if note := hit.Note(); note != "" {
			reply.WriteString("   " + note + "\n")
		}
		if result.Listed && !result.ByMessage {
			wordLatest(reply, hit)
		}
		for _, p := range hit.Passages {
			fmt.Fprintf(reply, "   %s: %s\n", p.Heading(), cmp.Or(text.Clip(p.Text, room), "the same"))
		}
	}
}

func passageLengths(hits []sessions.Hit) (lengths []int) {
	for _, hit := range hits {
		for _, p := range hit.Passages {
			lengths = append(lengths, text.Len(p.Text))
		}
	}
	return lengths
}

func wordMissing(hit sessions.Hit) string {
	if hit.Missing == nil || hit.Passages == nil {
		return ""
	}
	return " (lacks " + text.Clip(strings.Join(hit.Missing, ", "), 40) + ")"
}

// wordLatest says where a listed session stands: its branch and its last prompt.
func wordLatest(reply *strings.Builder, hit sessions.Hit) {
	var facts []string
	if hit.Branch != "" {
		facts = append(facts, "branch "+text.Clip(text.OneLine(hit.Branch), 60))
	}
	if hit.LastPrompt != "" {
		facts = append(facts, "last prompt: "+text.Clip(hit.LastPrompt, 100))
	}
	if facts != nil {
		reply.WriteString("   " + strings.Join(facts, " · ") + "\n")
	}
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
