package tool

import "strings"

const (
	// MaxOutput is the size of the largest result, in bytes.
	MaxOutput = 30_000
	// MaxDiff is the size of the largest diff, which only people see.
	MaxDiff = 200_000
)

const cutMark = "\n[… cut to fit; narrow the request, or send the output to a file and search that …]\n"

// TruncateMiddle fits s into limit bytes. It keeps both ends, since a command
// says first what it does, and last how it went.
func TruncateMiddle(s string, limit int) string {
	if len(s) > limit {
		room := limit - len(cutMark)
		head, tail := s[:room/3], s[len(s)-room*2/3:]
		if i := strings.LastIndexByte(head, '\n'); i > len(head)/2 {
			head = head[:i]
		}
		if i := strings.IndexByte(tail, '\n'); i < len(tail)/2 {
			tail = tail[i+1:]
		}
		s = head + cutMark + tail
	}
	return strings.ToValidUTF8(s, "\uFFFD")
}
