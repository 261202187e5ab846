// Package markdown knows the little of Markdown's syntax that several packages
// need: code fences and front matter. It renders nothing.
package markdown

import "strings"

// A Role is the part that a line plays in a fenced code block.
type Role int

// The roles of lines.
const (
	Outside Role = iota
	Opening
	Inside
	Closing
)

// A FenceScanner follows fenced code blocks through a text, line by line. A
// fence may have any indent, as it has in a list. The zero value is outside any block.
type FenceScanner struct {
	// Info is what follows the fence that opened the latest block, usually its language.
	Info string

	fence string // the backticks or tildes of the open block
}

// Scan takes the next line, with or without its line end.
func (s *FenceScanner) Scan(line string) Role {
	fence, info := cutFence(line)
	switch {
	case s.fence == "" && fence == "":
		return Outside
	case s.fence == "":
		s.fence, s.Info = fence, info
		return Opening
	case strings.HasPrefix(fence, s.fence) && info == "":
		s.fence = ""
		return Closing
	}
	return Inside
}

// Open reports whether a block has been opened and not closed.
func (s *FenceScanner) Open() bool { return s.fence != "" }

// cutFence splits a line into its fence and the rest. Both are empty if the line is no fence.
func cutFence(line string) (fence, info string) {
	line = strings.TrimSpace(line)
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return "", ""
	}
	info = strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(info, "`") {
		return "", "" // a code span
	}
	return line[:len(line)-len(info)], strings.TrimSpace(info)
}

// CodeBlock fences code so that nothing in it can close the block. No line end follows.
func CodeBlock(language, code string) string {
	fence := strings.Repeat("`", max(3, longestBackticks(code)+1))
	return fence + language + "\n" + code + "\n" + fence
}

// CodeSpan quotes one line as inline code that nothing in it can close.
func CodeSpan(code string) string {
	longest := longestBackticks(code)
	if longest > 0 {
		code = " " + code + " "
	}
	fence := strings.Repeat("`", longest+1)
	return fence + code + fence
}

func longestBackticks(s string) int {
	longest, run := 0, 0
	for i := range len(s) {
		run++
		if s[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}
