package quote

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"smol/internal/markdown"
	"smol/internal/text"
)

// maxSentence is the length in bytes at which a text without sentences is cut anyway.
const maxSentence = 320

// A sentence is a sentence of prose, or a line of anything else.
type sentence struct {
	start, end int
	odds       float64 // that it holds the answer
	chosen     bool
}

func (s *sentence) holds(offset int) bool { return s.start <= offset && offset < s.end }

// split cuts a text into sentences, leaving out the lines that say nothing.
func split(content string, isProse bool) (sentences []sentence) {
	var fences markdown.FenceScanner
	for line := range text.Lines(content) {
		role := markdown.Outside
		if isProse {
			role = fences.Scan(line.Text)
		}
		if role == markdown.Opening || role == markdown.Closing {
			continue
		}
		for at := 0; at < len(line.Text); {
			length := sentenceLength(line.Text[at:], isProse && role == markdown.Outside)
			if strings.ContainsFunc(line.Text[at:at+length], isWordCharacter) {
				start := line.Start + at
				sentences = append(sentences, sentence{start: start, end: start + length})
			}
			at += length
		}
	}
	return sentences
}

func isWordCharacter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// sentenceLength returns the length of the first sentence of a line, with the space after it.
func sentenceLength(line string, isProse bool) int {
	const shortest = 20 // "1." and "Done." belong to what follows.
	for at, r := range line[:min(len(line), maxSentence)] {
		end := at + utf8.RuneLen(r)
		switch {
		case !isProse || at < shortest:
		case r == '。' || r == '？' || r == '！':
			return end
		case (r == '.' || r == '?' || r == '!') && strings.HasPrefix(line[end:], " ") && !isAbbreviation(line[:end]):
			return end + 1
		}
	}
	if len(line) <= maxSentence {
		return len(line)
	}
	end := maxSentence
	if gap := strings.LastIndexAny(line[:end], " ,"); gap > end/2 {
		return gap + 1
	}
	return max(1, text.CharacterStart(line, end))
}

func isAbbreviation(head string) bool {
	for _, ending := range []string{"e.g.", "i.e.", "etc.", " vs.", ".."} {
		if strings.HasSuffix(head, ending) {
			return true
		}
	}
	return false
}
