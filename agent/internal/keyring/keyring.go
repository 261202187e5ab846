// Package keyring keeps the user's keys out of the agent's output and out of its commands' environment.
//
// Only known keys are masked. Other secrets are left as they are in a tool's
// output, since a model cannot edit text that it sees altered.
package keyring

import (
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"smol/internal/config"
	"smol/internal/keys"
	"smol/internal/secrets"
)

// Ring is the keys as they were last read. It is safe for concurrent use.
type Ring struct {
	env   config.Env
	names []string // the variables that hold the agent's own keys
	known atomic.Pointer[secrets.Redactor]
}

// New returns a ring for an agent whose providers and extensions take their keys from the named variables.
func New(env config.Env, names []string) *Ring {
	return &Ring{env: env, names: append([]string{"BRAVE_API_KEY", "SMOL_TOKEN"}, names...)}
}

// Reload reads the keys again, since one may have been added.
func (r *Ring) Reload() { r.known.Store(new(keys.Redactor(r.env, r.names...))) }

// Redactor returns the secret rules with the known keys.
func (r *Ring) Redactor() secrets.Redactor {
	if r.known.Load() == nil {
		r.Reload()
	}
	return *r.known.Load()
}

// Mask replaces the known keys in text.
func (r *Ring) Mask(text string) string { return r.Redactor().Mask(text) }

// Environ returns the variables for a command. No command gets the agent's own
// keys, under any name, and a command in the sandbox gets no secret at all.
func (r *Ring) Environ(sandboxed bool) []string {
	var allowed []string
	for _, name := range slices.Sorted(maps.Keys(r.env.Vars)) {
		value := r.env.Vars[name]
		if r.isOwn(name, value) || sandboxed && (secrets.IsVariable(name, value) || r.Mask(value) != value) {
			continue
		}
		allowed = append(allowed, name)
	}
	return r.env.Environ(allowed...)
}

// isOwn reports whether a variable is one of the agent's keys, or holds a copy of one.
func (r *Ring) isOwn(name, value string) bool {
	return slices.ContainsFunc(r.names, func(own string) bool {
		key := strings.TrimSpace(r.env.Vars[own])
		return name == own || secrets.IsKey(key) && strings.Contains(value, key)
	})
}
