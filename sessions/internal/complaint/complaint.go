// Package complaint finds the lines in which a program says what went wrong, and tells when two of them
// are the same error. A line that only says that something failed is no complaint: it comes with many causes.
package complaint

import (
	"slices"
	"strings"
	"unicode"

	"smol/internal/has"
	"smol/internal/text"
	"smol/internal/words"
)

const (
	// maxLine is the length of the longest complaint, in bytes. Longer lines are data.
	maxLine = 300
	// minTelling is how many words that are not generic a complaint has at least.
	minTelling = 2
	// minHash is the length of the shortest hexadecimal id.
	minHash = 7
)

// A Complaint is one line of a program's output.
type Complaint struct {
	Line string
	// Key is equal for two complaints about the same thing. It has the words of the message, without
	// the numbers, ids and folders that differ each time.
	Key string
}

// Find returns the distinct complaints of an output, in order.
func Find(output string) (found []Complaint) {
	seen := map[string]bool{}
	for line := range text.Lines(text.Printable(output)) {
		if c, ok := parse(strings.TrimSpace(line.Text)); ok && !seen[c.Key] {
			seen[c.Key] = true
			found = append(found, c)
		}
	}
	return found
}

// IsIn reports whether an output has the same complaint.
func (c Complaint) IsIn(output string) bool {
	return slices.ContainsFunc(Find(output), func(other Complaint) bool { return other.Key == c.Key })
}

// Names reports whether the complaint quotes a word of a command line, such as a flag or a file.
func (c Complaint) Names(argument string) bool {
	name, _, _ := strings.Cut(argument, "=")
	named := strings.Join(stableWords(name), " ")
	return named != "" && strings.Contains(" "+c.Key+" ", " "+named+" ")
}

func parse(line string) (Complaint, bool) {
	if len(line) > maxLine || isQuotedOrRoutine(line) {
		return Complaint{}, false
	}
	lower := strings.ToLower(line)
	if !has.AnyPart(lower, troubleSigns...) || has.AnyPart(lower, verdicts...) {
		return Complaint{}, false
	}
	all := stableWords(withoutLabel(line))
	telling := 0
	for _, word := range all {
		word = strings.ToLower(word)
		if !words.IsStop([]byte(word)) && !slices.Contains(genericWords, word) {
			telling++
		}
	}
	return Complaint{Line: line, Key: strings.Join(all, " ")}, telling >= minTelling
}

// isQuotedOrRoutine reports whether a line lists source code, a stack, a command or the name of a test.
func isQuotedOrRoutine(line string) bool {
	afterNumber := strings.TrimLeft(line, "0123456789> ")
	isCode := strings.HasSuffix(line, "{") || strings.Contains(line, `("`) && strings.HasSuffix(strings.TrimSuffix(line, ";"), ")")
	if isCode || strings.HasPrefix(afterNumber, "|") || strings.HasPrefix(afterNumber, "│") {
		return true
	}
	return has.AnyPrefix(line, routineStarts...)
}

// withoutLabel drops all up to a plain "error:". That is the name of a task, a time or a place, which
// tools and people put before the same message in many ways.
func withoutLabel(line string) string {
	for _, label := range []string{"error: ", "Error: ", "ERROR: ", "fatal: "} {
		if at := strings.Index(" "+line, " "+label); at >= 0 {
			return line[at+len(label):]
		}
	}
	return line
}

// stableWords returns the words that are the same each time an error comes up. Of numbers that is only
// a port, which tells one service from another.
func stableWords(line string) (stable []string) {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }
	previous := ""
	for field := range strings.FieldsSeq(line) {
		namesPort := strings.EqualFold(previous, "port") || has.AnyPart(field, localAddresses...)
		previous = field
		if isPath(field) {
			field = field[strings.LastIndexAny(strings.TrimRight(field, `/\:'"`), `/\`)+1:]
		}
		for word := range strings.FieldsFuncSeq(field, isSeparator) {
			if namesPort || !isNumberOrID(word) {
				stable = append(stable, word)
			}
		}
	}
	return stable
}

// isPath reports whether a field begins as a path does whose folders depend on the checkout.
func isPath(field string) bool {
	field = strings.TrimLeft(field, "'\"`([")
	return strings.IndexAny(field, "/~.") == 0 || strings.HasPrefix(field, "file:") || strings.Contains(field, `:\`)
}

func isNumberOrID(word string) bool {
	isHex := strings.Trim(word, "0123456789abcdef") == ""
	return word[0] >= '0' && word[0] <= '9' || isHex && len(word) >= minHash
}
