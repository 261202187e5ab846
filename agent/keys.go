package agent

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"smol/internal/secrets"
)

// A keyring is our own keys, which no command inherits and no output shows.
// Other secrets are left alone in tool output: a model cannot edit text that it sees altered.
type keyring struct{ names, values []string }

// loadKeys reads the keys afresh, since one may have been added.
func (s *Session) loadKeys() {
	names, values := s.models.Secrets(append([]string{"BRAVE_API_KEY", "SMOL_TOKEN"}, s.keyNames...)...)
	slices.SortFunc(values, func(a, b string) int { return len(b) - len(a) }) // one may hold another
	s.keys.Store(&keyring{names, values})
}

func (k *keyring) mask(text string) string {
	for _, value := range k.values {
		text = strings.ReplaceAll(text, value, secrets.Mark)
	}
	return text
}

// secretName matches the variables that hold or unlock other people's keys.
var secretName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS|AUTH_SOCK)(_ID)?$`)
})

// environ is the environment for a command. In the sandbox it has nobody's keys.
func (s *Session) environ(sandboxed bool) []string {
	keys := s.keys.Load()
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(s.env.Vars)), func(name string) bool {
		value := s.env.Vars[name]
		return slices.Contains(keys.names, name) || keys.mask(value) != value || sandboxed && secretName().MatchString(name)
	})
	return append(s.env.Environ(names...), "PWD="+s.ws.Root, "TERM=dumb", "NO_COLOR=1", "PAGER=cat", "GIT_PAGER=cat", "GIT_EDITOR=false", "GIT_TERMINAL_PROMPT=0")
}
