package tui

import (
	"cmp"
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"smol/agent"
	"smol/internal/text"
)

// status draws the status line, or two lines where one is too narrow.
func (r *renderer) status(s agent.State) []string {
	modeStyles := map[agent.Mode]lipgloss.Style{
		agent.ReadOnly: r.accent, agent.Edit: r.success, agent.Bypass: r.failure.Bold(true),
	}
	left := []string{
		text.Clip(cmp.Or(plain(s.Model), "no model"), max(8, r.width-29)),
		r.muted.Render("thinking " + plain(s.Thinking)),
		modeStyles[s.Mode].Render(string(s.Mode)),
	}
	if s.Role != "" {
		left = append(left, r.accent.Render(plain(s.Role)))
	}
	var right []string
	if len(s.Jobs) > 0 {
		right = append(right, r.warning.Render(text.Count(len(s.Jobs), "job")+" (/jobs)"))
	}
	if s.Plan != nil && s.Plan.Total > 0 {
		right = append(right, r.accent.Render(fmt.Sprintf("plan %d/%d", s.Plan.Done, s.Plan.Total)))
	}
	right = append(right, r.contextUsed(s), r.muted.Render(cost(s)))

	dot := r.muted.Render(" · ")
	first, second := strings.Join(left, dot), strings.Join(right, dot)
	if gap := r.width - ansi.StringWidth(first+second); gap >= 2 {
		return []string{first + strings.Repeat(" ", gap) + second}
	}
	return []string{r.clip(first), r.clip(second)}
}

func (r *renderer) contextUsed(s agent.State) string {
	if s.ContextSize == 0 {
		return r.muted.Render(tokens(s.ContextUsed) + " tokens")
	}
	percent := 100 * s.ContextUsed / s.ContextSize
	style := r.muted
	if percent >= 70 {
		style = r.warning
	}
	return style.Render(fmt.Sprintf("%d%% of %s", percent, tokens(s.ContextSize)))
}

func cost(s agent.State) string {
	switch {
	case !s.CostUnknown:
		return fmt.Sprintf("$%.2f", s.Cost)
	case s.Cost > 0:
		return fmt.Sprintf("over $%.2f", s.Cost)
	}
	return "$?"
}

func tokens(n int) string {
	switch {
	case n >= 999_500:
		return fmt.Sprintf("%.2gM", float64(n)/1e6)
	case n >= 1000:
		return fmt.Sprintf("%dk", (n+500)/1000)
	}
	return fmt.Sprint(n)
}
