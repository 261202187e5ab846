package keys

import (
	"context"
	"encoding/json"

	"smol/internal/config"
	"smol/internal/safefile"
)

// LoginFile returns the path of the agent's saved logins: a JSON object from a provider's id to its key.
func LoginFile(env config.Env) string { return env.Data("agent", "auth.json") }

// Logins returns the saved keys by provider. A missing file has none.
func Logins(env config.Env) (map[string]string, error) {
	var logins map[string]string
	err := config.ReadJSON(LoginFile(env), &logins)
	return logins, err
}

// SaveLogin saves a provider's key, for this user alone to read.
func SaveLogin(ctx context.Context, env config.Env, provider, key string) error {
	file := safefile.File{Path: LoginFile(env)}
	return safefile.New(env.Data(), env.Now).Edit(ctx, file, func([]byte) ([]byte, error) {
		logins, err := Logins(env)
		if err != nil {
			return nil, err
		}
		if logins == nil {
			logins = map[string]string{}
		}
		logins[provider] = key
		return json.MarshalIndent(logins, "", "  ")
	})
}
