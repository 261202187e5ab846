package project

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"smol/internal/config"
	"smol/internal/safefile"
	"smol/internal/textfile"
)

const registryVersion = 1

// A Registry is the one answer to "which project is this folder?". It remembers
// each project that smol has seen and every path that it has had, in projects.json.
//
// What it learns stays in memory until [Registry.Save]. It is for one goroutine.
type Registry struct {
	env     config.Env
	home    string
	records []*record

	unsaved []func(*Registry) // the changes since loading, to be made again on the file as it is then
	changed bool              // set by whatever changes a record
	latest  observation
	places  map[string][]owned // by the Key of their path; nil until it is needed
}

// An observation saves looking at the same project twice in a row.
type observation struct {
	project Project
	record  *record
}

// A record is one project: a repository with all its worktrees, or a folder outside any.
type record struct {
	// Root is the main working folder. It is empty once something else lies there and the project was not found.
	Root string `json:"root"`
	fingerprint
	Places []place `json:"places"`
	// Memory names the project's folder under memories/projects.
	Memory string `json:"memory,omitempty"`
}

// A place is a path at which a project, one of its worktrees or a link to it has been.
type place struct {
	Path  string    `json:"path"`
	Since time.Time `json:"since"`          // when smol first saw it there
	Until time.Time `json:"until,omitzero"` // zero while nothing shows that it has left
}

type storedRegistry struct {
	Version  int       `json:"version"`
	Projects []*record `json:"projects"`
}

func registryFile(env config.Env) safefile.File {
	return safefile.File{Path: env.Data("projects.json")}
}

// LoadRegistry reads the registry. With an error it returns an empty one, which goes by paths alone.
func LoadRegistry(env config.Env) (*Registry, error) {
	r := &Registry{env: env, home: realPath(env.Home)}
	data, err := registryFile(env).Read()
	if err != nil {
		return r, err
	}
	return r, r.decode(data)
}

// LoadRegistryAround is [LoadRegistry] for questions about p's memory alone. If p is
// recorded as it is now and has a memory folder, only p and the projects that may be
// [Registry.Related] to it are decoded. With 1,000 projects that saves a server's start 3 ms.
func LoadRegistryAround(env config.Env, p Project) (*Registry, error) {
	root, gitDir := p.mainFolder()
	now := takeFingerprint(root, gitDir)
	quotedRoot, _ := json.Marshal(root) // a string always encodes
	kinship := cmp.Or(now.Origin, fmt.Sprint(`"created":`, now.Created))
	data, _ := registryFile(env).Read() // LoadRegistry reports a failure
	stored := gjson.ParseBytes(data)
	r := &Registry{env: env, home: p.home}
	for _, raw := range stored.Get("projects").ForEach {
		if !strings.Contains(raw.Raw, string(quotedRoot)) && !strings.Contains(raw.Raw, kinship) {
			continue
		}
		known := &record{}
		if err := json.Unmarshal([]byte(raw.Raw), known); err == nil && len(known.Places) > 0 {
			r.records = append(r.records, known)
		}
	}
	if stored.Get("version").Int() == registryVersion && r.MemoryOf(p) != "" && len(r.unsaved) == 0 {
		return r, nil
	}
	return LoadRegistry(env)
}

// Remember records the projects that hold these folders, so that they are recognised after a move.
func Remember(ctx context.Context, env config.Env, folders ...string) error {
	r, err := LoadRegistry(env)
	if err != nil {
		return err
	}
	r.Observe(folders...)
	return r.Save(ctx)
}

// Save stores what the registry has learned, if anything, beside what other processes have stored meanwhile.
func (r *Registry) Save(ctx context.Context) error {
	if len(r.unsaved) == 0 {
		return nil
	}
	err := safefile.New(r.env.Data(), r.env.Now).Edit(ctx, registryFile(r.env), func(old []byte) ([]byte, error) {
		fresh := &Registry{env: r.env, home: r.home}
		if err := fresh.decode(old); err != nil {
			return nil, err
		}
		for _, change := range r.unsaved {
			change(fresh)
		}
		return json.Marshal(storedRegistry{registryVersion, fresh.records})
	})
	if err == nil {
		r.unsaved = nil
	}
	return err
}

// update runs change, and keeps it for Save if it changed anything.
func (r *Registry) update(change func(*Registry)) {
	r.changed = false
	change(r)
	if r.changed {
		r.unsaved = append(r.unsaved, change)
		r.places = nil
		r.latest = observation{}
	}
}

func (r *Registry) decode(data []byte) error {
	data = textfile.ToUTF8(data)
	if len(bytes.TrimSpace(data)) == 0 {
		return nil
	}
	var stored storedRegistry
	err := json.Unmarshal(data, &stored)
	path := registryFile(r.env).Path
	if stored.Version > registryVersion {
		return fmt.Errorf("%s was written by a newer smol; upgrade to use it", path)
	}
	if err != nil {
		return fmt.Errorf("%s is damaged (%w); correct or delete it. No memory is lost", path, err)
	}
	for _, known := range stored.Projects {
		if known != nil && len(known.Places) > 0 {
			r.records = append(r.records, known)
		}
	}
	return nil
}
