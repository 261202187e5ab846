package secrets

import "strings"

const (
	// nameEndings are the last words of names that may hold a secret.
	nameEndings = "key key_base token secret password passwd passphrase pass pwd auth credentials"
	// secretKeys are the kinds of key that are secret, of all that code calls a key.
	secretKeys = "api secret access private auth account master signing encryption license subscription service admin"
	// publicNames are parts of names whose random-looking values are ids.
	publicNames = "public publishable cache idempotency primary partition page next continuation cursor sync gpg" +
		" starting sequence requesttoken request-token clienttoken client-token locktoken changetoken change-token"
)

// A setting is a name with a value, as in a .env file, JSON, YAML, code, a
// flag or a query string.
type setting struct {
	name, ending, value string
	quoted              bool
	shell               bool // NAME=value or --name=value, where a bare word is no variable
}

// assignment finds the value given to a name with that ending.
func assignment(ending string) func(string, int) secret {
	return func(text string, at int) secret {
		nameEnd := at + len(ending)
		if nameEnd == len(text) || isWord(text[nameEnd]) {
			return secret{}
		}
		from, quote, assigned := valueStart(text, nameEnd, ":=")
		if !assigned && text[nameEnd] != ' ' {
			return secret{}
		}
		s := setting{name: text[nameStart(text, at):nameEnd], ending: ending, quoted: quote != 0}
		flag := strings.HasPrefix(s.name, "--")
		if !assigned {
			if !flag {
				return statement(text, at, ending)
			}
			from, quote = afterQuote(text, nameEnd+1)
			s.quoted = quote != 0
		}
		s.shell = text[nameEnd] == '=' && peek(text, nameEnd+1, isBlank) == nameEnd+1 && (flag || s.name == strings.ToUpper(s.name))
		class := s.alphabet(quote)
		s.value = s.trim(text[from:peek(text, from, class)])
		if !s.secret() {
			return secret{}
		}
		return secret{"the value of " + s.name, from, from + len(s.trim(text[from:run(text, from, class)]))}
	}
}

// statement finds the value in a sentence such as "the API key is …". Any word
// may follow "is", so this one has to be plainly random.
func statement(text string, at int, ending string) secret {
	nameEnd := at + len(ending)
	if !strings.HasPrefix(text[nameEnd:], " is ") {
		return secret{}
	}
	from, _ := afterQuote(text, nameEnd+len(" is "))
	wordBefore := nameStart(text, max(0, nameStart(text, at)-1))
	s := setting{name: text[wordBefore:nameEnd], ending: ending}
	class := s.alphabet(0)
	if s.value = s.trim(text[from:peek(text, from, class)]); randomness(s.value) < plainlyRandom || !s.secret() {
		return secret{}
	}
	return secret{"a " + ending, from, from + len(s.trim(text[from:run(text, from, class)]))}
}

// nameStart goes back from a name's last word to its first.
func nameStart(text string, at int) int {
	for limit := max(0, at-64); at > limit && isWord(text[at-1]); at-- {
		if at >= 2 && text[at-2] == '\\' && isLower(text[at-1]) {
			break
		}
	}
	return at
}

// valueStart steps from the end of a name over one of the signs, and over the
// quotes on both sides of it. A comparison or a C++ scope is no assignment.
func valueStart(text string, at int, signs string) (from int, quote byte, ok bool) {
	at, _ = afterQuote(text, at)
	if strings.HasPrefix(text[at:], "]") {
		at++
	} else if strings.HasPrefix(text[at:], "**:") { // a bold label in Markdown
		at += 2
	}
	at = peek(text, at, isBlank)
	if at+1 >= len(text) || strings.IndexByte(signs, text[at]) < 0 || text[at+1] == text[at] {
		return 0, 0, false
	}
	if sign := text[at : at+2]; sign == ":=" || sign == "=>" {
		at++
	} else if strings.HasPrefix(text[at:], ":** ") {
		at += 2
	}
	from, quote = afterQuote(text, peek(text, at+1, isBlank))
	return from, quote, true
}

// afterQuote steps over a quote, however deeply it is escaped.
func afterQuote(text string, at int) (end int, quote byte) {
	end = peek(text, at, func(c byte) bool { return c == '\\' })
	if end < len(text) && isQuote(text[end]) {
		return end + 1, text[end]
	}
	return at, 0
}

