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

	"charm.land/catwalk/pkg/catwalk"

	"smol/internal/config"
)

// ErrNone says how to get a model.
var ErrNone = errors.New(`no model is set up. Set a key such as ANTHROPIC_API_KEY, OPENAI_API_KEY or GEMINI_API_KEY, or save one with /login;
or start llama.cpp, Ollama or LM Studio on this machine;
or name any compatible server with --base-url URL --model NAME`)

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
		if i := r.index(id); i >= 0 {
			known := r.Providers[i]
			if !slices.Contains(APIs, known.API) {
				known.API = "chat"
			}
			r.Providers[i] = Provider{id, cmp.Or(p.KeyName, known.KeyName), p.URL, cmp.Or(p.API, known.API), p.Context}
		} else {
			p.ID = id
			r.Providers = append(r.Providers, p)
		}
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

// listing is the catalogue's page for p; empty for a provider of the user's own.
func listing(p Provider) catwalk.Provider {
	if !slices.ContainsFunc(hosted, func(h Provider) bool { return h.ID == p.ID }) {
		return catwalk.Provider{}
	}
	return catalogue()[p.ID]
}

// connect returns a maker of p's models, or an error if p needs a key and has none.
func (r *Registry) connect(p Provider) (func(id string) *Model, error) {
	key, borrowed, err := r.Key(p)
	if err != nil {
		return nil, err
	}
	if key.Value == "" && p.KeyName != "" && p.ID != Custom {
		return nil, fmt.Errorf("there is no key for %s; set %s, or save one with /login %s", p.ID, p.KeyName, p.ID)
	}
	page := listing(p)
	return func(id string) *Model {
		m := &Model{
			Provider: p.ID, ID: id, spec: catwalk.Model{CanReason: true, SupportsImages: true}, http: r.env.HTTP,
			api: cmp.Or(p.API, "chat"), url: strings.TrimRight(cmp.Or(p.URL, page.APIEndpoint), "/"), key: key.Value,
		}
		for _, spec := range page.Models { // Claude's names also work without their date
			if spec.ID == id || m.spec.ID == "" && strings.HasPrefix(spec.ID, id+"-202") {
				m.spec = spec
			}
		}
		if strings.Count(m.url, "/") == 2 && (m.api == "chat" || m.api == "responses") {
			m.url += "/v1" // a bare host
		}
		if borrowed {
			m.Borrowed = key.Source
		}
		m.context.Store(cmp.Or(int64(p.Context), m.spec.ContextWindow))
		return m
	}, nil
}

// Available lists the models that can be used now, local ones first.
func (r *Registry) Available(ctx context.Context) []*Model {
	all := r.Local(ctx)
	for _, p := range r.Providers {
		if key, _, _ := r.Key(p); key.Value == "" && p.KeyName != "" && p.ID != Custom {
			continue
		}
		model, err := r.connect(p)
		if err != nil {
			continue
		}
		specs := listing(p).Models
		for _, spec := range specs {
			all = append(all, model(spec.ID))
		}
		if len(specs) == 0 {
			for _, offer := range model("").offers(ctx) {
				all = append(all, model(offer.id))
			}
		}
	}
	return all
}

// Find returns the model that ref names: provider/model, a provider alone for
// its default, or a part of the name of exactly one available model.
func (r *Registry) Find(ctx context.Context, ref string) (*Model, error) {
	provider, id, _ := strings.Cut(ref, "/")
	if provider == "google" { // as opencode, and so a shared smol.json, calls it
		provider = "gemini"
	}
	if p, ok := r.Provider(provider); ok {
		model, err := r.connect(p)
		if err != nil {
			return nil, err
		}
		if id = cmp.Or(id, listing(p).DefaultLargeModelID); id != "" {
			return model(id), nil
		}
	}
	var near []*Model
	for _, m := range r.Available(ctx) {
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
	return nil, fmt.Errorf("%q fits %d models, such as %s and %s; name one in full", ref, len(near), near[0].Ref(), near[1].Ref())
}

// Default picks a model: by a key of the user's own, else a local one, else by a project's key.
func (r *Registry) Default(ctx context.Context) (*Model, error) {
	var lender string
	for _, p := range r.Providers {
		key, borrowed, err := r.Key(p)
		switch {
		case err != nil:
			return nil, err
		case key.Value == "" || listing(p).DefaultLargeModelID == "":
		case borrowed:
			lender = cmp.Or(lender, p.ID)
		default:
			return r.Find(ctx, p.ID)
		}
	}
	if local := r.Local(ctx); len(local) > 0 {
		return local[0], nil
	}
	if lender != "" {
		return r.Find(ctx, lender)
	}
	return nil, ErrNone
}
