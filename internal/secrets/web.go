package secrets

import "strings"

// urlPassword finds the password in scheme://user:password@host.
func urlPassword(text string, at int) secret {
	from := run(text, at+1, func(c byte) bool { return c == '/' })
	authority := text[from:peek(text, from, func(c byte) bool { return isBare(c) && c != '/' && c != '<' })]
	colon, host := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	if colon < 0 || host < colon || strings.ContainsAny(authority[:colon], "?#[,") {
		return secret{}
	}
	password := authority[colon+1 : host]
	// In host:8080?to=a@b the colon starts a port.
	if port := run(password, 0, isDigit); port > 0 && port < len(password) && strings.IndexByte("?#,)", password[port]) >= 0 {
		return secret{}
	}
	if len(password) < 3 || placeholder(password) {
		return secret{}
	}
	return secret{"a password in a URL", from + colon + 1, from + host}
}

// bearer finds the token after the word Bearer, with or without a header's name.
func bearer(text string, at int) secret {
	return credential(text, at+len("bearer "), 16)
}

// authorization finds the credential of an Authorization header, in any scheme.
func authorization(text string, at int) secret {
	from, _, ok := valueStart(text, at+len("authorization"), ":=,")
	if !ok {
		return secret{}
	}
	scheme := peek(text, from, isAlnum)
	if strings.HasPrefix(text[scheme:], " ") && oneOf(strings.ToLower(text[from:scheme]), " basic bearer token bot apikey key negotiate ") {
		return credential(text, scheme+1, 8)
	}
	return credential(text, from, 20)
}

func credential(text string, from, shortest int) secret {
	token := strings.TrimRight(text[from:peek(text, from, isToken)], ".")
	if len(token) < shortest || !opaque(token) && !strings.HasSuffix(token, "=") || placeholder(token) {
		return secret{}
	}
	return secret{"an authorization token", from, from + len(strings.TrimRight(text[from:run(text, from, isToken)], "."))}
}
