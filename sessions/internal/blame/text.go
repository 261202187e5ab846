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

// A change is the text of one edit. Many tools repeat lines on both sides, to say where the edit goes.
type change struct{ added, removed flatText }

// gain is how many more times the change puts a line in than it takes it out.
func (c change) gain(line string) int {
	return strings.Count(c.added.bytes, line) - strings.Count(c.removed.bytes, line)
}

// reshapes reports whether the change took a line out and put it back in another form, such as indented
// anew, in the course of other work. Git gives such a line to the change, and a formatter's lines too.
func (c change) reshapes(typed string) bool {
	return c.added.bytes != c.removed.bytes && c.removed.bytes != "" &&
		strings.Count("\n"+c.added.source, "\n"+typed) > strings.Count("\n"+c.removed.source, "\n"+typed)
}

// survival returns how many bytes of its own the change wrote, and how many of them a file still has.
// Short lines count only if there are no others.
func (c change) survival(file flatText) (kept, written int) {
	const sample = 40 // lines
	step := c.added.lineCount()/sample + 1
	for number := 1; number <= c.added.lineCount(); number += step {
		line := c.added.line(number)
		if len(line) < telling || strings.Contains(c.removed.bytes, line) {
			continue
		}
		written += len(line)
		if strings.Contains(file.bytes, line) {
			kept += len(line)
		}
	}
	if written > 0 {
		return kept, written
	}
	whole := c.added.bytes
	if whole == file.bytes || len(whole) >= telling && strings.Contains(file.bytes, whole) {
		return len(whole), len(whole)
	}
	return 0, len(whole)
}

// likeness returns how many bytes of a line the change wrote, at the line's start and end or as a
// piece inside it. It is 0 unless that is a good part of the line.
func (c change) likeness(line string) (most int) {
	const shortestPiece = 4
	for number := 1; number <= c.added.lineCount(); number++ {
		written := c.added.line(number)
		shared := min(sharedStart(written, line)+sharedEnd(written, line), len(written), len(line))
		isAlike := shared >= telling && 2*shared > max(len(line), len(written))
		isPiece := len(written) >= shortestPiece && c.added.lineCount() == 1 && strings.Contains(line, written)
		if isPiece {
			shared = len(written)
		}
		if (isAlike || isPiece) && shared > most && c.gain(written) > 0 {
			most = shared
		}
	}
	return most
}
