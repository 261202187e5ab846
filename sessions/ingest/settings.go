package ingest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"smol/internal/config"
	"smol/internal/text"
	"smol/sessions/transcript"
)

// Settings is the "sessions" section of config.json.
type Settings struct {
	Roots           []root   `json:"roots"`
	ExcludeProjects []string `json:"excludeProjects"`
	ExcludeHosts    []string `json:"excludeHosts"`

	excluded Folders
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
	s := &Settings{}
	if err := env.Section("sessions", s); err != nil {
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
		paths = append(paths, &s.Roots[i].Path)
		if s.Roots[i].Host != "" {
			hosts = append(hosts, &s.Roots[i].Host)
		}
	}
	for _, name := range hosts {
		host, err := transcript.FindHost(*name)
		if err != nil {
			return nil, fmt.Errorf("%s, under sessions: %w", env.Data("config.json"), err)
		}
		*name = host.Name
	}
	for _, path := range paths {
		if strings.HasPrefix(*path, "~") {
			*path = env.Expand(*path)
		}
		if !filepath.IsAbs(*path) && !strings.HasPrefix(*path, "/") {
			return nil, fmt.Errorf("%s, under sessions: %q must be an absolute path or start with ~", env.Data("config.json"), *path)
		}
	}
	s.excluded = NewFolders(s.ExcludeProjects...)
	return s, nil
}

// Excludes reports whether sessions of a host and a project are neither read nor shown.
func (s *Settings) Excludes(host, project string) bool {
	return slices.Contains(s.ExcludeHosts, host) || s.excluded.Hold(project)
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
				add(host.StoresIn(filepath.Clean(root.Path)), true)
			}
		}
	}
	return all
}

// Folders is a set of folders or patterns, each standing for everything below it too.
type Folders []string

// NewFolders also takes in where links lead, since hosts record either form.
func NewFolders(paths ...string) (set Folders) {
	for _, path := range paths {
		set = append(set, filepath.Clean(path))
		if resolved, err := filepath.EvalSymlinks(path); err == nil && resolved != path {
			set = append(set, resolved)
		}
	}
	return set
}

// Worktrees returns a project's root and the other working folders of its repository.
func Worktrees(root, gitDir string) Folders {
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
	return NewFolders(paths...)
}

// Hold reports whether dir is one of the folders, or below one.
func (f Folders) Hold(dir string) bool {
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
