package find

import (
	"fmt"
	"slices"
	"strings"

	"smol/codemap/index"
	"smol/codemap/outline"
	"smol/internal/secrets"
	"smol/internal/text"
)

// Shown is the source of a symbol.
type Shown struct {
	// Sources are the likeliest declaration, with its overloads in the same file.
	Sources []Source `json:"sources"`
	// Others are the other declarations that fit the target.
	Others []Declaration `json:"others"`
}

// A Source is a declaration with its doc comment and body, without secrets.
type Source struct {
	Declaration
	Lines []Line `json:"lines"`
}

// A Line is one line of a file.
type Line struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
}

// Show returns the source of a target among the files of a listing, which must have their terms.
func Show(listing *index.Listing, target Target) (Shown, error) {
	s := search{target.query, listing, listing.NewReader()}
	declaring, err := s.locate(target, listing.Files)
	if err != nil {
		return Shown{}, err
	}
	if declaring == nil {
		return Shown{}, s.undeclared(target)
	}

	best := &declaring[0]
	lines := strings.Split(string(s.reader.Text(best.File)), "\n")
	first := best.symbols[0]
	var shown Shown
	var rest []outline.Symbol
	for _, symbol := range best.symbols {
		if symbol.Parent != first.Parent || symbol.End > len(lines) {
			rest = append(rest, symbol)
			continue
		}
		declaration := Declaration{best.Path, publish(listing, []outline.Symbol{symbol})[0]}
		shown.Sources = append(shown.Sources, Source{declaration, s.numbered(lines[symbol.Start-1:symbol.End], symbol.Start)})
	}
	best.symbols = rest
	shown.Others = s.declarations(declaring)
	return shown, nil
}

func (s search) undeclared(target Target) error {
	where := ""
	if s.listing.Under != "." {
		where = " under " + s.listing.Under
	}
	hint := "find searches by words, and refs lists the uses of any name"
	if skipped := s.skippedHolding(s.listing.Skipped, []string{s.query.symbol}, nil); skipped != nil {
		hint = fmt.Sprintf("it may be in %s, which is left out of the map (%s)", skipped[0].Path, skipped[0].Reason)
	}
	return fmt.Errorf("no file%s declares %s; %s", where, s.listing.Sanitise(target.written), hint)
}

// numbered redacts lines together, since a secret may take several, and numbers what is left of them.
func (s search) numbered(lines []string, first int) []Line {
	for i, line := range lines {
		lines[i] = text.Printable(strings.ToValidUTF8(strings.TrimRight(line, "\r"), "\uFFFD"))
	}
	var result []Line
	next := 0
	for line := range strings.SplitSeq(s.listing.Secrets.Redact(strings.Join(lines, "\n")), "\n") {
		// After a secret of several lines, the numbers go on at the next line that is as it was.
		if skipped := slices.Index(lines[min(next, len(lines)):], line); !strings.Contains(line, secrets.Mark) && skipped > 0 {
			next += skipped
		}
		result = append(result, Line{first + next, line})
		next++
	}
	return result
}
