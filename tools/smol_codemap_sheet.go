package tools

import (
	"fmt"
	"strconv"
	"strings"

	"smol/internal/text"
)

// A sheet takes whole lines while it has room for them.
type sheet struct {
	strings.Builder
	room int
}

// add adds a line if that leaves at least keep characters free.
func (s *sheet) add(line string, keep int) bool {
	n := text.Len(line) + 1
	if n > s.room-keep {
		return false
	}
	s.room -= n
	s.WriteString(line + "\n")
	return true
}

// list adds a label and as many items as fit in room, counts the others, and returns how many it named.
func (s *sheet) list(label string, items []string, room int) (named int) {
	const more = " and %d more"
	room = min(room, s.room) - text.Len(label) - len(more) - 8
	for _, item := range items {
		if room -= text.Len(item) + len(", "); room < 0 {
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
		s.add(line, 0)
	}
	return named
}

func (s *sheet) text() string { return strings.TrimSuffix(s.String(), "\n") }
