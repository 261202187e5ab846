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
func (r *renderer) diff(diff string) (lines []string) {
	var before, after int
	for line := range strings.Lines(hunks(diff)) {
		line = strings.TrimSuffix(line, "\n")
		style, number := r.muted, ""
		switch line[:min(1, len(line))] {
		case "@":
			if fields := strings.Fields(strings.NewReplacer("-", "", "+", "").Replace(line)); len(fields) > 2 {
				_, _ = fmt.Sscanf(fields[1], "%d", &before) // if the header does not parse, only the numbers are off
				_, _ = fmt.Sscanf(fields[2], "%d", &after)
			}
			if len(lines) == 0 {
				continue
			}
			line = "⋮"
		case "+":
			style, number = r.success.Inherit(r.added), strconv.Itoa(after)
			after++
		case "-":
			style, number = r.failure.Inherit(r.removed), strconv.Itoa(before)
			before++
		case " ":
			number = strconv.Itoa(after)
			before, after = before+1, after+1
		}
		sign, code := text.Split(clean(line), 1)
		for _, piece := range fold(code, r.width-10) {
			lines = append(lines, r.muted.Render(fmt.Sprintf("%6s ", number))+style.Render(sign+" "+piece))
			number = ""
		}
	}
	return lines
}
