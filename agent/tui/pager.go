package tui

import (
	"slices"
)

// A pager shows the conversation with everything expanded, on the alternate
// screen. It draws from the end, and only as far back as it is scrolled.
type pager struct {
	unread []block
	lines  []string
	up     int // lines below the screen
}

func newPager(blocks []block) *pager { return &pager{unread: slices.Clone(blocks)} }

// press takes a key, and reports whether the pager stays open.
func (p *pager) press(key string, r *renderer) bool {
	switch page := r.height - 2; key {
	case "up", "k":
		p.up++
	case "down", "j":
		p.up--
	case "pgup", "b":
		p.up += page
	case "pgdown", "space":
		p.up -= page
	case "home", "g":
		p.up = 1 << 30
	case "end", "G":
		p.up = 0
	case "esc", "q", "ctrl+o", "ctrl+c":
		return false
	}
	return true
}

func (p *pager) draw(r *renderer) []string {
	rows := r.height - 1
	for len(p.lines) < p.up+rows && len(p.unread) > 0 {
		drawn := r.latest(p.unread, p.up+rows-len(p.lines), true)
		p.unread = p.unread[:len(p.unread)-len(drawn)]
		p.lines = append(foldAll(slices.Concat(drawn...), r.width), p.lines...)
	}
	p.up = max(0, min(p.up, len(p.lines)-rows))
	screen := make([]string, rows, rows+1)
	copy(screen, tail(p.lines[:len(p.lines)-p.up], rows))
	footer := r.accent.Reverse(true).Render(" Expanded ") + r.muted.Render(" ↑↓ pgup pgdn home end · esc closes")
	return append(screen, r.clip(footer))
}
