package refs

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"smol/codemap/index"
	"smol/codemap/outline"
)

// A verdict says whether a word is a use of the target.
type verdict int

const (
	somethingElse verdict = iota
	possible
	sure
)

// An alias is another name for the target.
type alias struct {
	name     string
	exported bool
}

// fileUses is what one file holds of a name.
type fileUses struct {
	uses    []Use
	aliases []alias // the names that the file's imports and exports give to the target
}

func (r *resolver) usesIn(file *index.File, name string, w *wanted) (found fileUses) {
	src := r.sourceIfHolds(file, name, w)
	if src == nil {
		return found
	}
	found.aliases = r.aliasesIn(src, w)
	verdicts := map[int]verdict{}
	for _, i := range slices.Concat(src.occurrences(name), src.quotedOccurrences(name)) {
		v := r.judge(src, i, name, w)
		// Another name is only known to be the target's in the file that imports it, or after a module that exports it.
		if v == sure || v == possible && (name == w.name || w.exportedAs[name] && src.qualifier(i) >= 0) {
			verdicts[i] = v
			// A variable that takes a member's value is no longer that member.
			if w.others || !src.rules.patterns {
				for _, renamed := range src.usesOfNewName(i) {
					verdicts[renamed] = v
				}
			}
		}
	}
	found.uses = src.usesAt(verdicts)
	return found
}

// usesAt describes the uses at some tokens, in order.
func (s *source) usesAt(verdicts map[int]verdict) (uses []Use) {
	line, offset := 1, 0
	for _, i := range slices.Sorted(maps.Keys(verdicts)) {
		start := s.start(i)
		line += bytes.Count(s.Text[offset:start], []byte{'\n'})
		offset = start
		uses = append(uses, Use{
			Path: s.file.Path, Line: line, In: s.holderName(i), Sure: verdicts[i] == sure,
			Test: s.file.Role == index.Test || s.inTestModule(i), Code: s.lineText(start),
		})
	}
	return uses
}

// aliasesIn returns the other names under which a file imports or exports the target.
func (r *resolver) aliasesIn(src *source, w *wanted) (aliases []alias) {
	for _, imp := range src.imports().all {
		r.steps = 0
		renames := imp.local != imp.name && imp.name != "" && imp.local != ""
		if renames && slices.ContainsFunc(r.imported(src, imp).declarations, w.has) {
			aliases = append(aliases, alias{imp.local, src.imports().exported[imp.local] == imp})
		}
	}
	return aliases
}

// judge says whether the token at i, which spells name, is a use of the target.
func (r *resolver) judge(src *source, i int, name string, w *wanted) verdict {
	if d, declares := src.declarationAt(i); declares {
		// A function that is put into an object may be what gives the target its value.
		if d.symbol().Nested && d.isMember() && w.promises && !w.has(d) {
			return possible
		}
		return somethingElse
	}
	if src.is(i-1, "package") && src.rules.folderIsPackage {
		return somethingElse
	}
	if len(w.declarations) == 0 {
		return possible
	}

	r.steps = 0
	m := r.meaningOf(src, i, name)
	switch {
	case slices.ContainsFunc(m.declarations, w.has):
		// TypeScript lets a type and a function share a name, and only a call surely means the function.
		called := src.kind(src.afterTypeArguments(i+1)) == '('
		rival := func(d declaration) bool { return !w.has(d) && (m.ambiguous || d.isType() && !called && !w.members) }
		if slices.ContainsFunc(m.declarations, rival) {
			return possible
		}
		return sure
	case m.kind == unknown, m.ambiguous:
		return possible
	case m.kind == someMember:
		return possibleIf(w.members)
	case m.kind == outside:
		return possibleIf(w.extendsLibrary && src.qualifier(i) >= 0)
	case m.kind == someField:
		return possibleIf(w.fields)
	case m.kind == unbound:
		return possibleIf(!src.rules.closed && (w.others || src.rules.implicitThis || src.isShorthand(i)))
	}
	return possibleIf(w.members && src.isShorthand(i) || r.mayDispatch(m.declarations, w))
}

func possibleIf(condition bool) verdict {
	if condition {
		return possible
	}
	return somethingElse
}

// mayDispatch reports whether a call of one of these members may run the target, or the other way round.
func (r *resolver) mayDispatch(members []declaration, w *wanted) bool {
	for _, member := range members {
		for _, target := range w.declarations {
			if member.isMember() && target.isMember() && r.related(r.ownerOf(member), r.ownerOf(target)) {
				return true
			}
		}
	}
	return false
}

// holderName names the symbol that token i lies in. A field or variable counts only outside any function.
func (s *source) holderName(i int) string {
	d, ok := s.innermost(i)
	if !ok {
		return ""
	}
	symbol := d.symbol()
	if symbol.Parent == "" || symbol.Kind != outline.Method && symbol.Kind != outline.Field && !symbol.Nested {
		return symbol.Name
	}
	return symbol.Parent + "." + symbol.Name
}

// inTestModule reports whether token i lies in a module of tests within a file of code, as is usual in Rust.
func (s *source) inTestModule(i int) bool {
	for d, ok := s.innermost(i); ok; d, ok = d.outer() {
		if symbol := d.symbol(); symbol.Kind == outline.Module && (symbol.Name == "tests" || symbol.Name == "test") {
			return true
		}
	}
	return false
}

// lineText returns the text near offset, within its line.
func (s *source) lineText(offset int) string {
	const reach = 2000 // bytes; a secret that the cut splits would no longer be recognised, so it is far
	before, after := s.Text[max(0, offset-reach):offset], s.Text[offset:min(len(s.Text), offset+reach)]
	before = before[bytes.LastIndexByte(before, '\n')+1:]
	after, _, _ = bytes.Cut(after, []byte{'\n'})
	return strings.TrimSpace(string(before) + string(after))
}
