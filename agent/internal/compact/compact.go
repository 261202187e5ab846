// Package compact measures a conversation against a model's window, and replaces its older messages by a summary.
package compact

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"smol/agent/history"
	"smol/agent/internal/tool"
	"smol/agent/model"
)

//go:embed summariser.md
var summariser string

// These sizes are in tokens. Each shrinks with a small window.
const (
	maxReserve = 32_000 // kept free for the reply
	maxKept    = 20_000 // the latest messages, kept word for word
	maxSummary = 8000
)

// The summariser sees only this many bytes of a tool's result and of its arguments.
const (
	resultExcerpt    = 1500
	argumentsExcerpt = 600
)

// ErrShort says that there is nothing to summarise.
var ErrShort = errors.New("the conversation is too short to compact")

// Threshold is the size of a request, in tokens, above which too little of m's window is left for a reply.
func Threshold(m *model.Model) int { return m.Context() - min(m.Context()/5, maxReserve) }

// A Plan says which messages a compaction replaces.
type Plan struct {
	earlier   string   // the summary of the compaction before
	parts     []string // the messages to summarise; several only after a switch to a smaller window, or for a huge prompt
	firstKept string   // the id of the first entry that stays
}

// NewPlan divides a branch into the messages to summarise and those to keep.
func NewPlan(branch history.Branch, m *model.Model) (Plan, error) {
	earlier, window := branch.Window()
	cut := cutPoint(window, min(m.Context()/8, maxKept))
	parts := Transcript(window[:cut], m.Context())
	if last := window.Last(opensTurn); len(parts) == 0 && last != nil { // Every message is recent.
		cut = slices.Index(window, last)
		parts = Transcript(window[:cut], m.Context())
	}
	if len(parts) == 0 {
		return Plan{}, ErrShort
	}
	plan := Plan{earlier: earlier, parts: parts}
	if cut < len(window) {
		plan.firstKept = window[cut].ID
	}
	return plan, nil
}

// Summarise has m write the summary, and returns the entry that records the compaction.
func (p Plan) Summarise(ctx context.Context, m *model.Model, session, instructions string) (history.Entry, error) {
	entry := history.Entry{Type: history.TypeCompaction, FirstKept: p.firstKept, Summary: p.earlier}
	for _, part := range p.parts {
		question := fmt.Sprintf("<earlier-summary>\n%s\n</earlier-summary>\n<transcript>\n%s</transcript>\n%s",
			entry.Summary, part, cmp.Or(instructions, "Write the summary."))
		reply, err := askForSummary(ctx, m, session, question)
		if err != nil {
			return history.Entry{}, fmt.Errorf("compacting failed, and the conversation is as it was: %w", err)
		}
		entry.Summary = strings.TrimSpace(reply.Content.Text())
		entry.Usage.Add(reply.Usage)
	}
	entry.Summary = tool.TruncateMiddle(entry.Summary, m.Context()/2)
	return entry, nil
}

// askForSummary returns a summary that is whole. A model that cannot stop
// thinking may use up the limit on that, so it gets a second try with more room.
func askForSummary(ctx context.Context, m *model.Model, session, question string) (history.Message, error) {
	var used history.Usage
	for _, limit := range []int{min(m.Context()/6, maxSummary), min(m.Context()/3, 4*maxSummary)} {
		reply, err := m.Ask(ctx, model.Request{
			System: summariser, Messages: []history.Message{{Role: history.User, Content: history.Text(question)}},
			Thinking: "off", MaxOutput: limit, Session: session,
		}, model.Listener{})
		if err != nil {
			return history.Message{}, err
		}
		used.Add(reply.Usage)
		if reply.StopReason == history.Stop {
			reply.Usage = used
			return reply, nil
		}
		question += "\nKeep it short: the last summary was cut off."
	}
	return history.Message{}, errors.New("the model did not finish the summary")
}

func opensTurn(e *history.Entry) bool { return e.Is(history.User) || e.Is(history.Assistant) }

// cutPoint is where the latest messages begin that fit in budget tokens. It never parts a call from its result.
func cutPoint(window history.Branch, budget int) int {
	cut := len(window)
	for i, e := range slices.Backward(window) {
		tokens := estimateEntry(e)
		// A prompt that the model has not seen yet is kept word for word, if at all possible.
		if e.Is(history.User) && cut == len(window) {
			budget = max(budget, min(tokens, 3*budget))
		}
		budget -= tokens
		if budget < 0 {
			break
		}
		if opensTurn(e) {
			cut = i
		}
	}
	return cut
}

// Transcript writes entries out as text, in parts that each fill about half of a window of that many tokens.
func Transcript(entries history.Branch, window int) (parts []string) {
	var part strings.Builder
	for _, e := range entries {
		message, sent := e.ForModel()
		if !sent || e.Type == history.TypeNote && !e.Display {
			continue
		}
		for piece := range slices.Chunk([]rune(excerpt(message)), window/4) {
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

func excerpt(message history.Message) string {
	text := message.Content.Text()
	if message.Role == history.ToolResult {
		text = tool.TruncateMiddle(text, resultExcerpt)
	}
	for _, call := range message.Content.Of(history.BlockCall) {
		text += "\n" + call.Name + " " + tool.TruncateMiddle(string(call.Arguments), argumentsExcerpt)
	}
	return message.Role + ": " + text + "\n\n"
}
