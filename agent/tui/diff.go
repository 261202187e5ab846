package tui

import (
	"fmt"
	"strconv"
	"strings"

	"smol/internal/text"
)

// hunks is a unified diff without its file names.
func hunks(diff string) string {
	if i := strings.Index("\n"+diff, "\n@@"); i >= 0 {
		return diff[i:]
	}
	return diff
}

func diffSize(diff string) (added, removed int) {
	diff = hunks(diff)
	return strings.Count(diff, "\n+"), strings.Count(diff, "\n-")
}

// diff draws a unified diff with line numbers.
func (l *look) diff(diff string) (lines []string) {
	var before, after int
	for line := range strings.Lines(hunks(diff)) {
		line = strings.TrimSuffix(line, "\n")
		style, number := l.muted, ""
		switch line[:min(1, len(line))] {
		case "@":
			if fields := strings.Fields(strings.NewReplacer("-", "", "+", "").Replace(line)); len(fields) > 2 {
				_, _ = fmt.Sscanf(fields[1], "%d", &before) // a header that does not parse only costs the numbers
				_, _ = fmt.Sscanf(fields[2], "%d", &after)
			}
			if line = "⋮"; len(lines) == 0 {
				continue
			}
		case "+":
			style, number = l.success.Inherit(l.added), strconv.Itoa(after)
			after++
		case "-":
			style, number = l.failure.Inherit(l.removed), strconv.Itoa(before)
			before++
		case " ":
			number = strconv.Itoa(after)
			before, after = before+1, after+1
		}
		sign, code := text.Split(clean(line), 1)
		for _, piece := range fold(code, l.width-10) {
			lines = append(lines, l.muted.Render(fmt.Sprintf("%6s ", number))+style.Render(sign+" "+piece))
			number = ""
		}
	}
	return lines
}
