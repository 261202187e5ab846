package secrets

import "strings"

const (
	// standInWords mark a value as an example when they are a word of it.
	standInWords = " your my here todo insert replace dummy fake sample "
	// standInParts do so anywhere. They are too long to occur in a key by chance.
	standInParts = "xxxxx example placeholder redacted changeme change-me change_me yourkey yourapi yourtoken yourpass yoursecret *** ... … ${ {{ $("
	// standIns are the whole values that documentation and development set-ups use.
	standIns = " pass passwd password mypassword pwd pw secret mysecret token key apikey api_key api-key test testing admin root user guest" +
		" postgres mysql redis foo bar baz xxx xxxx none null nil true false undefined required optional string not-needed "
)

// placeholder reports whether a value only stands for a secret: an example,
// a mask or a reference to a variable.
func placeholder(value string) bool {
	if value == "" || strings.Count(value, value[:1]) == len(value) || reference(value) {
		return true
	}
	lower := strings.ToLower(value)
	if oneOf(lower, standIns) || containsAny(lower, standInParts) {
		return true
	}
	for word := range strings.FieldsFuncSeq(lower, func(r rune) bool { return r == '-' || r == '_' || r == ' ' }) {
		if oneOf(word, standInWords) {
			return !strings.ContainsAny(value, "0123456789") || !generated(value)
		}
	}
	return false
}

// reference recognises <key>, {key}, [key], $KEY, %KEY%, %s and API_KEY.
func reference(value string) bool {
	switch value[0] {
	case '<', '{', '[', '(':
		return true
	case '$', '%':
		name := strings.Trim(value, "$%")
		return !generated(name) && run(name, 0, func(c byte) bool { return isDotted(c) || c == ':' }) == len(name)
	}
	return strings.Contains(value, "_") && run(value, 0, func(c byte) bool { return isUpper(c) || c == '_' }) == len(value)
}

// plainlyRandom is a randomness that names such as Argon2id do not reach.
const plainlyRandom = 7

// generated reports whether a value looks drawn at random.
func generated(value string) bool {
	score := randomness(value)
	return score >= plainlyRandom || score >= 5 && score*5 >= len(value)
}

// randomness grows as a value moves between letters and digits, or into upper
// case, which names and words seldom do.
func randomness(value string) (score int) {
	for i := 1; i < len(value); i++ {
		switch a, b := value[i-1], value[i]; {
		case !isAlnum(a) || !isAlnum(b):
		case isDigit(a) != isDigit(b):
			score += 3
		case isLower(a) && isUpper(b):
			score++
		}
	}
	return score
}

// opaque is a weaker sign than generated, for where the context already points
// to a secret: it also holds for a long unbroken run with a digit in it.
func opaque(value string) bool {
	for start := 0; start < len(value); start++ {
		end := run(value, start, isAlnum)
		if end-start >= 12 && strings.ContainsAny(value[start:end], "0123456789") {
			return true
		}
		start = end
	}
	return generated(value)
}
