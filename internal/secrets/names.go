package secrets

import (
	"slices"
	"strings"
)

// A meaning is how plainly a name says that its value is a secret.
type meaning int

const (
	nothing         meaning = iota
	faint                   // key
	vague                   // token, MAPS_KEY
	hinted                  // PASSWORD_ALICE
	key                     // api_key, client_secret
	shortPassword           // pass, pwd
	password                // password, which forms and translations use too
	accountPassword         // db_password
)

// needs says what a value must be, by the meaning of its name and its syntax: data, quoted, bare, argument and prose.
var needs = [...][prose + 1]need{
	faint:           {mixedCaseToken, mixedCaseToken, mixedCaseToken, mixedCaseToken, mixedCaseToken},
	vague:           {randomToken, randomToken, randomToken, randomToken, randomToken},
	hinted:          {{mixed, 8}, {mixed, 8}, {mixed, 8}, {mixed, 8}, randomToken},
	key:             {{phrase, 8}, {numbered, 8}, {numbered, 8}, {mixed, 8}, {random, 12}},
	shortPassword:   {likePassword, likePassword, {mixed, 6}, likePassword, {mixed, 8}},
	password:        {{label, 6}, {phrase, 6}, {phrase, 6}, {phrase, 6}, likePassword},
	accountPassword: {anyPassword, {word, 6}, {phrase, 6}, {phrase, 6}, likePassword},
}

// secretWords are the words that make a name worth a look, with what they mean alone.
var secretWords = map[string]meaning{
	"password": password, "passwd": password, "passphrase": password, "passcode": password, "psk": password, "rocommunity": accountPassword,
	"passwort": password, "senha": password, "pass": shortPassword, "pwd": shortPassword, "pw": shortPassword,
	"secret": hinted, "mnemonic": key,
	"token": vague, "key": vague, "auth": vague, "credential": vague, "creds": vague, "pat": vague, "salt": vague, "pepper": vague,
}

// The other words of a name strengthen or cancel its secret word.
var (
	// keyOwners before "key" or "token" make it a credential, of all that code calls so.
	keyOwners = setOf(`api secret access private priv auth account master signing encryption license licence subscription service
		admin app application session cookie oauth client consumer shared preshared bearer refresh bot deploy webhook hmac jwt aes`)
	// accounts before "password" or "pass" make it that of a real account.
	accounts = setOf(`db database datasource pg postgres mysql mariadb mongo redis rabbitmq ldap bind smtp mail email imap ftp sftp ssh
		vpn wifi wpa admin root sa sudo become master user login auth key store keystore truststore`)
	// publicOwners anywhere before the secret word make the value an id.
	publicOwners = setOf(`public pub publishable site cache idempotency primary foreign partition sort row range hash object file s3 kms
		config storage lookup map dedupe dedup routing translation issue project host gpg pgp page next prev continuation cursor sync
		starting sequence request lock change cancel cancellation resume recv socket websocket pad eos bos unk sep mask design
		first second last single multi two render fastcgi uwsgi grpc boarding low high`)
	// topics at the start make a name one about secrets: a switch, a message or a route.
	topics = setOf(`is has use show hide allow enable disable skip ask no min max err error invalid wrong missing forgot reset label msg
		get find read load fetch validate require`)
	// properties after the secret word make the value a fact about the secret.
	properties = setOf(`file path dir url uri endpoint host port address addr id ids name names ref arn type kind format algorithm alg
		length len size bits count limit min max ttl timeout expiry expires expiration lifetime age at time date version index
		hash hashed digest checksum fingerprint sha prefix suffix header field param env var label hint identifier placeholder prompt message
		text title error regex pattern policy rules mode method provider encoder encryption scope user username email alias
		command cmd selector class icon route code stdin vault ring chain`)
	// variants after the secret word leave its meaning as it is.
	variants = setOf(`prod production live stage staging dev development test qa local old new current previous backup primary
		secondary value string str data base b hex raw plain default v confirmation ident`)
)

// wholeNames mean something else than their words say.
var wholeNames = map[string]meaning{
	"requirepass": accountPassword, "masterauth": accountPassword, // Redis
	"ClientToken": nothing, "clientToken": nothing, // AWS's word for an idempotency key
	"signingkey": nothing,                         // Git's word for the id of a public key
	"secret_id":  vague, "VAULT_SECRET_ID": vague, // Vault's word for a role's password
	"pre-shared-key": password,
	"KEY":            vague,
}

// A name is an identifier that has a secret word in it.
type name struct {
	text   string
	start  cursor
	end    cursor
	closed cursor // after its closing quote or bracket
}

