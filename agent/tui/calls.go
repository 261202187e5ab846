package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"charm.land/bubbles/v2/spinner"
	"github.com/charmbracelet/x/ansi"

	"smol/internal/text"
)

// How many lines a call shows until it is expanded.
const (
	shownDiff    = 24
	shownFailure = 6
	shownSteps   = 2
)

// memoryVerb is the label of a call that saves or recalls something, and is empty for any other.
func (c *call) memoryVerb() string {
	action, _ := c.Args["action"].(string)
	switch {
	case c.Failed:
	case c.Name == "session_search":
		return "Recalled"
	case c.ReadOnly:
	case c.Name == "memory" && action == "remove":
		return "Forgot"
	case cmp.Or(c.Args["action"], c.Args["entry"], c.Args["content"], c.Args["operations"]) != nil:
		return map[string]string{"memory": "Remembered", "skill_manage": "Skill", "smol_wiki": "Wiki"}[c.Name]
	}
	return ""
}

// headline draws a call in one line. The title is cut short if need be, but never the figures after it.
func (r *renderer) headline(mark string, c *call, took time.Duration, indent int) string {
	name, title := r.bold.Render(plain(c.Name)), plain(c.Title)
	if word := c.memoryVerb(); word != "" && c.ended {
		mark, name = r.memory.Render("◆"), r.memory.Bold(true).Render(word)
		if c.Name == "memory" {
			title = strings.TrimPrefix(title, fmt.Sprint(c.Args["action"], " "))
		}
	} else if c.ByUser {
		name = r.warning.Bold(true).Render("!")
	}
	var end string
	if c.Diff != "" {
		added, removed := diffSize(c.Diff)
		end = r.success.Render(fmt.Sprintf(" +%d", added)) + r.failure.Render(fmt.Sprintf(" -%d", removed))
	}
	if len(c.steps) > 0 {
		end += r.muted.Render(" · " + text.Count(len(c.steps), "call"))
	}
	end += r.muted.Render(" · " + duration(took))
	start := strings.Repeat(" ", indent) + mark + " " + name + " " + title
	return ansi.Truncate(start, r.width-1-ansi.StringWidth(end), "…") + end
}

func duration(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return "<1ms"
	case d < time.Second:
		return fmt.Sprintf("%dms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	return d.Round(time.Second).String()
}

func (r *renderer) spinner(now time.Time) string {
	frames := spinner.MiniDot.Frames
	return r.accent.Render(frames[now.UnixMilli()/tickTime.Milliseconds()%int64(len(frames))])
}

func (r *renderer) state(c *call, now time.Time, indent int) string {
	switch took := time.Duration(c.Millis) * time.Millisecond; {
	case !c.ended:
		return r.headline(r.spinner(now), c, now.Sub(c.began), indent)
	case c.Failed:
		return r.headline(r.failure.Render("✗"), c, took, indent)
	default:
		return r.headline(r.success.Render("✓"), c, took, indent)
	}
}

// running draws an open call with the last lines of its command, and for a subagent what it is doing.
func (r *renderer) running(c *call, now time.Time) []string {
	lines := []string{r.state(c, now, 0)}
	for _, step := range tail(c.steps, shownSteps) {
		lines = append(lines, r.state(step, now, 2))
		lines = append(lines, r.live(step)...)
	}
	return append(lines, r.live(c)...)
}

// live gives each line one row, so that the frame does not jump with their lengths.
func (r *renderer) live(c *call) (lines []string) {
	if c.ended || c.Output == "" {
		return nil
	}
	for line := range strings.SplitSeq(clean(c.Output), "\n") {
		lines = append(lines, r.clip(r.border.Render("  │ ")+r.muted.Render(line)))
	}
	return lines
}

// finished draws a call that has ended, with as much of its result as is worth a glance.
func (r *renderer) finished(c *call, expanded bool) []string {
	lines := []string{r.state(c, c.began, 0)}
	output := func() []string { return r.quoted(strings.TrimRight(c.Output, "\n")) }
	switch {
	case expanded:
		if command, _ := c.Args["command"].(string); command != "" && !strings.Contains(lines[0], command) {
			lines = append(lines, r.quoted("$ "+command)...)
		}
		for _, step := range c.steps {
			lines = append(lines, r.state(step, c.began, 2))
		}
		return slices.Concat(lines, output(), r.diff(c.Diff))
	case c.ByUser:
		return append(lines, output()...)
	case c.Failed:
		all := output()
		return slices.Concat(lines, r.more(len(all)-shownFailure), tail(all, shownFailure))
	case c.Diff != "":
		all := r.diff(c.Diff)
		return slices.Concat(lines, all[:min(len(all), shownDiff)], r.more(len(all)-shownDiff))
	}
	return lines
}

func (r *renderer) quoted(output string) (lines []string) {
	if output == "" {
		return nil
	}
	for _, line := range foldAll(strings.Split(clean(output), "\n"), r.width-5) {
		lines = append(lines, r.border.Render("  │ ")+r.muted.Render(line))
	}
	return lines
}

func (r *renderer) more(n int) []string {
	if n <= 0 {
		return nil
	}
	return []string{r.muted.Render("  … " + text.Count(n, "more line") + " · ctrl+o")}
}
