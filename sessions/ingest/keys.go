package ingest

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"smol/internal/config"
	"smol/internal/text"
)

// knownKeys returns the exact secrets to redact. Those in smol's own files count whatever the environment
// says, since the server that indexes may be one from which its host hides the user's variables.
func knownKeys(env config.Env) (values []string) {
	const maxFile = 1 << 20
	files := env.FilesOnly()
	own, _ := text.ReadFile(env.Data(".env"), maxFile) // Whatever needs a key reports a .env that it cannot read.
	for _, name := range regexp.MustCompile(`\w+_API_KEY`).FindAllString(own, -1) {
		key, _ := files.UserKey(name)
		values = append(values, key.Value)
	}
	key, _ := files.Key("BRAVE_API_KEY")
	values = append(values, key.Value)
	var logins map[string]string
	_ = config.ReadJSON(env.Data("agent", "auth.json"), &logins) // The agent reports what is wrong with it.
	values = slices.AppendSeq(values, maps.Values(logins))
	for name, value := range env.Vars {
		if strings.HasSuffix(name, "_API_KEY") {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}
