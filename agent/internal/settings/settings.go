// Package settings reads and changes the section "agent" of the user's config.json.
package settings

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"smol/agent/internal/permission"
	"smol/agent/internal/queue"
	"smol/agent/model"
	"smol/agent/workspace"
	"smol/internal/config"
	"smol/internal/configedit"
	"smol/internal/project"
	"smol/internal/safefile"
)

const section = "agent"

// Settings is the section. Every key is optional.
type Settings struct {
	Model     string                    `json:"model"`
	Thinking  string                    `json:"thinking"`
	Mode      permission.Mode           `json:"mode"`
	Theme     string                    `json:"theme"`
	Delivery  queue.Delivery            `json:"delivery"`
	Steps     int                       `json:"steps"`
	Providers map[string]model.Provider `json:"providers"`
	Sandbox   workspace.Policy          `json:"sandbox"`
	// TestCommands gives a project's folder its test command. A project's own files cannot, since it is run unasked.
	TestCommands map[string]string `json:"testCommands"`
}

// File is the settings as they were last read or saved. It is safe for concurrent use.
type File struct {
	env     config.Env
	changed func(Settings)
	current atomic.Pointer[Settings]
}

// Load reads the settings. It calls changed with them, and again after each Save.
func Load(env config.Env, changed func(Settings)) (*File, error) {
	file := &File{env: env, changed: changed}
	return file, file.reload()
}

// Get returns the settings.
func (f *File) Get() Settings { return *f.current.Load() }

// TestCommand returns the command that the user has set for the project at root, under any name that it has had.
func (f *File) TestCommand(root string) string {
	commands := f.Get().TestCommands
	if len(commands) == 0 {
		return ""
	}
	registry, _ := project.LoadRegistry(f.env) // Without the file's contents it goes by paths alone.
	for _, name := range append([]string{project.Key(root)}, registry.Names(root, f.env.Now())...) {
		for folder, command := range commands {
			if project.Key(f.env.Expand(folder)) == name {
				return command
			}
		}
	}
	return ""
}

// Save sets the key at path inside the section, and keeps every other byte of the file.
func (f *File) Save(ctx context.Context, value string, path ...string) error {
	file := safefile.File{Path: f.env.Data("config.json")}
	err := safefile.New(f.env.Data(), f.env.Now).Edit(ctx, file, func(old []byte) ([]byte, error) {
		if _, err := read(f.env); err != nil {
			return nil, err
		}
		document, err := configedit.Parse(file.Path, old)
		if err != nil {
			return nil, err
		}
		if err := document.Set(value, append([]string{section}, path...)...); err != nil {
			return nil, err
		}
		return document.Bytes()
	})
	if err != nil {
		return err
	}
	return f.reload()
}

func (f *File) reload() error {
	settings, err := read(f.env)
	if err != nil {
		return err
	}
	f.current.Store(&settings)
	f.changed(settings)
	return nil
}

func read(env config.Env) (Settings, error) {
	s := Settings{Mode: permission.Edit, Theme: "auto", Delivery: queue.Steer, Steps: 200}
	if err := env.Section(section, &s); err != nil {
		return s, err
	}
	if err := s.check(); err != nil {
		return s, fmt.Errorf("%s: %w", env.Data("config.json"), err)
	}
	return s, nil
}

func (s Settings) check() error {
	if s.Steps < 1 {
		return errors.New("steps must be at least 1")
	}
	return errors.Join(
		OneOf("mode", s.Mode, permission.Modes...),
		OneOf("delivery", s.Delivery, queue.Steer, queue.FollowUp),
		OneOf("thinking", cmp.Or(s.Thinking, "off"), model.Levels...),
	)
}

// OneOf returns an error that names the allowed values, unless value is among them.
func OneOf[T ~string](name string, value T, allowed ...T) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	var words []string
	for _, word := range allowed {
		words = append(words, string(word))
	}
	return fmt.Errorf("%s cannot be %q; use %s", name, value, strings.Join(words, ", "))
}
