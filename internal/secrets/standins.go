package secrets

import (
	"path"
	"strings"

	"smol/internal/has"
)

var (
	// standInValues are what documentation and development set-ups use for a secret, and what settings about one say.
	standInValues = setOf(`pass passwd password mypassword mysecretpassword mypass pwd pw secret mysecret token key apikey api_key api-key
		test testing admin root user username guest postgres mysql redis rabbitmq minioadmin
		foo bar baz foobar abc123 123abc xxx xxxx x-oauth-basic
		none null nil true false yes no on off undefined unknown empty blank default value auto always never prompt stdin
		required optional enabled disabled missing invalid incorrect unset hidden masked filtered removed deleted omitted
		hashed encrypted generated sensitive string boolean confirmation current-password new-password same-origin
		not-needed not-set not-required not-necessary no-key-required sk-no-key-required no-key-needed not-a-real-key
		does-not-matter lm-studio token-abc123 ollama-local`)

	// standInWords mark a value that is not random as an example, when they are a word of it.
	standInWords = setOf("your my here todo tbd insert replace change generate dummy fake sample test mock stub")

	// standInParts do so anywhere. They are too long to occur in a key by chance.
	standInParts = strings.Fields(`xxxxx example placeholder redacted changeme change-me change_me changethis change-this change_this
		changeit replaceme yourkey yourapi yourtoken yourpass yoursecret *** ... … •••`)

	// templates are the pairs that surround a variable inside a string.
	templates = [][2]string{{"${", "}"}, {"{{", "}}"}, {"$(", ")"}, {"#{", "}"}, {"%(", ")"}, {"%{", "}"}, {"<%", "%>"}}

	// publicPrefixes start values that point to a secret, are derived from one, or are meant to be published.
	publicPrefixes = strings.Fields(`arn: vault: ssm: secretsmanager: env: file: classpath: ref+ ENC( ENC[ $ANSIBLE_VAULT @Microsoft.
		$2a$ $2b$ $2y$ $argon2 $scrypt $pbkdf2 $apr1$ $1$ $5$ $6$ $y$ pbkdf2 scrypt: {SHA} {SSHA} {bcrypt} SCRAM-SHA-
		sha1- sha256- sha384- sha512- sha256: SHA256: pk_live_ pk_test_ ssh-rsa ssh-ed25519 ecdsa-sha2- age1 -- =`)

	// termsWithNumbers start the names of algorithms, encodings and types, such as base64 and Uint8Array.
	termsWithNumbers = setOf("argon base sha md utf aes rsa hs rs es ed oauth uint int float bytes varchar char ipv tls scram hmac iso")

	fileEndings = setOf(`.pem .key .crt .pub .p8 .p12 .pfx .jks .keystore .gpg .asc .enc .env .txt .json .yaml .yml .toml .ini .conf .xml
		.md .html .css .js .ts .tsx .go .py .rb .php .sh .png .svg .com .org .net .io .local`)
)

// isStandIn reports whether a value only stands for a secret: an example, a mask or a reference to a variable.
func isStandIn(value string) bool {
	if value == "" || strings.Count(value, value[:1]) == len(value) || isReference(value) {
		return true
	}
	lowered := strings.ToLower(value)
	if standInValues[lowered] || has.AnyPart(lowered, standInParts...) {
		return true
	}
	for w := range strings.FieldsFuncSeq(lowered, func(r rune) bool { return r == '-' || r == '_' || r == ' ' }) {
		if standInWords[w] {
			return !symbol.any(value) && (!digit.any(value) || oddPairs(value) < 3)
		}
	}
	return false
}

var (
	upperOrUnderscore = only(upperChars + "_")
	variableChar      = only(alnumChars + "_-.:$%@/")
)

// isReference recognises <key>, {key}, [key], $KEY, %KEY%, %s, API_KEY and templates.
func isReference(value string) bool {
	for _, pair := range templates {
		if _, rest, ok := strings.Cut(value, pair[0]); ok && (strings.HasPrefix(value, pair[0]) || closesSoon(rest, pair[1])) {
			return true
		}
	}
	if i := strings.IndexByte("<{[(", value[0]); i >= 0 {
		return !isRandom(value) || value[len(value)-1] == ">}])"[i]
	}
	if value[0] == '$' || value[0] == '%' {
		return variableChar.all(value) && !isRandom(value[1:])
	}
	name := strings.TrimRight(value, digitChars)
	return strings.Contains(name, "_") && upperOrUnderscore.all(name)
}

// closesSoon reports whether rest has a variable's name and then the closer. By chance, a random value may have an opener.
func closesSoon(rest, closer string) bool {
	inside, _, ok := strings.Cut(rest, closer)
	return ok && !isRandom(inside)
}

// isOtherData reports whether a value is of a kind that is no secret: an address, a path, a hash, a pattern or a version.
func isOtherData(value string) bool {
	if has.AnyPrefix(value, publicPrefixes...) || strings.Contains(value, "://") || isPath(value) || isPattern(value) {
		return true
	}
	const longestNumber, walletAddress = 18, 42
	isHexData := strings.HasPrefix(value, "0x") && hex.all(value[2:]) && (len(value) <= longestNumber || len(value) == walletAddress)
	return isHexData || isVersionOrDate(value) || isTerm(value)
}

var (
	pathChar      = only(alnumChars + "_-./@~:*")
	lowerPathChar = only(lowerChars + digitChars + "_-./@:")
)

// isPath also holds for a host's name and an email address.
func isPath(value string) bool {
	switch {
	case has.AnyPrefix(value, "~/", "./", "../"):
		return true
	case value[0] == '/': // So does one base64 value in 64.
		return !base64Char.all(value) || !isRandom(value) || len(value) < 20
	case !pathChar.all(value):
		return false
	}
	if user, host, ok := strings.Cut(value, "@"); ok && len(user) > 1 && strings.Contains(host, ".") {
		return lowerPathChar.all(value) && lower.all(path.Ext(host)[1:])
	}
	file, _, _ := strings.Cut(value, ":")
	return fileEndings[path.Ext(file)] || strings.Contains(value, "/") && lowerPathChar.all(value) && !isRandom(value)
}

// isPattern recognises regular expressions, selectors, format strings and rules such as required|min:8.
func isPattern(value string) bool {
	if has.AnyPart(value, "(?=", "(?:", "a-z]", "A-Z]", "0-9]", "[^", ",}") {
		return true
	}
	isSelector := (value[0] == '#' || value[0] == '@') && lowerPathChar.all(value[1:]) && !digit.any(value)
	return isSelector || !isRandom(value) && has.AnyPart(value, "|", "%s", "%v", "%d", "%q", "min:", "max:", "=", "{", "[", "()")
}

var versionChar = only(digitChars + ".-:^~<>=vxTZ+")

func isVersionOrDate(value string) bool {
	number := value[:versionChar.prefix(value)]
	separators := strings.Count(number, ".") + strings.Count(number, "-")
	return separators >= 2 && len(number) >= len("1.2.3") && (len(number) == len(value) || strings.Count(number, ".") == 2 && len(value) < 24)
}

func isTerm(value string) bool {
	n := letter.prefix(value)
	return n < len(value) && termsWithNumbers[strings.ToLower(value[:n])] && !symbol.any(value) && oddPairs(value) < 5
}
