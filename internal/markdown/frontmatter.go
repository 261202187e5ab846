package markdown

import (
	"errors"
	"strings"

	"smol/internal/text"
)

// ErrUnclosed reports front matter that begins and does not end.
var ErrUnclosed = errors.New("its front matter has no closing --- line")

// SplitFrontMatter returns the YAML between the two --- lines at the head of
// source, and all that follows them. Blank lines may come first. Without front
// matter, and with [ErrUnclosed], the body is the whole source.
func SplitFrontMatter(source string) (yaml, body string, err error) {
	start := -1
	for line := range text.Lines(source) {
		content := strings.TrimRight(line.Text, " \t")
		switch {
		case content == "---" && start < 0:
			start = line.End
		case content == "---":
			return text.LF(source[start:line.Start]), source[line.End:], nil
		case content != "" && start < 0:
			return "", source, nil
		}
	}
	if start >= 0 {
		return "", source, ErrUnclosed
	}
	return "", source, nil
}
