package agent

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"smol/agent/history"
	"smol/agent/model"
)

//go:embed compact.md
var summariser string

// tokens guesses high, at three bytes each, which also holds for CJK text.
func tokens(bytes int) int { return bytes / 3 }

func weight(e *history.Entry) (total int) {
	m, spoken := e.Spoken()
	for _, b := range m.Content {
		if total += 5 + tokens(len(b.Text)+len(b.Thinking)+len(b.Arguments)); b.Type == history.BlockImage {
			total += 1600
		}
	}
	if !spoken {
		return 0
	}
	return total
}

// count returns the tokens in a branch's window: the provider's last count and a
// guess for what came after. If counted is false, it leaves out the system prompt and the tools.
func count(branch history.Branch) (total int, counted bool) {
	summary, window := branch.Window()
	stale := false // a count from before the compaction
	for _, e := range slices.Backward(window) {
		stale = stale || e.Type == history.TypeCompaction
		if e.Is(history.Assistant) && !stale && e.Message.Usage.Total > e.Message.Usage.Output {
			return total + e.Message.Usage.Total, true
		}
		total += weight(e)
	}
	return total + tokens(len(summary)), false
}

func contextUsed(branch history.Branch) int {
	total, _ := count(branch)
	return total
}

// size is the size of the next request, in tokens.
func (t *thread) size(branch history.Branch) int {
	total, counted := count(branch)
	if !counted {
		total += tokens(len(t.system))
		for _, tool := range t.tools {
			total += tokens(len(fmt.Sprint(tool.Description, tool.Schema)))
		}
	}
	return total
}

// makeRoom compacts once too little of the window is left for a reply.
func (t *thread) makeRoom(ctx context.Context, m *model.Model) error {
	limit := m.Context() - min(m.Context()/5, 32_000)
	branch := t.log.Branch()
	if t.size(branch) <= limit {
		return nil
	}
	if fixed := t.size(nil); fixed > m.Context()*2/3 {
		return fmt.Errorf("the system prompt and the tools alone take about %d of the %d tokens of %s; shorten AGENTS.md, drop an extension or pick another /model",
			fixed, m.Context(), m.Ref())
	}
	if err := t.compact(ctx, m, ""); !errors.Is(err, errShort) {
		return err
	}
	return nil
}

var errShort = errors.New("the conversation is too short to compact")

// compact replaces all but the latest messages by a summary, and gives back the map's head and the open plan.
func (t *thread) compact(ctx context.Context, m *model.Model, instructions string) error {
	branch := t.log.Branch()
	summary, window := branch.Window()
	cut := cutPoint(window, min(m.Context()/8, 20_000))
	parts := transcript(window[:cut], m.Context())
	if last := window.Last(opensTurn); len(parts) == 0 && last != nil { // all of it is recent
		cut = slices.Index(window, last)
		parts = transcript(window[:cut], m.Context())
	}
	if len(parts) == 0 {
		return errShort
	}
	t.emit(Event{Type: Notice, Text: "Compacting the conversation…"})
	entry := history.Entry{Type: history.TypeCompaction, TokensBefore: t.size(branch)}
	for _, part := range parts { // more than one only after a switch to a smaller window, or for a huge prompt
		request := fmt.Sprintf("<earlier-summary>\n%s\n</earlier-summary>\n<transcript>\n%s</transcript>\n%s", summary, part, cmp.Or(instructions, "Write the summary."))
		reply, err := m.Ask(ctx, model.Request{
			System: summariser, Messages: []history.Message{{Role: history.User, Content: history.Text(request)}},
			Thinking: "off", MaxOutput: min(m.Context()/6, 8000), Session: t.log.ID,
		}, model.Listener{})
		if summary = strings.TrimSpace(reply.Content.Text()); err == nil && summary == "" {
			err = errors.New("the model gave no summary")
		}
		if err != nil {
			return fmt.Errorf("compacting failed, and the conversation is as it was: %w", err)
		}
		entry.Usage.Add(reply.Usage)
	}
	if entry.Summary = bound(summary, m.Context()/2); cut < len(window) {
		entry.FirstKept = window[cut].ID
	}
	entries := []history.Entry{entry}
	if briefing, _ := t.s.Resource(ctx, "smol://briefing"); briefing != "" {
		entries = append(entries, history.Note(bound(briefing, m.Context()/4)))
	}
	t.emit(Event{Type: Compacted, Text: entry.Summary})
	return t.log.Append(entries...)
}

func opensTurn(e *history.Entry) bool { return e.Is(history.User) || e.Is(history.Assistant) }

// cutPoint is where the latest messages begin that fit in budget tokens. It never parts a call from its result.
func cutPoint(window history.Branch, budget int) int {
	cut := len(window)
	for i, e := range slices.Backward(window) {
		// A prompt that the model has not seen yet is kept word for word, if at all possible.
		if e.Is(history.User) && cut == len(window) {
			budget = max(budget, min(weight(e), 3*budget))
		}
		if budget -= weight(e); budget < 0 {
			break
		}
		if opensTurn(e) {
			cut = i
		}
	}
	return cut
}

// transcript writes entries out for the summariser, in parts that each fill about half of a window of that many tokens.
func transcript(entries history.Branch, window int) (parts []string) {
	var part strings.Builder
	for _, e := range entries {
		m, spoken := e.Spoken()
		if !spoken || e.Type == history.TypeNote && !e.Display {
			continue
		}
		said := m.Content.Text()
		if m.Role == history.ToolResult {
			said = bound(said, 1500)
		}
		for _, call := range m.Content.Of(history.BlockCall) {
			said += "\n" + call.Name + " " + bound(string(call.Arguments), 600)
		}
		for piece := range slices.Chunk([]rune(m.Role+": "+said+"\n\n"), window/4) {
			if part.Len() > window {
				parts = append(parts, part.String())
				part.Reset()
			}
			part.WriteString(string(piece))
		}
	}
	if part.Len() > 0 {
		parts = append(parts, part.String())
	}
	return parts
}
