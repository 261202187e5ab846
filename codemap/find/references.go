package find

import (
	"context"
	"slices"

	"smol/codemap/index"
	"smol/codemap/outline"
	"smol/codemap/refs"
	"smol/internal/text"
)

// References are the declarations and the uses of a target.
type References struct {
	Name string `json:"name"`
	// Under is the file or folder in which uses were sought, "." for the whole project.
	Under           string        `json:"under"`
	Declarations    []Declaration `json:"declarations"`
	Uses            []refs.Use    `json:"uses"`
	Implementations []Declaration `json:"implementations,omitempty"`
	// Mentions are the files of prose or data that hold the word.
	Mentions []Mention `json:"nameMatches,omitempty"`
	// Unsearched are the files of code that the map skips, and that may hold uses.
	Unsearched []SkippedFile `json:"unsearched,omitempty"`
}

const (
	// maxQuoted is the most uses that come with their code. No budget has room for more.
	maxQuoted = 200
	maxCode   = 120
)

// Refs returns the uses of a target among the files of a listing, which must have their terms.
func Refs(ctx context.Context, listing *index.Listing, target Target) (References, error) {
	s := search{target.query, listing, listing.NewReader()}
	declaring, err := s.locate(target, listing.All)
	if err != nil {
		return References{}, err
	}
	declaring = keepSymbols(declaring, func(symbol outline.Symbol) bool { return symbol.Kind != outline.Heading })
	name := target.query.symbol
	if declaring != nil {
		name = declaring[0].symbols[0].Name
	}
	result, err := refs.Find(ctx, listing, targetOf(name, declaring))
	if err != nil {
		return References{}, err
	}

	isCode := func(file *index.File) bool { return refs.Searches(file.Path) }
	skippedCode := slices.DeleteFunc(slices.Clone(listing.Skipped), func(file *index.File) bool { return !isCode(file) })
	references := References{
		Name:         listing.Sanitise(name),
		Under:        listing.Under,
		Declarations: s.declarations(declaring),
		Uses:         publishUses(listing, result.Uses),
		Mentions:     s.mentions(name, slices.DeleteFunc(slices.Clone(listing.Files), isCode)),
		Unsearched:   s.skippedHolding(skippedCode, []string{name}, nil),
	}
	for _, found := range result.Implementations {
		symbol := publish(listing, []outline.Symbol{found.Symbol})[0]
		references.Implementations = append(references.Implementations, Declaration{found.Path, symbol})
	}
	return references, nil
}

// targetOf makes the target for those of the declarations that are spelt as name.
func targetOf(name string, declaring []declaringFile) refs.Target {
	target := refs.Target{Name: name}
	for _, file := range declaring {
		for _, symbol := range file.symbols {
			if symbol.Name == name && symbol.Kind != outline.Heading {
				target.Declarations = append(target.Declarations, refs.Place{Path: file.Path, Line: symbol.Line})
			}
		}
	}
	return target
}

// publishUses makes uses fit for a reply. The result is not nil.
func publishUses(listing *index.Listing, uses []refs.Use) []refs.Use {
	published := make([]refs.Use, len(uses))
	for i, use := range uses {
		code := use.Code
		use.Code = ""
		if len(uses) <= maxQuoted {
			use.Code = text.Clip(text.OneLine(listing.Sanitise(code)), maxCode)
		}
		use.In = listing.Sanitise(use.In)
		published[i] = use
	}
	return published
}
