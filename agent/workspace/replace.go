package workspace

import (
	"errors"
	"fmt"
	"strings"

	"smol/internal/textfile"
)

// replace puts with in the place of old, which has LF line ends whatever those of content are.
func replace(content, old, with string, all bool) (string, error) {
	flat := withLF(content)
	switch count := strings.Count(flat, old); {
	case old == "":
		return "", errors.New("old_string is empty; give the text to replace")
	case count == 0:
		return "", errors.New("old_string is not in the file; nothing was changed. " +
			"Read the file and copy the text exactly, without the line numbers")
	case count > 1 && !all:
		return "", fmt.Errorf("old_string occurs %d times; nothing was changed. Add lines around it, or set replace_all", count)
	}
	var out strings.Builder
	usual := withLineEndsOf(content, with)
	between := strings.Split(flat, old)
	rest := content
	for _, part := range between[:len(between)-1] {
		var kept, replaced string
		kept, rest = cutFlat(rest, len(part))
		replaced, rest = cutFlat(rest, len(old))
		out.WriteString(kept)
		if strings.Contains(replaced, "\n") {
			out.WriteString(withLineEndsOf(replaced, with))
		} else {
			out.WriteString(usual)
		}
	}
	return out.String() + rest, nil
}

// cutFlat cuts s after n bytes, counting each CRLF as one.
func cutFlat(s string, n int) (head, rest string) {
	end := 0
	for range n {
		if strings.HasPrefix(s[end:], "\r\n") {
			end++
		}
		end++
	}
	return s[:end], s[end:]
}

func withLF(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

// withLineEndsOf gives s CRLF line ends if that is what example has. Otherwise s keeps its own.
func withLineEndsOf(example, s string) string {
	if file := (textfile.File{Text: example}); file.Newline() == "\r\n" {
		return file.Native(s)
	}
	return s
}
