package secrets

import (
	"strings"

	"smol/internal/has"
)

var (
	loginPasswordChar = except(" \"'`\\:/,;=()<>[]{}|")
	// notUsers are the words that stand before a colon and an address, or a package and its version.
	notUsers = setOf(`mailto email mail from to cc bcc author committer assignee owner contact id sip sips xmpp acct smtp cid
		sftp scp ssh serviceaccount group member npm jsr github workspace patch`)
)

// findLogins finds the passwords in user:password@host without a scheme. One byte is too little for a cue,
// so this has a pass of its own.
func findLogins(text string) (found []secret) {
	for at := 0; ; at++ {
		skipped := strings.IndexByte(text[at:], '@')
		if skipped < 0 {
			return found
		}
		at += skipped
		if v, wanted := loginAt(cursor{text, at}); v.end > 0 && v.meets(text, wanted) {
			found = append(found, secret{"a password in a connection string", v.start, v.end})
		}
	}
}

// loginAt returns what stands in the password's place before an @, and what it must look like to be one.
func loginAt(at cursor) (value, need) {
	v := value{start: at.at - len(at.wordBefore(loginPasswordChar)), end: at.at, syntax: data, delimited: true}
	if v.start < 2 || at.text[v.start-1] != ':' {
		return value{}, need{}
	}
	colon := cursor{at.text, v.start - 1}
	user := colon.wordBefore(dotted)
	isInLongerName := has.AnySuffix(at.text[:colon.at-len(user)], ":", "/")
	if !letter.any(user) || notUsers[strings.ToLower(user)] || isInLongerName {
		return value{}, need{}
	}
	at.step()
	host := strings.TrimRight(at.skip(dotted), ".")
	isIP := portChar.all(host) && strings.Count(host, ".") == 3
	if host == "" || !isIP && !letter[host[0]] || has.AnyPrefix(host, "sha256", "sha512") {
		return value{}, need{}
	}
	hasPort := at.take(":") && digit[at.peek()]
	if hasPort || isIP || host == "localhost" { // It is no mail address.
		return v, anyPassword
	}
	if at.sees("/") || !strings.Contains(host, ".") {
		return v, likePassword
	}
	return v, need{mixed, 8}
}
