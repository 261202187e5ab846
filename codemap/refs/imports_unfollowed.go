package refs

import (
	"slices"
	"sort"
	"strings"

	"smol/internal/text"
)

// The functions in this file read one import where it stands, without following it to its module.

// ownRoots begin a path that stays within the project.
var ownRoots = text.Set("crate super self")

// inImport reports whether token i lies in an import statement.
func (s *source) inImport(i int) bool {
	for n := 0; n < maxLookaround && s.rules.importer != ""; n++ {
		inList := s.kind(s.up(i)) == '{' && (s.isDot(s.up(i)-1) || s.among(s.up(i)-1, `{,\`))
		switch {
		case s.is(i, s.rules.importer):
			return true
		case inList:
			i = s.up(i)
		case s.startsLine(i), s.among(i-1, ";{("):
			return false
		default:
			i--
		}
	}
	return false
}

// newName returns the token of the name that an import gives, in its own file, to the word at token i. It is -1 if there is none.
func (s *source) newName(i int) int {
	switch {
	case s.rules.patterns && s.kind(i+1) == ':': // const {name: other} = require("module")
		if b := s.bindingOf(i+2, s.text(i+2)); b != nil && b.at == i+2 && b.property == s.text(i) {
			return i + 2
		}
	case s.is(i+1, "as", "=>") && s.isWord(i+2) && !s.is(i+2, "_") && s.inImport(i):
		return i + 2
	case s.kind(i+1) == ',' && s.is(i+2, "as") && s.kind(i+3) == ':' && s.inImport(i): // Elixir's alias Name, as: Other
		return i + 4
	}
	return -1
}

// usesOfNewName returns the tokens that use the name which an import gives to the word at token i.
func (s *source) usesOfNewName(i int) (uses []int) {
	at := s.newName(i)
	if at < 0 {
		return nil
	}
	name := s.text(at)
	places := s.occurrences(name)
	variable := s.bindingOf(at, name) // nil after an import statement, whose name holds for the whole file
	if variable != nil {
		places = places[sort.SearchInts(places, at):sort.SearchInts(places, max(at, variable.to)+1)]
	}
	for _, j := range places {
		if s.bindingOf(j, name) == variable && j != at && s.qualifier(j) < 0 && !s.isKey(j) && !s.declares(j) {
			uses = append(uses, j)
		}
	}
	return uses
}

// importedFrom returns the last word of the module from which the file imports name: util, for java.util.List.
func (s *source) importedFrom(name string) string {
	places := s.occurrences(name)
	for _, i := range places[:min(len(places), maxImportPlaces)] {
		module := s.qualifier(i)
		if module < 0 && s.among(i-1, "{,") {
			module = s.qualifier(s.up(i))
		}
		if s.isWord(module) && !s.in(module, ownRoots) && s.inImport(i) && s.newName(i) < 0 {
			return s.text(module)
		}
	}
	return ""
}

// maxImportPlaces is how many of a name's first places in a file may be its import.
const maxImportPlaces = 3

// liesIn reports whether a module's name is that of d's parent, its file or one of its folders.
func (d declaration) liesIn(module string) bool {
	file := d.src.file.Path
	parts := append(strings.Split(file, "/"), moduleName(file), d.symbol().Parent)
	names := func(part string) bool {
		// The Rust crate shop_core may lie in shop-core or in core.
		part = strings.ReplaceAll(part, "-", "_")
		return part == module || strings.HasSuffix(module, "_"+part) || strings.HasSuffix(part, "."+module)
	}
	return slices.ContainsFunc(parts, names)
}