func (s *scan) name(start, end int) name {
	return name{text: s.text[start:end], start: s.cursor(start), end: s.cursor(end), closed: closed(s.cursor(end))}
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

// nameEnd holds the bytes with which some form starts.
var nameEnd = only(" \t\r\n\"'`:=,()[]{}<>*?|%\xef")

// cueEndings may follow a cue within its word.
var cueEndings = []string{"word", "wort", "wd", "phrase", "code", "ential"}

// findNamed tries each form of giving a value to the name around a cue.
func findNamed(s *scan, start, end int) {
	c := s.cursor(end)
	c.take(cueEndings...)
	if c.peek() == 's' || c.peek() == 'S' && upper[s.text[c.at-1]] {
		c.step()
	}
	if next := c.peek(); lower[next] || upper[next] && upper[s.text[c.at-1]] {
		return // The cue is part of another word, such as keyboard.
	}
	c.skipUpTo(dashed, c.at+64)
	if !nameEnd[c.peek()] {
		return
	}
	start -= len(s.cursor(start).wordBefore(dashed))
	n := s.name(start, c.at)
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

// owner returns the word before the name, as in "API key" and jwt.secret, in small letters.
func (n name) owner() string {
	c := n.start
	if c.at == 0 || c.text[c.at-1] != ' ' && c.text[c.at-1] != '.' {
		return ""
	}
	c.at--
	return strings.ToLower(c.wordBefore(letter))
}

// meaningOf reads a name by its last secret word. The owner counts if that is also its first word.
func meaningOf(name, owner string) meaning {
	if m, ok := wholeNames[name]; ok {
		return m
	}
	words := splitCompounds(splitName(name))
	last := len(words) - 1
	for last >= 0 && secretWords[strings.TrimSuffix(words[last], "s")] == nothing && secretWords[words[last]] == nothing {
		last--
	}
	if last < 0 {
		return nothing
	}
	before, after := words[:last], words[last+1:]
	if last > 0 {
		owner = words[last-1]
	}
	isPublic := publicOwners[owner] || !keyOwners[owner] && slices.ContainsFunc(before, func(w string) bool { return publicOwners[w] })
	m := wordMeaning(words[last], owner, name, last == 0)
	switch {
	case isPublic && (m < password && words[last] != "secret"), slices.ContainsFunc(after, func(w string) bool { return properties[w] }):
		return nothing
	case last > 0 && topics[words[0]]:
		return min(m, vague)
	case !slices.ContainsFunc(after, func(w string) bool { return !variants[w] && !digit.all(w) }):
		return m
	case m <= vague && words[last] != "token":
		return nothing // keyPair, authFlow
	}
	return min(m, hinted)
}

// wordMeaning weighs a secret word with the word before it.
func wordMeaning(secretWord, owner, name string, isFirst bool) meaning {
	m, isSingular := secretWords[secretWord]
	isCapitals := !lower.any(name)
	switch {
	case m >= shortPassword && accounts[owner], m == password && isCapitals:
		return accountPassword
	case secretWord == "key" && keyOwners[owner], (secretWord == "token" || secretWord == "secret") && (keyOwners[owner] || isCapitals):
		return key
	case secretWord == "auth" && (accounts[owner] || owner == "basic"):
		return hinted
	case strings.TrimSuffix(secretWord, "s") == "key" && isFirst:
		return faint
	case !isSingular:
		return vague
	}
	return m
}

// splitName returns the words and numbers of an identifier, in small letters.
func splitName(name string) []string {
	lowered := strings.ToLower(name)
	if len(lowered) != len(name) {
		return []string{lowered}
	}
	words := make([]string, 0, 8)
	for at := 0; at < len(name); {
		n := wordLength(name[at:])
		if n > 0 {
			words = append(words, lowered[at:at+n])
		}
		at += max(n, 1)
	}
	return words
}

// wordLength measures the first word of an identifier: API in APIKey, api in apiKey, 2 in 2fa.
func wordLength(s string) int {
	capitals := upper.prefix(s)
	small := lower.prefix(s[capitals:])
	if capitals > 1 && small > 0 {
		return capitals - 1
	}
	return max(capitals+small, digit.prefix(s))
}

// splitCompounds parts words that are written together, such as pgpassword and apikey, but not monkey or bypass.
func splitCompounds(words []string) []string {
	for i, w := range words {
		for _, ending := range []string{"password", "passwd", "secret", "token", "key", "pass", "pwd", "pw", "auth"} {
			stem, ok := strings.CutSuffix(w, ending)
			if ok && stem != "" && (len(ending) > 4 || keyOwners[stem] || accounts[stem]) {
				return slices.Concat(words[:i], []string{stem, ending}, words[i+1:])
			}
		}
	}
	return words
}
