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
	"sync"

	"smol/agent/history"
	"smol/agent/internal/settings"
	"smol/agent/model"
	"smol/internal/config"
)

// Flags are the choices made for this run. They come before a session's own, and before the settings.
type Flags struct {
	Model, Thinking string
	Server          history.Server
}

// A Listener hears of every change, in order. It must not call the Selection.
type Listener interface {
	ModelChanged(m *model.Model, thinking string, server history.Server)
	Warnf(format string, args ...any)
}

// Selection is safe for concurrent use.
type Selection struct {
	env      config.Env
	flags    Flags
	saved    settings.Settings
	listener Listener

	mu       sync.Mutex
	registry *model.Registry
	server   history.Server // the provider "custom" of the registry, if it was named by its URL
	model    *model.Model   // nil while none is set up
	thinking string
}

// New returns a Selection that has no model until Start.
func New(env config.Env, flags Flags, saved settings.Settings, listener Listener) (*Selection, error) {
	if err := settings.OneOf("thinking", cmp.Or(flags.Thinking, "off"), model.Levels...); err != nil {
		return nil, err
	}
	if flags.Server.URL == "" && flags.Server != (history.Server{}) {
		return nil, errors.New("--api and --context describe the server at --base-url; give that too")
	}
	s := &Selection{env: env, flags: flags, saved: saved, listener: listener, thinking: saved.Thinking}
	registry, server, err := s.registryWith(flags.Server)
	s.registry, s.server = registry, server
	return s, err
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
	s.mu.Lock()
	defer s.mu.Unlock()
	return m.Provider == model.Custom && s.server.URL != ""
}

// Use switches the model.
func (s *Selection) Use(m *model.Model) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.model = m
	s.publish()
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
	s.publish()
}

// publish needs s.mu held.
func (s *Selection) publish() {
	var server history.Server
	if s.model != nil && s.model.Provider == model.Custom {
		server = s.server
	}
	s.listener.ModelChanged(s.model, s.thinking, server)
}

// Start takes the first model from the flags, or else from the session's state, the settings, or whatever is there.
func (s *Selection) Start(ctx context.Context, state history.State) error {
	state.Thinking = cmp.Or(s.flags.Thinking, state.Thinking)
	otherServer := s.flags.Server.URL != "" && s.flags.Server.URL != state.Server.URL
	if s.flags.Model != "" || otherServer {
		state.Model = ""
	}
	if otherServer {
		state.Server = history.Server{}
	}
	s.Resume(ctx, state)
	if state.Model != "" {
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

// Resume goes back to a session's thinking level, server and model, as far as its state has them.
func (s *Selection) Resume(ctx context.Context, state history.State) {
	_, thinking := s.Current()
	s.SetThinking(cmp.Or(state.Thinking, thinking))
	err := s.restoreServer(state.Server)
	if state.Model == "" {
		return
	}
	if err == nil {
		err = s.find(ctx, state.Model)
	}
	if err != nil {
		s.Use(nil)
		s.listener.Warnf("This session's model is not available: %v.", err)
	}
}

func (s *Selection) find(ctx context.Context, ref string) error {
	m, err := s.Registry().Find(ctx, ref)
	if err == nil {
		s.Use(m)
	}
	return err
}
