package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"smol/codemap"
	"smol/internal/text"
)

// useGroups are the headings in a list of uses, in order.
var useGroups = []string{"Sure", "Possible", "Sure, in tests", "Possible, in tests"}

func groupOf(use codemap.Use) (group int) {
	if !use.Sure {
		group++
	}
	if use.Test {
		group += 2
	}
	return group
}

// byGroup returns uses in the order in which they are listed.
func byGroup(uses []codemap.Use) []codemap.Use {
	return slices.SortedStableFunc(slices.Values(uses), func(a, b codemap.Use) int { return groupOf(a) - groupOf(b) })
}

func usesSummary(uses []codemap.Use) string {
	if len(uses) == 0 {
		return "No uses in code."
	}
	var sure, inTests int
	for _, use := range uses {
		if use.Sure {
			sure++
		}
		if use.Test {
			inTests++
		}
	}
	return fmt.Sprintf("%s: %d sure, %d possible; %d in tests.", text.Count(len(uses), "use"), sure, len(uses)-sure, inTests)
}

// usesText lists uses, which are sorted byGroup, under their files and functions. Each line begins with a line end.
func usesText(uses []codemap.Use, withCode bool) string {
	var list strings.Builder
	var last codemap.Use
	for i, use := range uses {
		newGroup := i == 0 || groupOf(use) != groupOf(last)
		if newGroup {
			list.WriteString("\n" + useGroups[groupOf(use)] + ":")
		}
		newFile := newGroup || use.Path != last.Path
		if newFile {
			list.WriteString("\n" + use.Path)
		}
		newHolder := newFile || use.In != last.In
		if newHolder {
			list.WriteString("\n " + cmp.Or(use.In, "(top)") + ":")
		}
		switch {
		case withCode:
			fmt.Fprintf(&list, "\n  %d %s", use.Line, use.Code)
		case newHolder:
			fmt.Fprintf(&list, " %d", use.Line)
		default:
			fmt.Fprintf(&list, ", %d", use.Line)
		}
		last = use
	}
	return list.String()
}
