package project

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/tidwall/gjson"

	"smol/internal/config"
	"smol/internal/disk"
	"smol/internal/safefile"
	"smol/internal/textfile"
)

const registryVersion = 1

func registryFile(env config.Env) safefile.File {
	return safefile.File{Path: env.Data("projects.json")}
}

// LoadRegistry reads the registry. With an error it returns an empty one, which goes by paths alone.
func LoadRegistry(env config.Env) (*Registry, error) {
	r := &Registry{env: env, home: disk.RealPath(env.Home)}
	data, err := registryFile(env).Read()
	if err != nil {
		return r, err
	}
	return r, r.decode(data)
}

// LoadRegistryAround is [LoadRegistry] for questions about p's memory alone. If p is
// recorded as it is now and has a memory folder, only p and the projects that may be
// [Registry.Related] to it are decoded. Decoding 1,000 projects would add 2 ms to a start.
func LoadRegistryAround(env config.Env, p Project) (*Registry, error) {
	root, gitDir := p.mainFolder()
	now := takeFingerprint(root, gitDir)
	quotedRoot, _ := json.Marshal(root) // a string always encodes
	kinship := []byte(cmp.Or(now.Origin, fmt.Sprint(`"created":`, now.Created)))
	data, _ := registryFile(env).Read() // LoadRegistry reports a failure
	if !bytes.HasPrefix(data, fmt.Appendf(nil, `{"version":%d,`, registryVersion)) {
		return LoadRegistry(env)
	}
	r := &Registry{env: env, home: p.home}
	for line := range bytes.Lines(data) {
		if !bytes.Contains(line, quotedRoot) && !bytes.Contains(line, kinship) {
			continue
		}
		known := &record{}
		if err := json.Unmarshal(bytes.TrimRight(line, ",\r\n"), known); err == nil && len(known.Places) > 0 {
			r.records = append(r.records, known)
		}
	}
	if r.MemoryOf(p) == "" || len(r.unsaved) > 0 {
		return LoadRegistry(env)
	}
	return r, nil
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
		return fresh.encode()
	})
	if err == nil {
		r.unsaved = nil
	}
	return err
}

// encode gives each project a line of its own, which LoadRegistryAround relies on.
func (r *Registry) encode() ([]byte, error) {
	lines := make([][]byte, len(r.records))
	for i, known := range r.records {
		line, err := json.Marshal(known)
		if err != nil {
			return nil, err
		}
		lines[i] = line
	}
	return fmt.Appendf(nil, "{\"version\":%d,\"projects\":[\n%s\n]}\n", registryVersion, bytes.Join(lines, []byte(",\n"))), nil
}

func (r *Registry) decode(data []byte) error {
	data = textfile.ToUTF8(data)
	if len(bytes.TrimSpace(data)) == 0 {
		return nil
	}
	var stored struct {
		Version  int       `json:"version"`
		Projects []*record `json:"projects"`
	}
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

// KnownRoots returns the main working folder of each recorded project. It decodes nothing else, since every search asks.
func KnownRoots(env config.Env) (roots []string) {
	data, _ := registryFile(env).Read() // LoadRegistry reports a failure
	for _, known := range gjson.GetBytes(data, "projects").ForEach {
		if root := known.Get("root").Str; root != "" {
			roots = append(roots, root)
		}
	}
	return roots
}
