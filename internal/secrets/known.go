package secrets

import (
	"cmp"
	"slices"
	"strings"
)

// A Redactor applies the rules together with exact values that are known to be
// keys. A value that holds another comes before it. The nil Redactor knows none.
type Redactor []string

// With returns a Redactor that also knows those of the values which are keys.
func (r Redactor) With(values ...string) Redactor {
	all := slices.DeleteFunc(slices.Concat(r, values), func(value string) bool { return !IsKey(value) })
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(all)
}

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

func findKnown(text string, known []string) (found []secret) {
	for _, value := range known {
		if !strings.Contains(text, value) || !IsKey(value) {
			continue
		}
		for at := 0; ; at += len(value) {
			skipped := strings.Index(text[at:], value)
			if skipped < 0 {
				break
			}
			at += skipped
			found = append(found, secret{"one of your API keys", at, at + len(value)})
		}
	}
	return found
}

// minKey is the length of the shortest value that is looked for in all text.
const minKey = 8

// IsKey reports whether a value that stands where a key belongs is worth hiding
// wherever it occurs. A stand-in such as lm-studio is not, nor is a path or a
// single word: hiding those would garble ordinary text.
func IsKey(value string) bool {
	if len(value) < minKey || isStandIn(value) || isPath(value) || strings.Contains(value, "://") {
		return false
	}
	isWord := lookOf(value) < numbered && oddPairs(value) < 4 || digit.all(value)
	return len(value) >= minPhrase || !isWord
}

// IsName reports whether a variable's name, such as DB_PASSWORD_PROD, says that its value is a secret.
func IsName(name string) bool {
	return name != "PWD" && name != "OLDPWD" && meaningOf(name, "") > faint
}

// IsVariable reports whether an environment variable holds a secret or unlocks
// one: by its name, or by its value, as with a password in a URL.
func IsVariable(name, value string) bool {
	upperName := strings.ToUpper(name)
	unlocks := strings.HasSuffix(upperName, "AUTH_SOCK") || strings.HasSuffix(upperName, "_KEY_ID")
	m := meaningOf(name, "")
	isCount := m == vague && digit.all(value) // MAX_TOKENS
	return unlocks || m == faint || IsName(name) && !isCount || len(find(name+"="+value, nil)) > 0
}
