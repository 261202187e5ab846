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
func (l *look) latest(blocks []block, enough int, expanded bool) (drawn [][]string) {
	for i := len(blocks) - 1; i >= 0 && enough > 0; i-- {
		drawn = append(drawn, l.spaced(blocks, i, expanded))
		enough -= len(drawn[len(drawn)-1])
	}
	slices.Reverse(drawn)
	return drawn
}

// spaced draws a block below an empty line, unless it goes on with a run of calls or notes.
func (l *look) spaced(blocks []block, i int, expanded bool) []string {
	b := blocks[i]
	lines := l.block(b, expanded)
	run := i > 0 && b.kind == blocks[i-1].kind && (b.kind == agent.Notice || b.kind == agent.ToolEnd && !expanded)
	if run || len(lines) == 0 {
		return lines
	}
	return append([]string{""}, lines...)
}

func (l *look) block(b block, expanded bool) []string {
	switch b.kind {
	case agent.Reset:
		return []string{
			l.clip(l.accent.Bold(true).Render("smol") + l.muted.Render(" "+config.Version+" · ") + plain(b.text)),
			l.clip(l.muted.Render("/ commands · @ files · ! shell · ctrl+o expand · /hotkeys")),
		}
	case agent.User:
		return l.said(b.text)
	case agent.Text, agent.Output:
		return l.markdown(b.text)
	case agent.Reasoning:
		if expanded {
			return l.note(l.muted.Italic(true), "∴ ", b.text)
		}
		return []string{l.clip(l.muted.Italic(true).Render("∴ " + plain(text.Clip(b.text, 2*l.width))))}
	case agent.ToolEnd:
		return l.finished(b.call, expanded)
	case agent.Asking:
		return append(l.subject(b.asked), l.note(l.muted, "", b.asked.Reason)...)
	case agent.Compacted:
		lines := l.note(l.accent, "≡ ", "The conversation so far was summarised.")
		if expanded {
			lines = append(lines, l.markdown(b.text)...)
		}
		return lines
	case agent.Notice:
		return l.note(l.muted, "· ", b.text)
	case agent.Warning:
		return l.note(l.warning, "! ", b.text)
	case agent.Done:
		if b.text == agent.ErrInterrupted.Error() {
			return l.note(l.warning, "■ ", "Interrupted.")
		}
		return l.note(l.failure, "✗ ", b.text)
	}
	return nil
}

// said draws a prompt, on a band that makes it easy to find when scrolling.
func (l *look) said(prompt string) (lines []string) {
	mark := "❯ "
	wrapped := wrap(clean(prompt), l.width-3)
	width := lipgloss.Width(strings.Join(wrapped, "\n")) + 1
	for _, line := range wrapped {
		line += strings.Repeat(" ", width-lipgloss.Width(line))
		lines = append(lines, l.accent.Inherit(l.prompt).Bold(true).Render(mark)+l.prompt.Bold(true).Render(line))
		mark = "  "
	}
	return lines
}

// unfinished draws the end of a block that is still arriving.
func (l *look) unfinished(b block) []string {
	if b.kind == agent.Reasoning {
		return tail(l.note(l.muted.Italic(true), "∴ ", plain(lastBytes(b.text, 2000))), 3)
	}
	source := strings.TrimLeft(b.text, "\r\n")
	var fence string
	if head, code, _ := strings.Cut(source, "\n"); fenceOf(head) != "" {
		fence, source = head+"\n", code
	}
	end := tail(strings.Split(lastBytes(source, maxLive), "\n"), l.height)
	return foldAll(l.markdown(fence+strings.Join(end, "\n")), l.width)
}

// maxLive is the most bytes of an unfinished block that are drawn: about a screenful, and quick to draw again.
const maxLive = 4000
