package secrets

import (
	"slices"
	"strings"

	"smol/internal/has"
)

// A look is how much a value resembles a secret, whatever its place. Each look includes those after it.
type look int

const (
	noSecret        look = iota // a stand-in, a path, a sentence
	label                       // Wachtwoord, resetPassword
	word                        // sunshine
	phrase                      // correct-horse-battery
	numbered                    // hunter2
	mixed                       // Winter2026, s3cr3t!
	random                      // as a program draws it, in any alphabet
	randomMixedCase             // which hashes and ids in hex are not
)

// minPhrase is the length from which small letters alone are unlikely to be one word.
const minPhrase = 12

// followers lists, for each letter from a to z, the letters that often follow it in words and names.
var followers = [26]string{
	"bcdfgiklmnprstuvwxy", "aeiloruy", "acehikloprtuy", "adeiorsuy", "abcdefgilmnpqrstvwxy", "aefilortuy", "aeghilnorsu",
	"aeiotu", "abcdefglmnoprstvxz", "aeosu", "aeis", "adefilostuy", "abeimopsuy", "acdefginostuvy", "abcdfgiklmnoprstuvwx",
	"aehiloprstu", "u", "acdegiklmnorstuvy", "acehikloprstuwy", "acehiloprstuwy", "abcdegilmnprst", "aeio", "aehinors",
	"aeipt", "elmnops", "aeio",
}

// oddPairs counts the neighbours in s that words seldom have: a letter beside a digit,
// a symbol before a letter or digit, and letters that seldom follow each other.
func oddPairs(s string) (count int) {
	for i := 1; i < len(s); i++ {
		switch a, b := s[i-1], s[i]; {
		case symbol[a] && alnum[b]:
			count++
		case !alnum[a] || !alnum[b]:
		case digit[a] != digit[b]:
			count++
		case digit[a], a == b, lower[a] && upper[b]: // Numbers, doubled letters and camel case are usual in names.
		case strings.IndexByte(followers[toLower(a)-'a'], toLower(b)) < 0:
			count++
		}
	}
	return count
}

// isRandom reports whether s looks drawn at random. About half the pairs of such a value
// are odd, in any alphabet, against a tenth of those in a name such as testRSA2048PrivateKey.
func isRandom(s string) bool {
	odd := oddPairs(s)
	return odd >= 4 && odd*10 >= len(s)*3 || odd >= 6 && odd*5 >= len(s) && longestRun(s) >= 16 || isUUID(s)
}

// longestRun returns the length of the longest unbroken run of letters and digits.
func longestRun(s string) (longest int) {
	for start := 0; start < len(s); start++ {
		n := alnum.prefix(s[start:])
		longest = max(longest, n)
		start += n
	}
	return longest
}

// isUUID reports whether s ends in a UUID.
func isUUID(s string) bool {
	const form = "00000000-0000-0000-0000-000000000000"
	if len(s) < len(form) {
		return false
	}
	s = s[len(s)-len(form):]
	for i := range len(form) {
		if form[i] == '-' && s[i] != '-' || form[i] == '0' && !hex[s[i]] {
			return false
		}
	}
	return true
}

// lookOf rates a value by its characters alone.
func lookOf(s string) look {
	if lower.all(s) && len(s) < minPhrase { // Most values are such words.
		return word
	}
	// A label may end in one mark, as in "Password*".
	hasSymbol := len(s) > 1 && symbol.any(s[:len(s)-1])
	hasDigit := digit.any(s)
	switch {
	case strings.Contains(s, " "):
		return lookOfWords(s)
	case digit.all(s):
		return numbered
	case !letter.any(s):
		return label
	case hasDigit && longestRun(s) >= 20 && upper.any(s) && lower.any(s) && oddPairs(s)*5 >= len(s)*2:
		return randomMixedCase
	case isRandom(s) && (hasDigit || hasSymbol || longestRun(s) >= minPhrase):
		return random
	case hasSymbol, hasDigit && isMixed(s):
		return mixed
	case hasDigit:
		return numbered
	}
	return lookOfLetters(s)
}

// isMixed reports whether a value with a digit in it is more than a word and a small number.
func isMixed(s string) bool {
	hasBothCases := upper.any(s) && lower.any(s)
	hasYear := digit.suffix(s) >= 4 && !strings.Contains(s, "-")
	isLeet := oddPairs(s) >= 3 && !strings.Contains(s, "-")
	return hasBothCases || hasYear || isLeet || symbol.any(s)
}

var lowerOrDash = only(lowerChars + "-")

// lookOfLetters rates one word, or words that are joined by dashes or camel case.
func lookOfLetters(s string) look {
	switch {
	case strings.Contains(s, "-") && isSentence(strings.Split(s, "-")):
		return label
	case lowerOrDash.all(s) && len(s) >= minPhrase:
		return phrase
	case lowerOrDash.all(s):
		return word
	case dashed.all(s) && len(splitName(s)) >= 4:
		return phrase
	}
	return label
}

// sentenceWords are found in messages and help texts, and seldom in a passphrase.
var sentenceWords = setOf(`a an the is are was be must should not no to of for in on or and with you your this that please enter
	at least characters required invalid wrong incorrect de la le el der die das`)

func isSentence(words []string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return sentenceWords[strings.Trim(w, ".,:!?")] })
}

// isAppPassword recognises the four groups of four random letters that Google gives a mail client.
func isAppPassword(words []string) bool {
	isOtherLength := func(w string) bool { return len(w) != 4 }
	return len(words) == 4 && !slices.ContainsFunc(words, isOtherLength) && oddPairs(strings.Join(words, " ")) >= 3
}

// lookOfWords tells a passphrase from a sentence or a piece of a command.
func lookOfWords(s string) look {
	const recoveryWords = 12 // of a wallet's recovery phrase
	words := strings.Fields(strings.ToLower(s))
	isPlain := lower.all(strings.ReplaceAll(s, " ", ""))
	switch {
	case isPlain && len(words) >= recoveryWords && !has.AnyPart(s, " the ", " a ", " to ", " is "):
		return mixed
	case isPlain && isAppPassword(words):
		return mixed
	case isSentence(words) || s[0] == '-' || has.AnyPart(s, " $", "assword"):
		return noSecret
	case isPlain && len(words) >= 4, digit.any(s) && isRandom(s):
		return phrase
	}
	return label
}
