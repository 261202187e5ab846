// Package refs finds every use of a name, and says of each whether it is sure.
//
// The index names the files that may hold the word. Each is split into tokens,
// which leaves out comments and strings, and a resolver works out what the word
// means at each place: from local variables, the enclosing type, the file, its
// imports and its package, and for a.b from the type of a. It checks no types and
// runs nothing. What differs between languages is a row of rules in languages.go.
//
// A use is dropped only if it surely means something else. Where the text does not tell, it is possible.
package refs

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"smol/codemap/index"
	"smol/codemap/outline"
	"smol/internal/parallel"
)

// A Target is a name, with those of its declarations whose uses are wanted.
// Without any, every use of the name is possible.
type Target struct {
	Name         string
	Declarations []Place
}

// A Place is the line of a declaration's name.
type Place struct {
	Path string
	Line int
}

// A Use is a line that uses the target.
type Use struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	// In is the function or other symbol that holds the line, such as Cart.Total. It is empty outside any.
	In   string `json:"in"`
	Sure bool   `json:"sure"`
	Test bool   `json:"test"`
	// Code is the line's text as it stands, secrets included.
	Code string `json:"-"`
}

// A Result is all that was found of a target, by path and line.
type Result struct {
	Uses []Use
	// Implementations are the types that implement or extend the target, or their methods of its name.
	Implementations []Declaration
}

// A Declaration is a symbol in a file.
type Declaration struct {
	Path string
	outline.Symbol
}

// Find looks for the uses of target in the code of a listing, which must have its terms.
func Find(ctx context.Context, listing *index.Listing, target Target) (Result, error) {
	var result Result
	r := newResolver(listing)
	wanted := r.wantedOf(target)
	// An import or export may give the target another name, and the uses of that one count too.
	names := []string{target.Name}
	for i := 0; i < len(names); i++ {
		found, err := wanted.search(ctx, listing, names[i], r.candidates(wanted, names[i]))
		if err != nil {
			return Result{}, err
		}
		for _, file := range found {
			result.Uses = append(result.Uses, file.uses...)
			for _, alias := range file.aliases {
				wanted.exportedAs[alias.name] = wanted.exportedAs[alias.name] || alias.exported
				if !slices.Contains(names, alias.name) {
					names = append(names, alias.name)
				}
			}
		}
	}
	result.Uses = mergeLines(result.Uses)
	result.Implementations = r.implementations(wanted.declarations)
	return result, nil
}

// search looks for one name in each of the files. Each core has a resolver of its own.
func (w *wanted) search(ctx context.Context, listing *index.Listing, name string, files []*index.File) ([]fileUses, error) {
	found := make([]fileUses, len(files))
	err := parallel.Workers(ctx, len(files), func() func(int) error {
		r := newResolver(listing)
		return func(i int) error {
			r.trim()
			found[i] = r.usesIn(files[i], name, w)
			return nil
		}
	})
	return found, err
}

// mergeLines sorts uses and keeps one for each line: a sure one, if there is any.
func mergeLines(uses []Use) []Use {
	doubt := map[bool]int{true: 0, false: 1}
	slices.SortFunc(uses, func(a, b Use) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, doubt[a.Sure]-doubt[b.Sure])
	})
	return slices.CompactFunc(uses, func(a, b Use) bool { return a.Path == b.Path && a.Line == b.Line })
}
