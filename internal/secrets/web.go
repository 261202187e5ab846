package secrets

import (
	"slices"
	"strings"

	"smol/internal/has"
)

func webRules() []rule {
	return slices.Concat(
		rulesFor(`://,:\/\/`, findURLPassword),
		rulesFor("@tcp(,@unix(", findDSNPassword),
		rulesFor("oracle:thin:", findOraclePassword),
		rulesFor("bearer ", func(s *scan, _, end int) { findCredential(s, s.cursor(end), 16) }),
		rulesFor("authorization", findAuthorization),
		rulesFor("cookie, -b ", findCookies),
		rulesFor("sig=,signature=", findSignature),
		rulesFor("?key=,&key=,026key=,?code=,&code=,appid=", findParameter),
		rulesFor("sessionid=,SESSID=,.sid=", findSession),
	)
}

var (
	userChar     = except(" \"'`\\/:@<?#[,")
	passwordChar = except(" \"'`\\")
	hostChar     = only(alnumChars + "-._[$<{%/")
)

// findURLPassword finds the password in scheme://user:password@host, or a token in the user's place.
func findURLPassword(s *scan, _, end int) {
	c := s.cursor(end)
	user := value{start: c.at, syntax: data, delimited: true}
	c.skip(userChar)
	user.end = c.at
	if c.take("@", ":x-oauth-basic@", ":@") {
		s.check("a token in a URL", user, need{random, 20})
		if user.end-user.start > 0 && s.text[user.end] == '@' { // The user may be an email address.
			c.skip(userChar)
		}
	}
	if !c.take(":") {
		return
	}
	start := c.at
	rest := c.skip(passwordChar)
	if length := passwordLength(rest); length > 0 {
		s.check("a password in a URL", value{start: start, end: start + length, syntax: data, delimited: true}, need{label, 3})
	}
}

// passwordLength finds the @ that ends a password, which people often leave with an @ or a slash in it.
func passwordLength(rest string) int {
	first := strings.IndexByte(rest, '@')
	if first < 0 {
		return 0
	}
	// In host:8080/a@b and host:$PORT?to=a@b the colon starts a port.
	if port := digit.prefix(rest); port > 0 && strings.IndexByte("/?#,)", rest[port]) >= 0 || rest[0] == '/' {
		return 0
	}
	authority := rest
	if end := strings.IndexAny(rest[first:], "/,<"); end >= 0 {
		authority = rest[:first+end]
	}
	last := strings.LastIndexByte(authority, '@')
	if last+1 < len(rest) && !hostChar[rest[last+1]] {
		return 0
	}
	return last
}

// findDSNPassword finds the password in Go's user:password@tcp(host).
func findDSNPassword(s *scan, start, _ int) {
	login := s.cursor(start).wordBefore(passwordChar)
	v := value{start: start - len(login), end: start, syntax: data, delimited: true}
	if _, rest, ok := strings.Cut(login, "://"); ok {
		v.start = start - len(rest)
	}
	s.check("a password in a connection string", v.after(s.text, ':'), need{label, 3})
}

// findOraclePassword finds the password in jdbc:oracle:thin:user/password@host.
func findOraclePassword(s *scan, _, end int) {
	c := s.cursor(end)
	if at := strings.LastIndexByte(c.skip(passwordChar), '@'); at > 0 {
		v := value{start: end, end: end + at, syntax: data, delimited: true}
		s.check("a password in a connection string", v.after(s.text, '/'), anyPassword)
	}
}

// findAuthorization finds the credential of an Authorization header, in any scheme.
func findAuthorization(s *scan, _, end int) {
	c := s.cursor(end)
	c.quote()
	c.take("]")
	c.skip(blank)
	c.take("=>", ":", "=", ",")
	c.skip(blank)
	c.quote()
	if c.at == end {
		return
	}
	scheme := c
	if name := scheme.skip(dashed); len(name) <= len("Zoho-oauthtoken") && scheme.take(" ") {
		findCredential(s, scheme, 8)
		return
	}
	findCredential(s, c, 20)
}

func findCredential(s *scan, c cursor, shortest int) {
	start := c.at
	token := strings.TrimRight(c.skip(tokenChar), ".")
	v := value{start: start, end: start + len(token), syntax: data, delimited: true}
	if strings.Contains(strings.TrimRight(token, "="), "=") || quoteChar[c.peek()] && isParameterName(token) {
		return // a parameter, such as realm="api"
	}
	if len(token) >= shortest && isBasicLogin(token) {
		s.add("an authorization token", v.start, v.end)
		return
	}
	s.check("an authorization token", v, need{random, shortest})
}

func isParameterName(token string) bool {
	name, ok := strings.CutSuffix(token, "=")
	return ok && !digit.any(name) && !upper.any(name)
}

var cookieChar = except(" \"'`\\;,")

// findCookies finds the values in a Cookie or Set-Cookie header that could be a session.
func findCookies(s *scan, _, end int) {
	const maxCookies = 32
	c := s.cursor(end)
	c.quote()
	c.take("]")
	c.skip(blank)
	c.take(":", "=", ",")
	for range maxCookies {
		c.skip(blank)
		c.quote()
		name := strings.ToLower(c.skip(dotted))
		if name == "" || !c.take("=") {
			return
		}
		v := value{start: c.at, syntax: data, delimited: true}
		c.skip(cookieChar)
		v.end = c.at
		wanted := need{random, 20}
		if has.AnyPart(name, "sess", "sid", "auth", "token", "jwt", "remember") {
			wanted = need{mixed, 8}
		}
		if name[0] != '_' || wanted.look == mixed { // Analytics cookies such as _ga identify, but open nothing.
			s.check("a cookie", v, wanted)
		}
		if !c.take(";") {
			return
		}
	}
}

var parameterChar = only(alnumChars + "_-.+/=~%")

// findParameter finds a random value of a parameter in a URL or a cookie.
func findParameter(s *scan, _, end int) {
	c := s.cursor(end)
	c.skip(parameterChar)
	s.check("a secret in a URL", value{start: end, end: c.at, syntax: data, delimited: true}, need{random, 20})
}

// findSignature finds the signature that makes a URL a key to a file.
func findSignature(s *scan, start, end int) {
	if startsWord(s.text, start) || strings.HasSuffix(s.text[:start], "Access") {
		findParameter(s, start, end)
	}
}

// findSession finds a web framework's session cookie. A sessionId in camel case is an id, and opens nothing.
func findSession(s *scan, start, end int) {
	if !strings.HasSuffix(s.text[start:end], "nId=") && !strings.HasSuffix(s.text[start:end], "nID=") {
		findParameter(s, start, end)
	}
}
