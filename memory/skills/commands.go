package skills

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"smol/internal/markdown"
	"smol/internal/text"
)

var (
	// Hosts fill these in before they look for commands, often with nothing.
	placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$(ARGUMENTS(\[\d+\])?|\d+)`) })
	// shellCommand is what opencode or Claude Code runs on loading a skill. opencode takes the first form anywhere, even in code.
	shellCommand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("!`[^`]+`|```!") })
	codeSpan     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`[^`]+`") })
)

// findCommand returns the first text in s that a host would run, or "".
func findCommand(s string) string {
	if !strings.Contains(s, "!") {
		return ""
	}
	return shellCommand().FindString(placeholder().ReplaceAllString(s, ""))
}

// withoutCommands returns a SKILL.md in which no host finds a command to run, or an error.
//
// A code span that ends in !, such as that of a Rust macro, would begin a command that
// runs to the next span. It gets a space at each end, which Markdown does not show.
func withoutCommands(s string) (string, error) {
	if findCommand(s) == "" {
		return s, nil
	}
	pad := func(span string) string {
		if !strings.HasSuffix(span, "!`") {
			return span
		}
		return "` " + strings.Trim(span, "`") + " `"
	}
	var padded strings.Builder
	var fences markdown.FenceScanner
	for line := range strings.Lines(s) {
		if fences.Scan(line) == markdown.Outside {
			line = codeSpan().ReplaceAllStringFunc(line, pad)
		}
		padded.WriteString(line)
	}
	if command := findCommand(padded.String()); command != "" {
		return "", fmt.Errorf("some hosts would run a shell command on loading it, at %q. "+
			"Put a space between the ! and the backtick, or say in words what to run", text.Clip(command, 40))
	}
	return padded.String(), nil
}
