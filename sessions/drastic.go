package sessions

import (
	"slices"
	"strings"
	"unicode"

	"smol/internal/has"
)

// All of these are in lower case.
var (
	// drasticWords count wherever letters spell one, also in "db:drop" and in a quoted script.
	drasticWords = strings.Fields(`sudo doas su ssh rm rmdir unlink shred dd kill pkill killall chmod chown dropdb drop truncate
		delete remove uninstall destroy prune purge wipe flush flushall flushdb clean down stash restore checkout
		push publish deploy curl wget admin`)
	drasticFlags = []string{"-f", "-k", "-n"}
	drasticParts = []string{
		"force", "reset", "skip", "no-verify", "no_verify", "sslverify", "httpsverify", "strict-ssl", "no-gpg-sign", "husky=", "hookspath",
		"insecure", "unauthorized", "break-system", "dangerous", "auto-approve", "no-sandbox",
	}
	// safeguards keep a command from doing harm, so that it is drastic to leave one out.
	safeguards = []string{"dry-run", "dryrun", "--check", "frozen", "locked", "sandbox", "firejail", "bwrap", "read-only", "readonly"}
)

// isDrastic reports whether a remedy deletes, publishes, downloads or skips a safeguard. Permission to
// do that once is no reason to suggest it again.
func (r remedy) isDrastic() bool {
	added := strings.ToLower(r.command + " " + r.rewrite.added)
	removed := strings.ToLower(r.rewrite.removed)
	words := strings.FieldsFunc(added, func(c rune) bool { return !unicode.IsLetter(c) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(drasticWords, word) }) ||
		slices.ContainsFunc(strings.Fields(added), func(flag string) bool { return slices.Contains(drasticFlags, flag) }) ||
		has.AnyPart(added, drasticParts...) ||
		has.AnyPart(removed, safeguards...)
}
