package find

import (
	"path"
	"slices"
	"strings"

	"smol/codemap/index"
	"smol/internal/words"
)

// A SkippedFile is a file that the map leaves out.
type SkippedFile struct {
	Path   string       `json:"path"`
	Reason index.Reason `json:"reason"`
}

// maxSkippedRead bounds, in bytes, the skipped files that one answer looks through.
const maxSkippedRead = 64 << 20

// unsearched returns the skipped files that may hold the answer: those that the
// question names, and those that hold a word or a name of it which no mapped file has.
func (s search) unsearched(declared bool) []SkippedFile {
	if declared || len(s.listing.Skipped) == 0 {
		return nil
	}
	var missing []string
	for _, word := range s.query.words {
		key := index.WordKey(word)
		holds := func(file *index.File) bool { return file.Terms.Find(key) != 0 }
		isName := word == s.query.symbol && strings.ToLower(word) != word // a mention is not the declaration that is sought
		if !words.IsStop([]byte(strings.ToLower(word))) && (isName || !slices.ContainsFunc(s.listing.Files, holds)) {
			missing = append(missing, word)
		}
	}
	named := func(file *index.File) bool {
		stem, _, _ := strings.Cut(path.Base(file.Path), ".")
		return s.query.namesPath(file.Path) || slices.Contains(missing, stem)
	}
	return s.skippedHolding(s.listing.Skipped, missing, named)
}

// skippedHolding returns those of the skipped files that are named, or that hold or may hold one of the words.
func (s search) skippedHolding(files []*index.File, sought []string, named func(*index.File) bool) (holding []SkippedFile) {
	budget := int64(maxSkippedRead)
	for _, file := range files {
		if file.Skip != index.Huge && file.Skip != index.Minified && file.Skip != index.Unreadable {
			continue
		}
		mayHold := named != nil && named(file)
		if !mayHold && len(sought) > 0 {
			// A file that cannot be looked through may hold anything, which is worth saying only of source.
			mayHold = index.IsSource(file.Path)
			if file.Size <= budget {
				budget -= file.Size
				if src, err := s.reader.SkippedText(file); err == nil {
					mayHold = slices.ContainsFunc(sought, func(word string) bool { return index.FirstWholeWord(src, word) >= 0 })
				}
			}
		}
		if mayHold {
			holding = append(holding, SkippedFile{file.Path, file.Skip})
		}
	}
	return holding
}
