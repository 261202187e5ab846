package tui

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"smol/agent"
	"smol/internal/config"
	"smol/internal/text"
)

// latest draws the last blocks, as many as it takes to have enough lines.
func (r *renderer) latest(blocks []block, enough int, expanded bool) (drawn [][]string) {
	for i := len(blocks) - 1; i >= 0 && enough > 0; i-- {
		drawn = append(drawn, r.spaced(blocks, i, expanded))
		enough -= len(drawn[len(drawn)-1])
	}
	slices.Reverse(drawn)
	return drawn
}

// spaced draws a block below an empty line, unless it goes on with a run of calls or notes.
func (r *renderer) spaced(blocks []block, i int, expanded bool) []string {
	b := blocks[i]
	lines := r.block(b, expanded)
	run := i > 0 && b.kind == blocks[i-1].kind && (b.kind == agent.Notice || b.kind == agent.ToolEnd && !expanded)
	if run || len(lines) == 0 {
		return lines
	}
	return append([]string{""}, lines...)
}

func (r *renderer) block(b block, expanded bool) []string {
	switch b.kind {
	case agent.Reset:
		return []string{
			r.clip(r.accent.Bold(true).Render("smol") + r.muted.Render(" "+config.Version+" · ") + plain(b.text)),
			r.clip(r.muted.Render("/ commands · @ files · ! shell · ctrl+o expand · /hotkeys")),
		}
	case agent.User:
		return r.userPrompt(b.text)
	case agent.Text, agent.Output:
		return r.markdown(b.text)
	case agent.Reasoning:
		if expanded {
			return r.note(r.muted.Italic(true), "∴ ", b.text)
		}
		return []string{r.clip(r.muted.Italic(true).Render("∴ " + plain(text.Clip(b.text, 2*r.width))))}
	case agent.ToolEnd:
		return r.finished(b.call, expanded)
	case agent.Asking:
		return append(r.subject(b.asked), r.note(r.muted, "", b.asked.Reason)...)
	case agent.Compacted:
		lines := r.note(r.accent, "≡ ", "The conversation so far was summarised.")
		if expanded {
			lines = append(lines, r.markdown(b.text)...)
		}
		return lines
	case agent.Notice:
		return r.note(r.muted, "· ", b.text)
	case agent.Warning:
		return r.note(r.warning, "! ", b.text)
	case agent.Done:
		if b.text == agent.ErrInterrupted.Error() {
			return r.note(r.warning, "■ ", "Interrupted.")
		}
		return r.note(r.failure, "✗ ", b.text)
	}
	return nil
}

// userPrompt draws a prompt, on a band that makes it easy to find when scrolling.
func (r *renderer) userPrompt(prompt string) (lines []string) {
	mark := "❯ "
	wrapped := wrap(clean(prompt), r.width-3)
	width := lipgloss.Width(strings.Join(wrapped, "\n")) + 1
	for _, line := range wrapped {
		line += strings.Repeat(" ", width-lipgloss.Width(line))
		lines = append(lines, r.accent.Inherit(r.prompt).Bold(true).Render(mark)+r.prompt.Bold(true).Render(line))
		mark = "  "
	}
	return lines
}

// unfinished draws the end of a block that is still arriving.
func (r *renderer) unfinished(b block) []string {
	if b.kind == agent.Reasoning {
		return tail(r.note(r.muted.Italic(true), "∴ ", plain(lastBytes(b.text, 2000))), 3)
	}
	source := strings.TrimLeft(b.text, "\r\n")
	var fence string
	if head, code, _ := strings.Cut(source, "\n"); opensCode(head) {
		fence, source = head+"\n", code
	}
	end := tail(strings.Split(lastBytes(source, maxLive), "\n"), r.height)
	return foldAll(r.markdown(fence+strings.Join(end, "\n")), r.width)
}

// maxLive is the most bytes of an unfinished block that are drawn: about a screenful, and quick to draw again.
const maxLive = 4000
