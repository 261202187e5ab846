package sessions

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"smol/internal/text"
	"smol/sessions/transcript"
)

// settings is the "sessions" section of config.json.
type settings struct {
	Roots           []root   `json:"roots"`
	ExcludeProjects []string `json:"excludeProjects"`
	ExcludeHosts    []string `json:"excludeHosts"`

	excluded folders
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

// settings reads config.json afresh, so that an exclusion holds from the next call.
func (a *Archive) settings() (*settings, error) {
	s := &settings{}
	if err := a.env.Section("sessions", s); err != nil {
		return nil, err
	}
	var hosts, paths []*string
	for i := range s.ExcludeHosts {
		hosts = append(hosts, &s.ExcludeHosts[i])
	}
	for i := range s.ExcludeProjects {
		paths = append(paths, &s.ExcludeProjects[i])
	}
	for i := range s.Roots {
		if paths = append(paths, &s.Roots[i].Path); s.Roots[i].Host != "" {
			hosts = append(hosts, &s.Roots[i].Host)
		}
	}
	for _, name := range hosts {
		host, err := transcript.FindHost(*name)
		if err != nil {
			return nil, fmt.Errorf("%s, under sessions: %w", a.env.Data("config.json"), err)
		}
		*name = host.Name
	}
	for _, path := range paths {
		if strings.HasPrefix(*path, "~") {
			*path = a.env.Expand(*path)
		}
		if !filepath.IsAbs(*path) && !strings.HasPrefix(*path, "/") {
			return nil, fmt.Errorf("%s, under sessions: %q must be an absolute path or start with ~", a.env.Data("config.json"), *path)
		}
	}
	s.excluded = newFolders(s.ExcludeProjects...)
	return s, nil
}

func (s *settings) excludes(host, project string) bool {
	return slices.Contains(s.ExcludeHosts, host) || s.excluded.hold(project)
}

// A place is a store to read.
type place struct {
	*transcript.Store
	added bool // config.json names it; its files come and go for reasons of their own
}

func (a *Archive) places(s *settings) (places []place) {
	add := func(stores []*transcript.Store, added bool) {
		for _, store := range stores {
			if !slices.ContainsFunc(places, func(p place) bool { return p.Path == store.Path }) {
				places = append(places, place{store, added})
			}
		}
	}
	fromHome := a.env
	fromHome.Dir = a.env.Home
	for _, host := range transcript.Hosts {
		if slices.Contains(s.ExcludeHosts, host.Name) {
			continue
		}
		add(host.Stores(host.Folder(a.env.Home, a.env.Vars, fromHome.Expand), a.env.Vars, fromHome.Expand), false)
		for _, root := range s.Roots {
			switch root.Host {
			case "":
				add(host.Stores(host.Folder(root.Path, nil, nil), nil, nil), true)
			case host.Name:
				add(host.Stores(filepath.Clean(root.Path), nil, nil), true)
			}
		}
	}
	return places
}

// folders is a set of folders or patterns, each standing for everything below it too.
type folders []string

// newFolders also takes in where links lead, since hosts record either form.
func newFolders(paths ...string) (set folders) {
	for _, path := range paths {
		set = append(set, filepath.Clean(path))
		if resolved, err := filepath.EvalSymlinks(path); err == nil && resolved != path {
			set = append(set, resolved)
		}
	}
	return set
}

// worktrees returns a project's root and the other working folders of its repository.
func worktrees(root, gitDir string) folders {
	paths := []string{root}
	if filepath.Base(gitDir) == ".git" {
		paths = append(paths, filepath.Dir(gitDir))
	}
	linked, _ := os.ReadDir(filepath.Join(gitDir, "worktrees"))
	for _, entry := range linked {
		const maxPath = 4096
		if path, err := text.ReadFile(filepath.Join(gitDir, "worktrees", entry.Name(), "gitdir"), maxPath); err == nil && filepath.IsAbs(path) {
			paths = append(paths, filepath.Dir(strings.TrimSpace(path)))
		}
	}
	return newFolders(paths...)
}

func (f folders) hold(dir string) bool {
	if len(f) == 0 || dir == "" {
		return false
	}
	for dir, below := filepath.Clean(dir), ""; dir != below; dir, below = filepath.Dir(dir), dir {
		for _, folder := range f {
			if matched, _ := filepath.Match(folder, dir); matched || folder == dir {
				return true
			}
		}
	}
	return false
}
