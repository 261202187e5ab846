package model

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode"

	"smol/internal/config"
	"smol/internal/safefile"
)

// minKey is the length of the shortest key that is kept secret. Masking a stand-in such as "ollama" would garble ordinary text.
const minKey = 8

func (r *Registry) loginFile() string { return r.env.Data("agent", "auth.json") }

func (r *Registry) logins() (keys map[string]string, err error) {
	err = config.ReadJSON(r.loginFile(), &keys)
	return keys, err
}

// Key finds a provider's key: in the environment, the saved login, smol's own
// .env and only then a project's, which may be a stranger's and is borrowed.
func (r *Registry) Key(p Provider) (key config.Key, borrowed bool, err error) {
	if p.KeyName != "" {
		if key, err = r.env.UserKey(p.KeyName); err != nil || key.Source == "environment" {
			return key, false, err
		}
	}
	logins, err := r.logins()
	if saved := logins[p.ID]; saved != "" {
		key = config.Key{Value: saved, Source: r.loginFile()}
	}
	if err != nil || key.Value != "" || p.KeyName == "" {
		return key, false, err
	}
	key, err = r.env.Key(p.KeyName)
	return key, key.Value != "", err
}

// Login saves a provider's key, for this user alone to read.
func (r *Registry) Login(ctx context.Context, p Provider, key string) error {
	key = strings.Trim(strings.TrimPrefix(strings.TrimSpace(key), p.KeyName+"="), `"'`)
	if key == "" || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > unicode.MaxASCII }) {
		return errors.New("a key is one word of plain letters, digits and signs; nothing was saved")
	}
	return safefile.New(r.env.Data(), r.env.Now).Edit(ctx, safefile.File{Path: r.loginFile()}, func([]byte) ([]byte, error) {
		keys := map[string]string{}
		if err := config.ReadJSON(r.loginFile(), &keys); err != nil {
			return nil, err
		}
		keys[p.ID] = key
		return json.MarshalIndent(keys, "", "  ")
	})
}

// Secrets returns the names of the providers' key variables, with those given,
// and every value that they have anywhere, in use or overridden.
func (r *Registry) Secrets(more ...string) (names, values []string) {
	names = append(more, CustomKey)
	for _, p := range r.Providers {
		names = append(names, p.KeyName)
	}
	files := r.env.FilesOnly()
	for _, name := range names {
		if name != "" {
			own, _ := files.UserKey(name) // a line that does not parse gives no key to hide
			near, _ := files.Key(name)
			values = append(values, strings.TrimSpace(r.env.Vars[name]), own.Value, near.Value)
		}
	}
	logins, _ := r.logins()
	for _, key := range logins {
		values = append(values, key)
	}
	return names, slices.DeleteFunc(values, func(value string) bool { return len(value) < minKey })
}
