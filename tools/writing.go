package tools

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"smol/internal/project"
	"smol/internal/secrets"
)

// checkText refuses text that the writing tools must not store.
func (t *Tools) checkText(s string) error {
	// It would make git, grep and some hosts take the whole file for binary.
	if strings.Contains(s, "\x00") {
		return errors.New(`nothing was saved: the text holds a NUL character (write it as \0)`)
	}
	var known []string
	// A Brave key has no shape to know it by. A .env that is broken gives none.
	if key, err := t.env.Key("BRAVE_API_KEY"); err == nil && key.Value != "" {
		known = append(known, key.Value)
	}
	if err := secrets.Check(s, known...); err != nil {
		return fmt.Errorf("nothing was saved: %w", err)
	}
	return nil
}

// optionalProject is for tools that also work outside a project, where it
// returns the zero Project.
func (t *Tools) optionalProject(arg string) (project.Project, error) {
	p, err := t.finder.Resolve(arg)
	if errors.Is(err, project.ErrNone) {
		return project.Project{}, nil
	}
	return p, err
}

// shortPath names a file from the server's project if it lies there, else from home.
func (t *Tools) shortPath(path string) string {
	if p, err := t.Project(); err == nil {
		if rel, err := filepath.Rel(p.Root, path); err == nil && filepath.IsLocal(rel) {
			return filepath.ToSlash(rel)
		}
	}
	return t.env.Tilde(path)
}

// problem words, for a resource, why one of its files could not be read.
func problem(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
