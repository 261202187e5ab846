package model

import (
	"context"
	"errors"
	"strings"
	"unicode"

	"smol/internal/config"
	"smol/internal/keys"
)

// Key finds a provider's key: in the environment, the saved login, smol's own
// .env and only then a project's, which may be a stranger's and is borrowed.
func (r *Registry) Key(p Provider) (key config.Key, borrowed bool, err error) {
	if p.KeyName != "" {
		if key, err = r.env.UserKey(p.KeyName); err != nil || key.Source == "environment" {
			return key, false, err
		}
	}
	logins, err := keys.Logins(r.env)
	if saved := logins[p.ID]; saved != "" {
		key = config.Key{Value: saved, Source: keys.LoginFile(r.env)}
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
	return keys.SaveLogin(ctx, r.env, p.ID, key)
}
