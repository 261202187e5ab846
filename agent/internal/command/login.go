package command

import (
	"context"
	"errors"

	"smol/agent/model"
	"smol/internal/keys"
)

func (s *Set) login(ctx context.Context, args string) (Reply, error) {
	id, key := firstWord(args)
	provider, known := s.Models.Registry().Provider(id)
	switch {
	case id == "":
		return s.chooseProvider(), nil
	case !known || id == model.Custom: // The error does not repeat the word, since it may be the key.
		return Reply{}, errors.New("name the provider first, as in /login anthropic; /login alone lists them")
	case key == "":
		where := "It is saved in " + s.Env.Tilde(keys.LoginFile(s.Env)) + ", for you alone to read."
		return Reply{Ask: &Ask{Title: "API key for " + id, Text: where, Secret: "/login " + id}}, nil
	}
	return Reply{}, s.saveKey(ctx, provider, key)
}

func (s *Set) chooseProvider() Reply {
	registry := s.Models.Registry()
	var choices []Choice
	for _, provider := range registry.Providers {
		if provider.ID == model.Custom {
			continue
		}
		choice := Choice{Label: provider.ID, Detail: provider.KeyName}
		if key, _, _ := registry.Key(provider); key.Value != "" {
			choice.Detail = "has a key, from " + s.Env.Tilde(key.Source)
		}
		choices = append(choices, choice)
	}
	choices = append(choices, Choice{Label: "local", Detail: "llama.cpp, Ollama or LM Studio; needs no key", Input: "/llama"})
	return choose("Choose a provider", "/login", "", choices)
}

// saveKey saves a provider's key, and puts it to use if the session has no model or one of that provider.
func (s *Set) saveKey(ctx context.Context, provider model.Provider, key string) error {
	registry := s.Models.Registry()
	if err := registry.Login(ctx, provider, key); err != nil {
		return err
	}
	s.Keys.Reload()
	s.Printer.Noticef("Saved the key for %s.", provider.ID)
	if inUse, _, _ := registry.Key(provider); inUse.Source == "environment" {
		s.Printer.Warnf("%s is set in the environment, and comes first.", provider.KeyName)
	}
	var err error
	switch m, _ := s.Models.Current(); {
	case m == nil:
		_, err = s.model(ctx, provider.ID)
	case m.Provider == provider.ID:
		_, err = s.model(ctx, m.Ref())
	}
	return err
}
