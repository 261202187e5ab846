package secrets

import (
	"strings"

	"smol/internal/has"
)

var (
	// variableWords are common names of variables, which stay names with a digit after them.
	variableWords = setOf("result value input output param arg data field text string temp user hash item entry buffer config option")
	// typeWords end the names of types, which follow a colon too.
	typeWords = setOf("str type ref bytes schema column var")
	// codeWords are found in the names of variables that hold a password, and seldom in a password.
	codeWords = setOf("new old current hashed encrypted encoded plain raw confirm confirmation valid invalid")
	// bitSizes end the names of types and algorithms. Any other number of two digits or more ends a password.
	bitSizes = setOf("16 32 64 128 256 384 512 1024 2048 4096 25519")

	memberChar = only(alnumChars + "_.$")
)

// mentionsSecret reports whether a value has a secret's name in it, as labels and variables do.
func mentionsSecret(value string) bool {
	return has.AnyPart(strings.ToLower(value), "pass", "pwd", "key", "token", "secret", "cred")
}

// isExpression reports whether a value without quotes is a call, an index, a member or a scoped name.
func isExpression(value string) bool {
	if strings.HasPrefix(value, "[]") {
		return true
	}
	value = strings.TrimLeft(value, "*&!@:([")
	head := value[:memberChar.prefix(value)]
	if head == "" || digit[head[0]] || isRandom(head) && longestRun(head) >= minPhrase {
		return false
	}
	if has.AnyPrefix(value[len(head):], "(", "[", "{", "<", "::", "->", "?.", "!.", "!(", "++") {
		return len(head) > 3 && !digit.any(head) || !isRandom(value) || strings.Contains(head, ".")
	}
	_, member, isMember := strings.Cut(head, ".")
	endsThere := strings.Trim(value[len(head):], "!?") == ""
	return isMember && endsThere && member != "" && !digit[member[0]] && !endsInNumber(head)
}

// isVariable reports whether a word without quotes is more likely a name in code than a password in a settings file.
func isVariable(value string) bool {
	name := strings.TrimRight(strings.TrimLeft(value, "*&!@:-"), "!?")
	switch {
	case name == "" || digit.all(name) || strings.HasPrefix(name, "0x") && len(name) < 32:
		return true
	case !identifier.all(name) || digit[name[0]] || endsInNumber(name), strings.HasSuffix(value, "!") && digit.any(name):
		return false
	case mentionsSecret(name):
		return oddPairs(name) < 6 || oddPairs(name)*5 < len(name)*2
	case isRandom(name) && (digit.any(name) || len(name) >= minPhrase):
		return false
	case value != name:
		return oddPairs(name) < 3
	}
	// What is left is a password only if it is one word, as hunter2 and s3cret are.
	words := splitName(name)
	isCamelOrSnake := upper.any(name[1:]) || strings.Contains(name, "_")
	return variableWords[words[0]] || isCamelOrSnake && oddPairs(name) < 3
}

// endsInNumber reports whether a name ends as Winter2026 does.
func endsInNumber(name string) bool {
	number := name[len(name)-digit.suffix(name):]
	return len(number) >= 2 && !bitSizes[number]
}
