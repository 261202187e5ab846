package blame

import (
	"slices"
	"strings"
)

const (
	// reach is how many bytes on each side of a line are compared.
	reach = 400
	// telling is the size from which a line is unlikely to be written twice by chance.
	telling = 16
)

// A flatText is text without what formatters change: white space, line breaks, commas, semicolons
// and the kind of quotes.
type flatText struct {
	bytes string
	// bounds holds the offset at which each line begins, and then the length of the whole.
	bounds []int
	source string
}

// isDropped is 1 for the bytes that flatten leaves out.
var isDropped = [256]uint8{' ': 1, '\t': 1, '\r': 1, '\n': 1, ',': 1, ';': 1}

func flatten(content string) flatText {
	flat := make([]byte, len(content))
	bounds := make([]int, 1, strings.Count(content, "\n")+2)
	size := 0
	for line := range strings.Lines(content) {
		for i := range len(line) { // Without a branch, since code is too irregular to predict.
			flat[size] = line[i]
			size += int(1 - isDropped[line[i]])
		}
		bounds = append(bounds, size)
	}
	return flatText{strings.ReplaceAll(string(flat[:size]), "'", `"`), bounds, content}
}

func (t flatText) lineCount() int { return len(t.bounds) - 1 }

// line returns a line by its number, from 1.
func (t flatText) line(number int) string { return t.bytes[t.bounds[number-1]:t.bounds[number]] }

func (t flatText) lines() []string {
	lines := make([]string, t.lineCount())
	for i := range lines {
		lines[i] = t.line(i + 1)
	}
	return lines
}

// wholeLines narrows a span to the lines that lie wholly in it. If there is none, start passes end.
func (t flatText) wholeLines(start, end int) (int, int) {
	first, _ := slices.BinarySearch(t.bounds, start)
	after, _ := slices.BinarySearch(t.bounds, end+1)
	return t.bounds[first], t.bounds[after-1]
}

// agreement returns the longest run of whole lines of t that stands in a file too, and there covers
// the line of that number. It is empty if t does not hold the line. The two may break their lines differently.
func (t flatText) agreement(file flatText, number int) (longest string) {
	line := file.line(number)
	before, after := file.bytes[:file.bounds[number-1]], file.bytes[file.bounds[number]:]
	for from := 0; line != "" && len(longest) < 2*reach; {
		found := strings.Index(t.bytes[from:], line)
		if found < 0 {
			break
		}
		lineStart := from + found
		lineEnd := lineStart + len(line)
		left, right := sharedEnd(t.bytes[:lineStart], before), sharedStart(t.bytes[lineEnd:], after)
		start, end := t.wholeLines(lineStart-left, lineEnd+right)
		if left == reach { // Within a paragraph that was wrapped anew.
			start = lineStart - left
		}
		if right == reach {
			end = lineEnd + right
		}
		if start <= lineStart && end >= lineEnd && end-start > len(longest) {
			longest = t.bytes[start:end]
		}
		from = lineStart + 1
	}
	return longest
}

func sharedStart(a, b string) (n int) {
	for n < min(len(a), len(b), reach) && a[n] == b[n] {
		n++
	}
	return n
}

func sharedEnd(a, b string) (n int) {
	for n < min(len(a), len(b), reach) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
