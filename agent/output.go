package agent

import "strings"

const (
	maxOutput = 30_000  // bytes of a tool's result
	maxDiff   = 200_000 // bytes of a diff, which only people see
)

// outputLimit is the size of the largest result: in a small window, about a sixth of it.
func (t *thread) outputLimit() int {
	if m, _ := t.model(); m != nil && m.Context() > 0 {
		return min(maxOutput, m.Context()*2/3)
	}
	return maxOutput
}

// bound cuts the middle out of s to fit limit bytes: a command says what it does first, and how it went last.
func bound(s string, limit int) string {
	if len(s) > limit {
		limit -= 100
		head, tail := s[:limit/3], s[len(s)-limit*2/3:]
		if i := strings.LastIndexByte(head, '\n'); i > len(head)/2 {
			head = head[:i]
		}
		if i := strings.IndexByte(tail, '\n'); i < len(tail)/2 {
			tail = tail[i+1:]
		}
		s = head + "\n[… cut to fit; narrow the request, or send the output to a file and search that …]\n" + tail
	}
	return strings.ToValidUTF8(s, "\uFFFD")
}
