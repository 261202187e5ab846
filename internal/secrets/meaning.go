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
	// publicOwners anywhere before "key" or "token" make the value an id.
	publicOwners = setOf(`public pub publishable site idempotency config socket websocket page next prev continuation cursor sync
		starting sequence request lock change cancel cancellation resume pad eos bos unk sep mask design`)
	// otherKeys before "key" are the keys of data, or the ids of public keys.
	otherKeys = setOf(`cache primary foreign partition sort row range hash object file blob s3 kms storage lookup map dedupe dedup
		routing translation issue project host gpg pgp recv`)
	// otherPasses before "pass" are no passwords.
	otherPasses = setOf("first second last single multi two render fastcgi uwsgi grpc low high boarding")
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
	"requirepass":     accountPassword, // Redis
	"masterauth":      accountPassword,
	"pre-shared-key":  password,
	"secret_id":       vague, // Vault's word for a role's password
	"VAULT_SECRET_ID": vague,
	"KEY":             vague,
	"ClientToken":     nothing, // AWS's word for an idempotency key
	"clientToken":     nothing,
	"signingkey":      nothing, // Git's word for the id of a public key
}

// meaningOf reads a name by its last secret word. The word before the name counts if the secret word is its first.
func meaningOf(name, wordBefore string) meaning {
	if m, ok := wholeNames[name]; ok {
		return m
	}
	words := splitCompounds(splitName(name))
	last := len(words) - 1
	for last >= 0 && !isSecretWord(words[last]) {
		last--
	}
	if last < 0 {
		return nothing
	}
	before, secretWord, after := words[:last], words[last], words[last+1:]
	if last == 0 {
		before = []string{wordBefore}
	}
	m := wordMeaning(secretWord, before, !lower.any(name))
	if m == vague && last == 0 && strings.HasPrefix(secretWord, "key") {
		m = faint
	}
	switch {
	case properties.hasAny(after):
		return nothing
	case last > 0 && topics[words[0]]:
		return min(m, vague)
	case areVariants(after):
		return m
	case m <= vague && secretWord != "token":
		return nothing // keyPair, authFlow
	}
	return min(m, hinted)
}

func isSecretWord(word string) bool {
	return secretWords[word] != nothing || secretWords[strings.TrimSuffix(word, "s")] != nothing
}

func areVariants(words []string) bool {
	return !slices.ContainsFunc(words, func(w string) bool { return !variants[w] && !digit.all(w) })
}

// wordMeaning weighs a secret word with the words before it, of which there is at least one.
func wordMeaning(secretWord string, before []string, inCapitals bool) meaning {
	owner := before[len(before)-1]
	m, isSingular := secretWords[secretWord]
	isKeyOrToken := secretWord == "key" || secretWord == "token"
	switch {
	case !isSingular:
		return vague
	case m >= shortPassword && accounts[owner], m == password && inCapitals:
		return accountPassword
	case m == shortPassword && otherPasses[owner]:
		return nothing
	case (isKeyOrToken || secretWord == "secret") && keyOwners[owner]:
		return key
	case isKeyOrToken && publicOwners.hasAny(before):
		return nothing
	case secretWord == "key" && otherKeys.hasAny(before):
		return faint
	case (secretWord == "token" || secretWord == "secret") && inCapitals:
		return key
	case secretWord == "auth" && (accounts[owner] || owner == "basic"):
		return hinted
	}
	return m
}
