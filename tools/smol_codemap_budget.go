package tools

import (
	"fmt"
	"strconv"
	"strings"

	"smol/internal/text"
)

// maxCountDigits is room for any count in a reply.
const maxCountDigits = 8

// A lineBudget gathers the lines of a reply while it has room for them.
type lineBudget struct {
	strings.Builder
	room int
}

// add adds a line if that leaves at least keep characters free.
func (b *lineBudget) add(line string, keep int) bool {
	n := text.Len(line) + 1
	if n > b.room-keep {
		return false
	}
	b.room -= n
	b.WriteString(line + "\n")
	return true
}

// list adds a label and as many items as fit in room, counts the others, and returns how many it named.
func (b *lineBudget) list(label string, items []string, room int) (named int) {
	const more = " and %d more"
	room = min(room, b.room) - text.Len(label) - len(more) - maxCountDigits
	for _, item := range items {
		room -= text.Len(item) + len(", ")
		if room < 0 {
			break
		}
		named++
	}
	line := label + ": " + strings.Join(items[:named], ", ")
	if named == 0 {
		line += strconv.Itoa(len(items))
	} else if named < len(items) {
		line += fmt.Sprintf(more, len(items)-named)
	}
	if len(items) > 0 {
		b.add(line, 0)
	}
	return named
}

func (b *lineBudget) text() string { return strings.TrimSuffix(b.String(), "\n") }