// alphabet gives the bytes that the value may hold.
func (s setting) alphabet(quote byte) func(byte) bool {
	switch {
	case s.quoted && s.shell:
		return func(c byte) bool { return c >= ' ' && c != '\\' && c != '"' && c != quote }
	case s.quoted || s.shell:
		return isBare
	}
	return func(c byte) bool { return isBare(c) && c != '&' && c != ';' && c != ',' && c != '<' }
}

// trim drops the punctuation of the sentence or code around a bare value.
func (s setting) trim(value string) string {
	if s.quoted || strings.HasSuffix(value, "...") {
		return value
	}
	return strings.TrimRight(value, ".,;:)]}")
}

// secret weighs the name against the value: the plainer the name's meaning,
// the less random the value has to look.
func (s setting) secret() bool {
	if len(s.value) < 6 || !s.literal() {
		return false
	}
	name := strings.ToLower(s.name)
	capitals := s.name == strings.ToUpper(s.name)
	var likely bool
	switch s.ending {
	case "pass", "pwd":
		stem := s.name[:len(s.name)-len(s.ending)]
		likely = (strings.HasSuffix(stem, "_") || s.name == "Pwd" || s.name == "pass" && s.quoted) && s.password() && !s.words()
	case "password", "passwd", "passphrase":
		likely = s.password()
	case "key", "key_base":
		if containsAny(name, secretKeys) {
			likely = s.token(true)
		} else {
			likely = capitals && name != "key" && s.token(false)
		}
	default:
		likely = s.token(s.ending == "secret" || s.ending == "token" && capitals)
	}
	return likely && !containsAny(name, publicNames) && !placeholder(s.value)
}

// literal rules out paths, addresses and expressions.
func (s setting) literal() bool {
	v := s.value
	if strings.Contains(v, "://") || strings.HasPrefix(v, "~/") || strings.HasPrefix(v, "./") || strings.HasPrefix(v, "../") || strings.HasPrefix(v, "--") ||
		strings.HasPrefix(v, "arn:") {
		return false
	}
	if v[0] == '/' && (len(v) < 40 || strings.Contains(v, ".") || !generated(v)) {
		return false
	}
	if s.quoted {
		return true
	}
	if _, rest, _ := strings.Cut(v, ","); strings.Contains(rest, "=") { // minified code
		return false
	}
	if head := run(v, 0, isDotted); head < len(v) && strings.IndexByte("([{", v[head]) >= 0 && (!s.shell || !generated(v)) {
		return false
	}
	return s.shell && !containsAny(v, "process.env os.environ") || !s.shell && s.unlikeCode()
}

// unlikeCode reports whether a bare value could not be a number or the name of
// a variable, field or type.
func (s setting) unlikeCode() bool {
	v := s.value
	if strings.HasPrefix(v, "0x") && len(v) < 32 || v[0] == '*' || v[0] == '!' || strings.Contains(v, "::") || strings.Contains(v, "->") {
		return false
	}
	if containsAny(v, "Key Token Secret _key _token _secret") {
		return false
	}
	if strings.Contains(v, ".") {
		return len(v) >= 32 && generated(v)
	}
	return generated(v) || !containsAny(strings.ToLower(v), "pass pwd key token secret") && (isDigit(v[len(v)-1]) || strings.ContainsAny(v, "!@#"))
}

// words reports whether the value is made only of letters and what joins them.
func (s setting) words() bool {
	return !generated(s.value) && !strings.ContainsAny(s.value, "0123456789!@#$%^&*+=")
}

func (s setting) password() bool {
	if s.shell || !s.words() {
		return true
	}
	// Labels and constants repeat the word: {"password": "Password:"}, RESET_PASSWORD = "resetPassword".
	lower := strings.ToLower(s.value)
	return len(lower) >= 12 && run(lower, 0, isWord) == len(lower) && !strings.Contains(lower, "pass")
}

func (s setting) token(plainName bool) bool {
	if !plainName {
		return len(s.value) >= 16 && opaque(s.value) && !strings.Contains(s.value, " ")
	}
	if s.shell {
		return len(s.value) >= 8 && !s.words() || len(s.value) >= 16
	}
	return len(s.value) >= 12 && opaque(s.value)
}
