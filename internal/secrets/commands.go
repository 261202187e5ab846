package secrets

import (
	"slices"
	"strings"

	"smol/internal/has"
)

// A command is a program that takes a password on its command line, under a flag that does not say so.
type command struct {
	programs  string // separated by commas; a longer name such as mysqldump counts too
	flags     string // separated by spaces; the password is the next word, or is attached
	attached  bool   // the password is never the next word
	position  int    // or else it is the nth word that is no flag; -1 is the last
	separator byte   // stands between a user's name and the password
}

var commands = []command{
	{programs: "curl", flags: "-u --user -U --proxy-user -su -sSu", separator: ':'},
	{programs: "http ,https ,xh ", flags: "-a --auth", separator: ':'},
	{programs: "lftp", flags: "-u", separator: ','},
	{programs: "smbclient,rpcclient", flags: "-U", separator: '%'},
	{programs: "mysql,mariadb,7z ,7za ,rar ,unrar ", flags: "-p", attached: true},
	{programs: "login ,sshpass,useradd,usermod,twine ,mongo,cqlsh,cypher-shell,unlock-keychain", flags: "-p"},
	{programs: "sqlcmd,bcp ,mosquitto_pub,mosquitto_sub,ipmitool,zip ,unzip ", flags: "-P"}, //nolint:misspell // a program's name
	{programs: "redis-cli,valkey-cli", flags: "-a"},
	{programs: "ldap,add-generic-password,add-internet-password", flags: "-w"},
	{programs: "nuget push", flags: "-k"},
	{programs: "snmpwalk,snmpget", flags: "-A -c"},
	{programs: "signtool,xfreerdp", flags: "/p"},
	{programs: "ssh-keygen", flags: "-N -P"},
	{programs: "openssl", flags: "-k"},
	{programs: "openssl", flags: "-pass -passin -passout -password", separator: ':'},
	{programs: "htpasswd -b,htpasswd -nb,htpasswd -cb,htpasswd -Bb", position: -1},
	{programs: "net u,rabbitmqctl add_user,rabbitmqctl change_password,wpa_passphrase", position: 2},
	{programs: "convertto-securestring,vault login,cargo login,snmp-server community", position: 1},
	{programs: "sqlplus,expdp,impdp", position: 1, separator: '/'},
}

// stdinReaders take a secret that echo or printf pipes to them.
const stdinReaders = "--password-stdin,--with-token,sudo -S,chpasswd,passwd --stdin,secret create,secret put,secret set"

const commandKind = "a password in a command"

func commandRules() []rule {
	rules := rulesFor(stdinReaders, findPiped)
	for _, cmd := range commands {
		rules = append(rules, rulesFor(cmd.programs, cmd.find)...)
	}
	return rules
}

// find reads the command that starts with the program's name.
func (cmd command) find(s *scan, start, end int) {
	c := s.cursor(start + len(strings.TrimSuffix(s.text[start:end], " ")))
	c.skip(dashed)
	if c.peek() != ' ' || !startsWord(s.text, start) {
		return
	}
	var v value
	wanted := anyPassword
	if cmd.flags == "" {
		v, wanted = cmd.positional(s.text, commandWords(c)), likePassword
	} else {
		v = cmd.flagValue(s.text, commandWords(c))
	}
	written := s.text[v.start:v.end]
	switch {
	case isPort(written) || has.AnyPrefix(written, "-", "env:", "file:", "fd:"):
		return
	case cmd.separator == ':' && !strings.Contains(written, ":"):
		wanted = randomToken // A key may stand for the user.
	case cmd.separator == '/' && strings.Contains(written, "@"): // user/password@database
		v.end = v.start + strings.LastIndexByte(written, '@')
		v = v.after(s.text, cmd.separator)
	case cmd.separator != 0:
		v = v.after(s.text, cmd.separator)
	case !cmd.attached && !v.delimited:
		wanted = need{phrase, 6} // The flag may be named in a sentence.
	}
	s.check(commandKind, v, wanted)
}

var portChar = only(digitChars + ":.")

// isPort recognises 5432 and 8080:80, which -p stands for in other programs.
func isPort(s string) bool { return portChar.all(s) && (len(s) <= 5 || strings.Contains(s, ":")) }

// flagValue returns the value of the first of the command's flags that is among the words.
func (cmd command) flagValue(text string, words []value) value {
	for i, w := range words {
		written := text[w.start:w.end]
		if written[0] != cmd.flags[0] {
			continue
		}
		// In -p'P' the quote ends the word, though the value is attached.
		takesNext := !cmd.attached || quoteChar[cursor{text, w.end}.peek()]
		for flag := range strings.FieldsSeq(cmd.flags) {
			rest, ok := strings.CutPrefix(written, flag)
			isLetter := len(flag) == 2 && !strings.HasPrefix(written, "-pass")
			switch {
			case !ok:
			case rest == "" && takesNext && i+1 < len(words):
				return words[i+1]
			case rest != "" && (isLetter || rest[0] == '='):
				w.start = w.end - len(strings.TrimLeft(rest, "=:"))
				return w
			}
		}
	}
	return value{}
}

// positional returns the word at the command's position.
func (cmd command) positional(text string, words []value) value {
	words = slices.DeleteFunc(words, func(w value) bool { return text[w.start] == '-' })
	switch {
	case cmd.position < 0 && len(words) >= 2:
		return words[len(words)-1]
	case cmd.position > 0 && len(words) >= cmd.position:
		return words[cmd.position-1]
	}
	return value{}
}

// commandWords returns the words up to the end of a command, which may go on over lines that end in a backslash.
func commandWords(c cursor) (words []value) {
	const maxWords = 32
	for range maxWords {
		c.skip(blank)
		skipContinuation(&c)
		if c.endsLine() && !c.sees("#") || c.sees("# ", "|", "&&", ";", ">", "`") {
			break
		}
		before := c.at
		if w := c.value(data); w.end > w.start {
			words = append(words, w)
		}
		c.skip(bareChar)
		if c.at == before && c.quote() == 0 {
			break
		}
	}
	return words
}

// skipContinuation steps over a backslash at the end of a line. In JSON, that backslash and the line break read as one escape.
func skipContinuation(c *cursor) {
	rest := c.text[c.at:]
	if strings.HasPrefix(rest, `\\\n`) {
		c.gap()
	} else if has.AnyPrefix(rest, "\\\n", "\\\r\n") {
		c.at++
		c.gap()
	}
}

// findPiped finds the secret in "echo P | docker login --password-stdin".
func findPiped(s *scan, start, _ int) {
	line := s.cursor(start).lineBefore()
	at := max(strings.LastIndex(line, "echo "), strings.LastIndex(line, "printf "))
	if at < 0 || !strings.Contains(line[at:], "|") {
		return
	}
	words := commandWords(s.cursor(start - len(line) + at))
	if len(words) < 2 {
		return
	}
	v := words[len(words)-1]
	if strings.HasPrefix(s.text[start:], "chpasswd") {
		v = v.after(s.text, ':')
	}
	s.check(commandKind, v, anyPassword)
}
