package tools

import (
	"fmt"
	"strings"

	"smol/internal/config"
	"smol/internal/text"
	"smol/sessions"
)

const (
	// handoverTurns is how many of its last turns a session hands over.
	handoverTurns = 40
	// handoverScale is how many times a digest's room they get, since the agent must see all that it is to
	// finish. The text then still fits the 32,767 characters of a command line on Windows.
	handoverScale = 5
)

// mentions keeps a host from attaching the file that a word such as @notes.txt in a digest names.
var mentions = strings.NewReplacer(" @", ` \@`, "\n@", "\n\\@")

// WordHandover words the first prompt of an agent that takes up a session's work. The digest has all its turns.
func WordHandover(env config.Env, d sessions.Digest) string {
	skipped := max(0, len(d.Turns)-handoverTurns)
	d.Turns = d.Turns[skipped:]
	return mentions.Replace(fmt.Sprintf(`Take up this work: %s

Another agent's session stopped, and its digest follows. Look at the files and at git first, since they may have moved on. `+
		`Then finish what the user last asked for, without doing again what is done. If nothing is left, say where the work stands.

%s That is for smol's session_search tool, with session_id %s.`,
		text.ForModel(text.Clip(text.OneLine(d.Title), 100)), wordDigest(env, d, skipped, handoverScale), text.ForModel(d.ID)))
}

// WordHandoverByID is WordHandover for a host that can be given only one line of plain words.
func WordHandoverByID(id string) string {
	plain := strings.Map(func(r rune) rune {
		if text.ShellWord(string(r)) != string(r) {
			return -1
		}
		return r
	}, id)
	return "Take up the work of an earlier session. For its digest, first run: smol sessions continue " + plain + " --print"
}
