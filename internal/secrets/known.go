package secrets

import "strings"

// A Redactor applies the rules together with exact values that are known to be
// keys. A value that holds another comes before it. The nil Redactor knows none.
type Redactor []string

// Redact replaces each secret and each known value with Mark.
func (r Redactor) Redact(text string) string { return Redact(text, r...) }

// Check reports why text must not be stored, as the function Check does.
func (r Redactor) Check(text string) error { return Check(text, r...) }

// Mask replaces the known values alone. It is for text that a model may have to edit.
func (r Redactor) Mask(text string) string {
	for _, value := range r {
		if strings.Contains(text, value) && IsKey(value) {
			text = strings.ReplaceAll(text, value, Mark)
		}
	}
	return text
}

const (
	// minKey is the length of the shortest value that is looked for in all text.
	minKey = 8
	// minWordKey is that length for a value of letters alone, which could be a word.
	minWordKey = 12
	// localKeys are what the manuals of local model servers tell their users to set.
	localKeys = " sk-no-key-required no-key-required not-required not-necessary no-key-needed token-abc123 ollama-local" +
		" sk-1234567890 not-a-real-key does-not-matter doesnt-matter lm-studio-key "
)

// IsKey reports whether a value that stands where a key belongs is worth hiding
// wherever it occurs. A stand-in such as lm-studio is not, nor is a path or a
// number: hiding those would garble ordinary text.
func IsKey(value string) bool {
	if len(value) < minKey || placeholder(value) || oneOf(strings.ToLower(value), localKeys) {
		return false
	}
	s := setting{value: value, quoted: true}
	isNumber := run(value, 0, isDigit) == len(value)
	return s.literal() && (len(value) >= minWordKey || !s.words() && !isNumber)
}

// IsName reports whether a name, such as DB_PASSWORD_PROD, says that its value is a secret.
func IsName(name string) bool {
	const (
		secretWords = " key apikey token secret password passwd passphrase pass pwd credentials "
		publicWords = " file path dir url id name public limit length timeout gpg "
	)
	words := strings.Split(strings.ToLower(name), "_")
	found := false
	for _, word := range words {
		if oneOf(word, publicWords) {
			return false
		}
		found = found || oneOf(word, secretWords) || strings.HasSuffix(word, "password")
	}
	return found && name != "PWD"
}

// IsVariable reports whether an environment variable holds a secret or unlocks
// one: by its name, or by its value, as with a password in a URL.
func IsVariable(name, value string) bool {
	upper := strings.ToUpper(name)
	unlocks := strings.HasSuffix(upper, "AUTH_SOCK") || strings.HasSuffix(upper, "_KEY_ID")
	return unlocks || IsName(name) || !next(name+"="+value, 0).none()
}
