package text

import "strings"

// Set returns the words of a list that spaces separate.
func Set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}
