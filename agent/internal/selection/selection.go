// Package selection is a session's choice of model and thinking level: which
// it starts with, which a resume goes back to, and which the user switches to.
//
// When the chosen model is not available, no other stands in for it: the user
// may have chosen a local one to keep the code on this machine.
package selection

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"sync"

	"smol/agent/history"
	"smol/agent/internal/settings"
	"smol/agent/model"
	"smol/internal/config"
)

// Flags are the choices made for this run. They come before a session's own, and before the settings.
type Flags struct {
	Model, Thinking string
	Server          Server
}

// Server is a compatible server that is named by its URL.
type Server struct {
	URL     string
	API     string
	Context int
}

// A Listener hears of every change, in order. It must not call the Selection.
type Listener interface {
	ModelChanged(m *model.Model, thinking string)
	Warnf(format string, args ...any)
}

// Selection is safe for concurrent use.
type Selection struct {
	flags    Flags
	saved    settings.Settings
	listener Listener

	mu       sync.Mutex
	registry *model.Registry
	model    *model.Model // nil while none is set up
	thinking string
}

// New returns a Selection that has no model until Start.
func New(env config.Env, flags Flags, saved settings.Settings, listener Listener) (*Selection, error) {
	if err := settings.OneOf("thinking", cmp.Or(flags.Thinking, "off"), model.Levels...); err != nil {
		return nil, err
	}
	if flags.Server.URL == "" && flags.Server != (Server{}) {
		return nil, errors.New("--api and --context describe the server at --base-url; give that too")
	}
	registry, err := newRegistry(env, saved, flags.Server)
	return &Selection{flags: flags, saved: saved, listener: listener, registry: registry, thinking: saved.Thinking}, err
}

func newRegistry(env config.Env, saved settings.Settings, server Server) (*model.Registry, error) {
	providers := map[string]model.Provider{}
	maps.Copy(providers, saved.Providers)
	if server.URL != "" {
		providers[model.Custom] = model.Provider{KeyName: model.CustomKey, URL: server.URL, API: server.API, Context: server.Context}
	}
	return model.NewRegistry(env, providers)
}

// Registry returns the providers to choose from.
func (s *Selection) Registry() *model.Registry {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.registry
}

// KeyNames returns the variables that hold the providers' keys.
func (s *Selection) KeyNames() []string {
	names := []string{model.CustomKey}
	for _, provider := range s.Registry().Providers {
		names = append(names, provider.KeyName)
	}
	return names
}

// Current returns the model, which is nil while none is set up, and the thinking level that the user asked for.
func (s *Selection) Current() (m *model.Model, thinking string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.model, s.thinking
}

// IsTemporary reports whether m belongs to a server that the settings do not know.
func (s *Selection) IsTemporary(m *model.Model) bool {
	return m.Provider == model.Custom && s.flags.Server.URL != ""
}

// Use switches the model.
func (s *Selection) Use(m *model.Model) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.model = m
	s.listener.ModelChanged(s.model, s.thinking)
	if m != nil && m.Borrowed != "" {
		s.listener.Warnf("The key for %s comes from %s, so its owner's account gets your prompts. /login saves your own.",
			m.Provider, m.Borrowed)
	}
}

// SetThinking switches the thinking level.
func (s *Selection) SetThinking(level string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.thinking = level
	s.listener.ModelChanged(s.model, s.thinking)
}

// Start takes the first model from the flags, or else from the session, the settings, or whatever is there.
func (s *Selection) Start(ctx context.Context, branch history.Branch) error {
	if s.Resume(ctx, branch) {
		return nil
	}
	switch {
	case s.flags.Server.URL != "":
		err := s.find(ctx, model.Custom+"/"+s.flags.Model)
		if err != nil && s.flags.Model == "" {
			return errors.New("--base-url needs --model NAME, unless the server lists exactly one")
		}
		return err
	case s.flags.Model != "":
		return s.find(ctx, s.flags.Model)
	case s.saved.Model != "":
		if err := s.find(ctx, s.saved.Model); err != nil {
			s.listener.Warnf("Your default model is not available: %v.", err)
		}
		return nil
	}
	m, err := s.Registry().Default(ctx)
	if err != nil && !errors.Is(err, model.ErrNone) {
		return err
	}
	s.Use(m)
	return nil
}

// Resume goes back to what a session last used, unless the flags say otherwise. It reports whether that settles the model.
func (s *Selection) Resume(ctx context.Context, branch history.Branch) bool {
	ref, level := branch.Model()
	_, thinking := s.Current()
	s.SetThinking(cmp.Or(s.flags.Thinking, level, thinking))
	if ref == "" || s.flags.Model != "" || s.flags.Server.URL != "" {
		return false
	}
	if err := s.find(ctx, ref); err != nil {
		s.Use(nil)
		s.listener.Warnf("This session's model is not available: %v.", err)
	}
	return true
}

func (s *Selection) find(ctx context.Context, ref string) error {
	m, err := s.Registry().Find(ctx, ref)
	if err == nil {
		s.Use(m)
	}
	return err
}
