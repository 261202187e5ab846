package index

import (
	"slices"
	"strings"

	"smol/codemap/outline"
	"smol/internal/text"
)

const (
	// maxMain is the most symbols that a page lists for one file.
	maxMain       = 6
	maxMainLength = 40
)

// mainSymbols names a file's most important symbols, in the file's order.
func (l *Listing) mainSymbols(symbols []outline.Symbol) string {
	var best []int // indexes into symbols, most important first
	for i, symbol := range symbols {
		importance := Importance(symbol)
		if importance == 0 || symbol.Kind == outline.Field || symbol.Nested {
			continue
		}
		place := len(best)
		for place > 0 && Importance(symbols[best[place-1]]) < importance {
			place--
		}
		sameName := func(j int) bool { return symbols[j].Name == symbol.Name }
		if place < maxMain && !slices.ContainsFunc(best, sameName) {
			best = slices.Insert(best, place, i)
			best = best[:min(len(best), maxMain)]
		}
	}
	slices.Sort(best)
	names := make([]string, len(best))
	for i, j := range best {
		names[i] = text.Clip(l.Sanitise(symbols[j].Name), maxMainLength)
	}
	return strings.Join(names, ", ")
}

// Importance is how much a symbol says about its file, from 0 to 9: exported
// before private, and types before functions before the rest.
func Importance(symbol outline.Symbol) int {
	if strings.HasPrefix(symbol.Name, "__") || symbol.Name == "constructor" || symbol.Name == symbol.Parent {
		return 0 // every class has these
	}
	importance := 0
	switch symbol.Kind {
	case outline.Class, outline.Struct, outline.Interface, outline.Enum, outline.Type:
		importance = 6
	case outline.Function, outline.Heading:
		importance = 5
	case outline.Method:
		importance = 4
	case outline.Constant, outline.Variable, outline.Macro, outline.Module:
		importance = 1
	}
	if symbol.Exported {
		importance += 3
	}
	return importance
}
