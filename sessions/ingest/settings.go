package ingest

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"smol/internal/config"
	"smol/sessions/transcript"
)

// Settings is the "sessions" section of config.json.
type Settings struct {
	Roots           []root   `json:"roots"`
	ExcludeProjects []string `json:"excludeProjects"`
	ExcludeHosts    []string `json:"excludeHosts"`
	Hints           bool     `json:"hints"`

	exclusions []*exclusion
	projects   *projects
}

// A root is one more place to read: a home folder, or with Host that host's own folder.
type root struct {
	Path string `json:"path"`
	Host string `json:"host"`
}

// UnmarshalJSON also takes a bare path.
func (r *root) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &r.Path) == nil {
		return nil
	}
	type fields root
	decoder := json.NewDecoder(strings.NewReader(string(data)))
	decoder.DisallowUnknownFields()
	return decoder.Decode((*fields)(r))
}

// LoadSettings reads config.json afresh, so that an exclusion holds from the next call.
func LoadSettings(env config.Env) (*Settings, error) {
	s := &Settings{Hints: true, projects: &projects{env: env}}
	if err := env.Section("sessions", s); err != nil {
		return nil, err
	}
	if err := s.resolve(env); err != nil {
		return nil, fmt.Errorf("%s, under sessions: %w", env.Data("config.json"), err)
	}
	return s, nil
}

// resolve turns names and paths as people write them into those that are compared.
func (s *Settings) resolve(env config.Env) (err error) {
	const notAbsolute = "%q must be an absolute path or start with ~"
	for i, typed := range s.ExcludeHosts {
		s.ExcludeHosts[i], err = hostName(typed)
		if err != nil {
			return err
		}
	}
	for _, typed := range s.ExcludeProjects {
		e, ok := parseExclusion(env, typed)
		if !ok {
			return fmt.Errorf(notAbsolute, typed)
		}
		s.exclusions = append(s.exclusions, e)
		for _, folder := range e.folders {
			s.projects.observe(folder) // This finds its worktrees, and its former names.
		}
	}
	for i, r := range s.Roots {
		if !filepath.IsAbs(r.Path) && !strings.HasPrefix(r.Path, "/") && !strings.HasPrefix(r.Path, "~") {
			return fmt.Errorf(notAbsolute, r.Path)
		}
		s.Roots[i].Path = env.Expand(r.Path)
		if r.Host != "" {
			s.Roots[i].Host, err = hostName(r.Host)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func hostName(typed string) (string, error) {
	host, err := transcript.FindHost(typed)
	if err != nil {
		return "", err
	}
	return host.Name, nil
}

// A hostStore is a store to read.
type hostStore struct {
	*transcript.Store
	added bool // config.json names it; its files come and go for reasons of their own
}

func (s *Settings) hostStores(env config.Env) (all []hostStore) {
	add := func(stores []*transcript.Store, added bool) {
		for _, store := range stores {
			if !slices.ContainsFunc(all, func(p hostStore) bool { return p.Path == store.Path }) {
				all = append(all, hostStore{store, added})
			}
		}
	}
	for _, host := range transcript.Hosts {
		if slices.Contains(s.ExcludeHosts, host.Name) {
			continue
		}
		add(host.Stores(env), false)
		for _, root := range s.Roots {
			switch root.Host {
			case "":
				add(host.Stores(config.Env{Home: root.Path}), true)
			case host.Name:
				add(host.StoresIn(root.Path), true)
			}
		}
	}
	return all
}
