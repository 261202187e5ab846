package secrets

import (
	"slices"
	"strings"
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
	{programs: "sqlcmd,bcp ,mosquitto_,ipmitool,zip ,unzip ", flags: "-P"},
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

func (cmd command) find(s *scan, start, end int) {
	c := s.cursor(end)
	if s.text[end-1] == ' ' {
		c.at--
	}
	c.skip(dashed)
	if c.peek() != ' ' || !startsWord(s.text, start) {
		return
	}
	words := commandWords(c)
	v, wanted := cmd.positional(s.text, words), likePassword
	if cmd.flags != "" {
		v, wanted = cmd.flagValue(s.text, words), anyPassword
	}
	if cmd.separator != 0 {
		if hasAnyPrefix(s.text[v.start:v.end], "env:", "file:", "fd:") {
			return
		}
		if cmd.separator == ':' && !strings.Contains(s.text[v.start:v.end], ":") { // A key may stand for the user.
			s.check(commandKind, v, randomToken)
		}
		v = v.after(s.text, cmd.separator)
	} else if !cmd.attached && !v.delimited {
		wanted = need{phrase, 6} // The flag may be named in a sentence.
	}
	if at := strings.LastIndexByte(s.text[v.start:v.end], '@'); at >= 0 && cmd.separator == '/' {
		v.end = v.start + at
	}
	if written := s.text[v.start:v.end]; !isPort(written) && !strings.HasPrefix(written, "-") {
		s.check(commandKind, v, wanted)
	}
}

var portChar = only(digitChars + ":.")

// isPort recognises 5432 and 8080:80, which -p stands for in other programs.
func isPort(s string) bool { return portChar.all(s) && (len(s) <= 5 || strings.Contains(s, ":")) }

func (cmd command) flagValue(text string, words []value) value {
	for i, w := range words {
		if text[w.start] != cmd.flags[0] {
			continue
		}
		for flag := range strings.FieldsSeq(cmd.flags) {
			rest, ok := strings.CutPrefix(text[w.start:w.end], flag)
			switch {
			case !ok:
			case rest == "" && (!cmd.attached || quoteChar[cursor{text, w.end}.peek()]) && i+1 < len(words):
				return words[i+1]
			case rest != "" && (len(flag) == 2 || rest[0] == '=') && !strings.HasPrefix(rest, "ass"):
				w.start = w.end - len(strings.TrimLeft(rest, "=:"))
				return w
			}
		}
	}
	return value{}
}

func (cmd command) positional(text string, words []value) value {
	words = slices.DeleteFunc(slices.Clone(words), func(w value) bool { return text[w.start] == '-' })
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
		if rest := strings.TrimLeft(c.text[c.at:min(len(c.text), c.at+8)], `\`); c.at < len(c.text) && c.text[c.at] == '\\' {
			// Once escaped, the backslash and the line break read as three backslashes and an n.
			if strings.HasPrefix(c.text[c.at:], `\\\n`) || hasAnyPrefix(rest, "\n", "\r\n") {
				c.skip(only(`\`))
				c.gap()
			}
		}
		if c.endsLine() || c.sees("|", "&&", ";", ">", "`") {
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
