package blame

import "strings"

// A change is the text of one edit. Many tools repeat lines on both sides, to say where the edit goes.
type change struct{ added, removed flatText }

// gain is how many more times the change puts a line in than it takes it out.
func (c change) gain(line string) int {
	return strings.Count(c.added.bytes, line) - strings.Count(c.removed.bytes, line)
}

// reshapes reports whether the change took a line out and put it back in another form, such as indented
// anew, in the course of other work. The line is then the change's, as it is for git.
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
