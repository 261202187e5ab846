// Package keys is the one list of the user's key values. Whatever stores text or
// shows it to a model hides these values, even where they have no shape to be
// known by. The package also owns the file of the agent's saved logins.
package keys

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"smol/internal/config"
	"smol/internal/secrets"
)

// Known returns the user's keys, in use or overridden, longest first. They are
// the values of variables with a secret's name in the environment and in smol's
// own .env, of service keys in a project's .env, and the saved logins. The names
// in more count everywhere. Stand-ins such as lm-studio are left out.
//
// Files are read on every call, and one that cannot be read gives no key.
func Known(env config.Env, more ...string) []string {
	isSecret := func(name string) bool { return secrets.IsName(name) || slices.Contains(more, name) }
	values := OfProject(env, env.Dir, more...)
	for name, value := range env.Vars {
		if isSecret(name) {
			values = append(values, strings.TrimSpace(value))
		}
	}
	values = slices.AppendSeq(values, maps.Values(config.ReadKeys(env.Data(".env"), isSecret)))
	logins, _ := Logins(env) // The agent reports what is wrong with the file.
	values = slices.AppendSeq(values, maps.Values(logins))
	return secrets.Redactor{}.With(values...)
}

// OfProject returns the values of service keys in the .env files from a folder upward.
func OfProject(env config.Env, folder string, more ...string) (values []string) {
	if !filepath.IsAbs(folder) { // It was recorded on another system, or not at all.
		return nil
	}
	isService := func(name string) bool { return isServiceKey(name) || slices.Contains(more, name) }
	env.Dir = folder
	for _, file := range env.ProjectKeyFiles() {
		values = slices.AppendSeq(values, maps.Values(config.ReadKeys(file, isService)))
	}
	return values
}

// Redactor returns the secret rules together with the keys that Known finds.
func Redactor(env config.Env, more ...string) secrets.Redactor {
	return Known(env, more...)
}

// isServiceKey reports whether smol or the agent may take the variable from a project's .env.
// The project's other values are its own: a development password there is often an ordinary word.
func isServiceKey(name string) bool {
	return strings.HasSuffix(name, "_API_KEY") || name == "HF_TOKEN" || name == "SMOL_TOKEN"
}
