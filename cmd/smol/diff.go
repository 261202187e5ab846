package main

import "strings"

// paintDiff colours the lines of a unified diff, which have no line ends, and ends each.
func paintDiff(paint func(style, string) string, lines []string) string {
	var out strings.Builder
	for _, line := range lines {
		colour := dim
		switch {
		case strings.HasPrefix(line, "+"):
			colour = green
		case strings.HasPrefix(line, "-"):
			colour = red
		}
		out.WriteString(paint(colour, line) + "\n")
	}
	return out.String()
}
