package secrets

import (
	"slices"
	"strings"
)

func formatRules() []rule {
	return slices.Concat(
		rulesFor("-BEGIN ", findPrivateKey),
		rulesFor("LS0tLS1CRUdJTi", findEncodedPrivateKey),
		rulesFor("Private-Lines: ", findPuttyKey),
		rulesFor(":543,:643,:654,:2506,:*:", findPgpass),
		rulesFor(":$apr1$,:$2a$,:$2b$,:$2y$,:$1$,:$5$,:$6$,:$y$", findPasswordHash),
		rulesFor("identified ", findSQLPassword),
		rulesFor(`auth":,auth\":,_auth=,_auth =`, findEncodedLogin),
		rulesFor("Secret", findKubernetesSecret),
	)
}

var loginChar = only(alnumChars + "_-.@$+")

// isBasicLogin reports whether a value is user:password in base64.
func isBasicLogin(encoded string) bool {
	user, password, ok := strings.Cut(decodeStart(encoded), ":")
	return ok && loginChar.all(user) && lineChar.all(password) && len(password) >= 3
}

// findEncodedLogin finds the login in Docker's config.json and in .npmrc.
func findEncodedLogin(s *scan, _, end int) {
	c := s.cursor(end)
	c.skip(blank)
	c.quote()
	start := c.at
	if encoded := c.skip(base64Char); len(encoded) >= 8 && isBasicLogin(encoded) {
		c.skipAll(base64Char)
		s.add("a registry login", start, c.at)
	}
}

var pgpassField = only(alnumChars + "_-.*@")

// findPgpass finds the last field of host:port:database:user:password.
func findPgpass(s *scan, start, _ int) {
	host := s.cursor(start).wordBefore(pgpassField)
	c := s.cursor(start + 1)
	port := c.skip(pgpassField)
	if host == "" || port != "*" && !digit.all(port) {
		return
	}
	for range 2 { // the database and the user
		if !c.take(":") || isShortHex(c.skip(pgpassField)) {
			return
		}
	}
	if !c.take(":") {
		return
	}
	v := value{start: c.at, syntax: data, delimited: true}
	written := c.skip(bareChar)
	v.end = c.at
	if !strings.Contains(written, ":") && (c.endsLine() || quoteChar[c.peek()]) {
		s.check("a password of .pgpass", v, anyPassword)
	}
}

// isShortHex recognises a field of a time or of an IPv6 address.
func isShortHex(s string) bool { return len(s) <= 4 && hex.all(s) && s != "db" }

var hashChar = only(alnumChars + "$./=")

// findPasswordHash finds the hash after a user's name, as in .htpasswd and /etc/shadow.
func findPasswordHash(s *scan, start, _ int) {
	c := s.cursor(start + 1)
	if hash := c.skip(hashChar); len(hash) >= 26 && isRandom(hash) && s.cursor(start).wordBefore(dotted) != "" {
		s.add("a password's hash", start+1, c.at)
	}
}

// findSQLPassword finds the password in IDENTIFIED BY 'P', with or without WITH and a plugin.
func findSQLPassword(s *scan, start, end int) {
	c := s.cursor(end)
	if c.take("with ") {
		c.skip(bareChar)
		c.skip(blank)
	}
	if !c.take("by ") {
		return
	}
	v := c.value(data)
	inCapitals := upper[s.text[start+1]]
	switch {
	case inCapitals && v.delimited:
		s.check("a password in SQL", v, anyPassword)
	case inCapitals || c.sees(";"): // Otherwise it may be a sentence.
		s.check("a password in SQL", v, likePassword)
	}
}

// findKubernetesSecret finds the values under the data of a Secret, which may stand before or after its kind.
func findKubernetesSecret(s *scan, start, end int) {
	const around = 2048
	kind := s.name(start, end)
	if !kind.follows("kind: ", `kind": `, `kind\": `) || letter[s.cursor(end).peek()] {
		return
	}
	// The manifest reaches from its apiVersion to that of the next one.
	before := s.text[max(0, start-around):start]
	from := start - len(before) + max(0, strings.LastIndex(before, "apiVersion"))
	after, _, _ := strings.Cut(s.text[end:min(len(s.text), end+around)], "apiVersion")
	after, _, _ = strings.Cut(after, "kind: ")
	c := cursor{s.text[:end+len(after)], from}
	dataIndent := -1
	for {
		c.skipAll(lineChar)
		indent, ok := c.lineBreak()
		if !ok {
			return
		}
		c.quote()
		field := c.skip(dotted)
		c.quote()
		if !c.take(":") {
			continue
		}
		c.skip(blank)
		switch {
		case dataIndent >= 0 && indent > dataIndent:
			s.check("a value of a Kubernetes Secret", c.value(data), need{mixed, 8})
		case field == "data" || field == "stringData":
			dataIndent = indent
		default:
			dataIndent = -1
		}
	}
}
