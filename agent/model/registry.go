package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"

	"smol/internal/config"
)

// ErrNone says how to get a model.
var ErrNone = errors.New("no model is set up. " +
	"Set a key such as ANTHROPIC_API_KEY, OPENAI_API_KEY or GEMINI_API_KEY, or save one with /login;\n" +
	"or start llama.cpp, Ollama or LM Studio on this machine;\n" +
	"or name any compatible server with --base-url URL --model NAME")

// Registry knows the providers, and which of them this user can reach.
type Registry struct {
	Providers []Provider
	env       config.Env
}

// NewRegistry returns the hosted providers, amended and extended by the user's own.
func NewRegistry(env config.Env, own map[string]Provider) (*Registry, error) {
	r := &Registry{Providers: slices.Clone(hosted), env: env}
	for _, id := range slices.Sorted(maps.Keys(own)) {
		p := own[id]
		if u, err := url.Parse(p.URL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return nil, fmt.Errorf("the provider %s needs a URL such as http://127.0.0.1:8080/v1", id)
		}
		if !slices.Contains(APIs, cmp.Or(p.API, "chat")) {
			return nil, fmt.Errorf("the provider %s has the unknown API %q; use %s", id, p.API, strings.Join(APIs, ", "))
		}
		if r.index(id) < 0 {
			r.Providers = append(r.Providers, Provider{ID: id})
		}
		amended := &r.Providers[r.index(id)]
		amended.URL = p.URL
		amended.Context = p.Context
		amended.KeyName = cmp.Or(p.KeyName, amended.KeyName)
		amended.API = cmp.Or(p.API, amended.API)
	}
	return r, nil
}

func (r *Registry) index(id string) int {
	return slices.IndexFunc(r.Providers, func(p Provider) bool { return p.ID == id })
}

// Provider returns the provider with that id.
func (r *Registry) Provider(id string) (Provider, bool) {
	if i := r.index(id); i >= 0 {
		return r.Providers[i], true
	}
	return Provider{}, false
}

// An account is a provider with the user's key for it.
type account struct {
	Provider
	key      config.Key
	borrowed bool
	env      config.Env
}

// account fails if p needs a key and has none.
func (r *Registry) account(p Provider) (account, error) {
	key, borrowed, err := r.Key(p)
	if err == nil && key.Value == "" && p.needsKey() {
		err = fmt.Errorf("there is no key for %s; set %s, or save one with /login %s", p.ID, p.KeyName, p.ID)
	}
	return account{p, key, borrowed, r.env}, err
}

func (a account) model(id string) *Model {
	api := a.apiFor(id)
	m := &Model{
		Provider: a.ID, ID: id, known: a.factsAbout(id),
		api: api, url: a.address(api), key: a.key.Value, dialect: a.dialect, http: a.env.HTTP,
	}
	if a.borrowed {
		m.Borrowed = a.key.Source
	}
	return m
}

// Available lists the models that can be used now, local ones first. It asks each provider that has a key.
func (r *Registry) Available(ctx context.Context) []*Model {
	found := make([][]*Model, len(r.Providers))
	var asking sync.WaitGroup
	for i, p := range r.Providers {
		if a, err := r.account(p); err == nil {
			asking.Go(func() { found[i] = a.models(ctx) })
		}
	}
	local := r.Local(ctx)
	asking.Wait()
	return append(local, slices.Concat(found...)...)
}

// Find returns the model that ref names: provider/model, a provider alone for
// its default, or a part of the name of exactly one available model.
func (r *Registry) Find(ctx context.Context, ref string) (*Model, error) {
	provider, id, _ := strings.Cut(ref, "/")
	if provider == "google" { // as opencode, and so a shared smol.json, calls it
		provider = "gemini"
	}
	if p, ok := r.Provider(provider); ok {
		a, err := r.account(p)
		if err != nil {
			return nil, err
		}
		if id := cmp.Or(id, p.defaultModel); id != "" {
			return a.model(id), nil
		}
	}
	var candidates []*Model
	if provider == Local { // no hosted provider need hear of it
		candidates = r.Local(ctx)
	} else {
		candidates = r.Available(ctx)
	}
	return pick(candidates, ref)
}

func pick(candidates []*Model, ref string) (*Model, error) {
	var near []*Model
	for _, m := range candidates {
		if m.Ref() == ref || m.ID == ref {
			return m, nil
		}
		if strings.Contains(strings.ToLower(m.Ref()), strings.ToLower(ref)) {
			near = append(near, m)
		}
	}
	switch len(near) {
	case 0:
		return nil, fmt.Errorf("no available model is named %q; /model lists them", ref)
	case 1:
		return near[0], nil
	}
	return nil, fmt.Errorf("%q fits %d models, such as %s and %s; name one in full",
		ref, len(near), near[0].Ref(), near[1].Ref())
}

// Default picks a model: by a key that the user set for it, else a local one, else by any other key.
func (r *Registry) Default(ctx context.Context) (*Model, error) {
	var lastResort string
	for _, p := range r.Providers {
		key, borrowed, err := r.Key(p)
		switch {
		case err != nil:
			return nil, err
		case key.Value == "" || !p.isHosted():
		case borrowed || p.commonKey:
			lastResort = cmp.Or(lastResort, p.ID)
		default:
			return r.Find(ctx, p.ID)
		}
	}
	if local := r.Local(ctx); len(local) > 0 {
		return local[0], nil
	}
	if lastResort != "" {
		return r.Find(ctx, lastResort)
	}
	return nil, ErrNone
}
