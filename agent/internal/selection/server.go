package selection

import (
	"fmt"
	"maps"

	"smol/agent/history"
	"smol/agent/model"
	"smol/internal/safefile"
)

// keyCheckLength is in hexadecimal digits: enough to tell two keys apart, and too few to recover one.
const keyCheckLength = 6

// registryWith returns the user's providers together with server, and the server with the check of its present key.
func (s *Selection) registryWith(server history.Server) (*model.Registry, history.Server, error) {
	providers := map[string]model.Provider{}
	maps.Copy(providers, s.saved.Providers)
	if server.URL != "" {
		providers[model.Custom] = model.Provider{KeyName: model.CustomKey, URL: server.URL, API: server.API, Context: server.Context}
	}
	registry, err := model.NewRegistry(s.env, providers)
	if err != nil || server.URL == "" {
		return registry, server, err
	}
	provider, _ := registry.Provider(model.Custom)
	server.KeyCheck = ""
	if key, _, _ := registry.Key(provider); key.Value != "" { // Finding a model reports a key that cannot be read.
		server.KeyCheck = safefile.Checksum([]byte(server.URL + key.Value))[:keyCheckLength]
	}
	return registry, server, nil
}

// restoreServer goes back to the server that a session was started with. All such
// servers take their key from one variable, which by now may hold another's.
func (s *Selection) restoreServer(saved history.Server) error {
	if saved.URL == "" || saved.URL == s.flags.Server.URL && s.usesFlagServer() {
		return nil
	}
	registry, server, err := s.registryWith(saved)
	if err != nil {
		return err
	}
	if server.KeyCheck != "" && server.KeyCheck != saved.KeyCheck {
		return fmt.Errorf("%s is not the key that its server had; to send it there, add --base-url %s", model.CustomKey, saved.URL)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.registry, s.server = registry, server
	return nil
}

func (s *Selection) usesFlagServer() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.server.URL == s.flags.Server.URL
}
