package transcript

import (
	"strings"
	"unicode"

	"smol/internal/words"
)

// Headline chooses what to call a session that has no title: its first words that say something.
// It is given each prompt in turn, with its own last result, which is "" at first. The result may be long.
func Headline(current, prompt string) string {
	if saysSomething(current) {
		return current
	}
	prompt = strings.TrimSpace(prompt)
	// A line such as "Implement the following plan:" only introduces the heading below it.
	first, rest, _ := strings.Cut(prompt, "\n")
	rest = strings.TrimSpace(rest)
	if strings.HasSuffix(first, ":") && strings.HasPrefix(rest, "# ") {
		prompt = rest
	}
	if heading, isHeading := strings.CutPrefix(prompt, "# "); isHeading {
		prompt = heading
		if line, _, _ := strings.Cut(heading, "\n"); saysSomething(line) {
			prompt = line
		}
	}
	if current == "" || saysSomething(prompt) {
		return prompt
	}
	return current
}

// usefulTitle is for hosts that call a session by its first prompt until the user names it. It drops
// such a title if it says nothing, so that the session gets its Headline.
func usefulTitle(title string, namedByUser bool) string {
	if namedByUser || saysSomething(title) {
		return title
	}
	return ""
}

// saysSomething reports whether a text has two words that are more than stop words, as "hi", "181"
// and "/review" have not. In scripts without spaces, four characters count as one more word.
func saysSomething(text string) bool {
	const enough, head = 2, 400
	count := 0
	for word := range strings.FieldsSeq(text[:min(len(text), head)]) {
		word = strings.TrimFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
		if word != "" && !words.IsStop([]byte(strings.ToLower(word))) {
			count++
		}
		count += countUnspaced(word) / 4
	}
	return count >= enough
}

func countUnspaced(word string) (count int) {
	for _, r := range word {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			count++
		}
	}
	return count
}
