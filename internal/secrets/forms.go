package secrets

import (
	"slices"
	"strings"

	"smol/internal/has"
)

// forms are the ways in which a name is given a value. Each reads the place where its value
// would be, and returns the zero value if the text is not of that form.
var forms = []struct {
	read   func(name) value
	starts *class // the first byte after the name, its closing quote and blanks
}{
	{assignment, only("=:?|<%：")},                // password = P, "password": "P", --password=P
	{declaration, only(alnumChars + ":?[]*&")},   // password: str = "P"
	{fallback, only(":)|?o{.")},                  // env.PASSWORD || "P", ${PASSWORD:-P}
	{nextArgument, only("(,")},                   // getenv("PASSWORD", "P"), setPassword("P")
	{formField, only(`,'"`)},                     // get("[name=password]").type("P")
	{element, only(alnumChars + ">|")},           // <password>P</password>, | password | P |
	{nameAndValue, only("<,:{-\r\n\"tvdeapTVD")}, // name: PASSWORD, then value: P
	{nextWord, except("=:,()")},                  // --password P, ENV PASSWORD P, PASSWORD 'P'
	{column, only(",)")},                         // INSERT INTO users (name, password) VALUES ('ann', 'P')
	{sentence, only("foiwt(-→")},                 // the password is P
}

func nameRules() []rule {
	const cues = "pass,pwd,psk,rocommunity,senha,secret,mnemonic,token,key,auth,cred,_pat,salt,pepper"
	return slices.Concat(
		rulesFor(cues, findNamed),
		// Two letters are too few for a cue, so these have the byte after them.
		rulesFor(`pw ,pw=,pw:,pw",pw',pw\,pw_`, func(s *scan, start, end int) { findNamed(s, start, end-1) }),
		rulesFor("login: ,login with ,log in with ,sign in with ,credentials: ,credentials are ,creds: ,creds are ", findSpokenLogin),
		rulesFor("admin / ,root / ", func(s *scan, start, _ int) { findSpokenLogin(s, start, start) }),
		rulesFor("密码,密钥,パスワード,비밀번호,ароль,contraseña", findTranslated),
	)
}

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
	if c.sees(".", "/") { // a member or a path
		return
	}
	start -= len(s.cursor(start).wordBefore(dashed))
	tryForms(s, s.name(start, c.at))
}

// tryForms adds the first value that is given to the name and is secret enough for it.
func tryForms(s *scan, n name) {
	c := n.closed
	c.skip(blank)
	next := c.peek()
	for _, form := range forms {
		if !form.starts[next] {
			continue
		}
		v := form.read(n)
		// Reading the name costs most, so a value that would not do for any name is ruled out first.
		least := needs[accountPassword][v.syntax]
		if v.end-v.start < least.length || lookOf(unescaped(s.text[v.start:v.end])) < least.look {
			continue
		}
		m := meaningOf(n.text, n.owner())
		if m == nothing {
			return
		}
		if v.meets(s.text, needs[m][v.syntax]) {
			s.addValue("the value of "+n.text, v)
			return
		}
		if m == vague && v.syntax != prose && has.AnyPart(strings.ToLower(n.text), "auth", "cred") {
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

// findSpokenLogin finds the password in a sentence such as "log in with admin / P".
func findSpokenLogin(s *scan, _, end int) {
	c := s.cursor(end)
	if c.skip(loginChar) == "" || !c.take(" / ", "/", ":") {
		return
	}
	v := c.value(prose).as(prose)
	if written := s.text[v.start:v.end]; !strings.Contains(written, "/") && !isVariable(written) {
		s.check("a password", v, need{mixed, 8})
	}
}

// findTranslated finds the value given to the word for a password in another script.
func findTranslated(s *scan, start, end int) {
	n := s.name(start, end)
	s.check("a password", assignment(n), need{mixed, 6})
}
