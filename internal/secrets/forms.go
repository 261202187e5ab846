package secrets

import (
	"slices"
	"strings"
)

// forms are the ways in which a name is given a value. Each reads the place where its value
// would be, and returns the zero value if the text is not of that form.
var forms = []func(name) value{
	assignment,   // password = P, "password": "P", --password=P
	declaration,  // password: str = "P"
	fallback,     // env.PASSWORD || "P", ${PASSWORD:-P}
	nextArgument, // getenv("PASSWORD", "P"), setPassword("P")
	element,      // <password>P</password>, | password | P |
	nameAndValue, // name: PASSWORD, then value: P
	nextWord,     // --password P, ENV PASSWORD P, PASSWORD 'P'
	column,       // INSERT INTO users (name, password) VALUES ('ann', 'P')
	sentence,     // the password is P
}

func nameRules() []rule {
	const cues = "pass,pwd,psk,rocommunity,senha,secret,mnemonic,token,key,auth,cred,_pat,salt,pepper"
	return slices.Concat(
		rulesFor(cues, findNamed),
		// Two letters are too few for a cue, so these have the byte after them.
		rulesFor(`pw ,pw=,pw:,pw",pw',pw\,pw_`, func(s *scan, start, end int) { findNamed(s, start, end-1) }),
		rulesFor("密码,密钥,パスワード,비밀번호,ароль,contraseña", findTranslated),
	)
}

// nameEnd holds the bytes with which some form starts. The last is the first of a full-width colon.
var nameEnd = only(" \t\r\n\"'`:=,()[]{}<>*?|%\xef")

// cueEndings may follow a cue within its word.
var cueEndings = []string{"word", "wort", "wd", "phrase", "code", "ential"}

// findNamed finds the whole name around a cue, and then its value.
func findNamed(s *scan, start, end int) {
	c := s.cursor(end)
	c.take(cueEndings...)
	inCapitals := upper[s.text[c.at-1]]
	if next := c.peek(); next == 's' || next == 'S' && inCapitals { // a plural
		c.step()
	}
	if next := c.peek(); lower[next] || upper[next] && inCapitals {
		return // The cue is part of another word, such as keyboard.
	}
	c.skipUpTo(dashed, c.at+longestName)
	if !nameEnd[c.peek()] {
		return
	}
	start -= len(s.cursor(start).wordBefore(dashed))
	tryForms(s, s.name(start, c.at))
}

// tryForms adds the first value that is given to the name and is secret enough for it.
func tryForms(s *scan, n name) {
	for _, form := range forms {
		v := form(n)
		if v.end-v.start < anyPassword.length {
			continue
		}
		if v.syntax == prose && lower.all(s.text[v.start:v.end]) {
			continue // the next word of a sentence
		}
		m := meaningOf(n.text, n.owner())
		if m == nothing {
			return
		}
		if v.meets(s.text, needs[m][v.syntax]) {
			s.addValue("the value of "+n.text, v)
			return
		}
		if m == vague && v.syntax != prose && containsAny(strings.ToLower(n.text), "auth", "cred") {
			findLogin(s, v)
		}
	}
}

// findLogin finds the password in a value such as admin:P or admin/P.
func findLogin(s *scan, v value) {
	c := s.cursor(v.start)
	if c.skip(dotted) != "" && c.take(":", "/") && c.at < v.end {
		v.start, v.syntax = c.at, prose
		s.check("a password", v, need{mixed, 8})
	}
}

// findTranslated finds the value given to the word for a password in another script.
func findTranslated(s *scan, start, end int) {
	n := s.name(start, end)
	s.check("a password", assignment(n), need{mixed, 6})
}
