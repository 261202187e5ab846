package mcpclient

import (
	"net/url"
	"strings"
)

// hintEnds is how many bytes at each end of a text are sent. Errors stand there, and a URI is slow to match.
const hintEnds = 4 << 10

// HintURI names smol's resource that says what cured an error before. content is the output of a
// failed command or, if command is empty, a prompt.
func HintURI(session, command, content string) string {
	// The server's template takes its variables in this order, and a space only as %20.
	escape := func(s string) string {
		if len(s) > 2*hintEnds {
			s = s[:hintEnds] + "\n" + s[len(s)-hintEnds:]
		}
		return strings.ReplaceAll(url.QueryEscape(strings.ToValidUTF8(s, "")), "+", "%20")
	}
	uri := "smol://hint?session=" + escape(session)
	if command != "" {
		uri += "&command=" + escape(command)
	}
	return uri + "&text=" + escape(content)
}
