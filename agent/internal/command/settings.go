package command

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"smol/agent/internal/permission"
	"smol/agent/internal/queue"
	"smol/agent/internal/settings"
	"smol/internal/safefile"
)

// A preference is a setting that /settings changes.
type preference struct {
	key, label, value string
	options           []Choice
}

func (s *Set) preferences() []preference {
	saved := s.Settings.Get()
	return []preference{
		{"theme", "Theme", saved.Theme, s.themeChoices()},
		{"delivery", "Message delivery", string(saved.Delivery), []Choice{
			{Label: string(queue.Steer), Detail: "A message sent while the agent works reaches it before its next step"},
			{Label: string(queue.FollowUp), Detail: "It waits until the agent has finished"},
		}},
		{"mode", "Default mode", string(saved.Mode), modeChoices()},
	}
}

func (s *Set) settings(ctx context.Context, args string) (Reply, error) {
	key, value := firstWord(args)
	all := s.preferences()
	if key == "" {
		overview := &Ask{Title: "Settings"}
		for _, p := range all {
			overview.Choices = append(overview.Choices, Choice{Label: p.label, Detail: p.value, Input: "/settings " + p.key})
		}
		command := cmp.Or(s.Settings.TestCommand(s.Workspace.Root), "found from the project's files")
		overview.Choices = append(overview.Choices, Choice{Label: "Test command", Detail: command, Input: "/settings test"})
		return Reply{Ask: overview}, nil
	}
	if key == "test" {
		return s.testCommand(ctx, value)
	}
	i := slices.IndexFunc(all, func(p preference) bool { return p.key == key })
	if i < 0 {
		return Reply{}, settings.OneOf("the setting", key, "theme", "delivery", "mode", "test")
	}
	chosen := all[i]
	if value == "" {
		return choose(chosen.label, "/settings "+key, chosen.value, chosen.options), nil
	}
	var allowed []string
	for _, option := range chosen.options {
		allowed = append(allowed, option.Label)
	}
	if err := settings.OneOf(key, value, allowed...); err != nil {
		return Reply{}, err
	}
	if err := s.Settings.Save(ctx, value, key); err != nil {
		return Reply{}, err
	}
	s.Printer.Noticef("%s: %s. Saved.", chosen.label, value)
	return Reply{}, nil
}

// testCommand sets this project's test command. With "auto" the agent finds it again by itself.
func (s *Set) testCommand(ctx context.Context, command string) (Reply, error) {
	if command == "" {
		return Reply{Draft: "/settings test " + s.Settings.TestCommand(s.Workspace.Root)}, nil
	}
	saved := command
	if command == "auto" {
		saved = ""
	}
	if err := s.Settings.Save(ctx, saved, "testCommands", filepath.ToSlash(s.Env.Tilde(s.Workspace.Root))); err != nil {
		return Reply{}, err
	}
	s.Printer.Noticef("Test command of this project: %s. Saved.", command)
	return Reply{}, nil
}

func (s *Set) themeChoices() []Choice {
	themes := []Choice{{Label: "auto", Detail: "Follows the terminal or the system"}, {Label: "light"}, {Label: "dark"}}
	folder := s.Env.Data("themes")
	files, _ := safefile.File{Path: folder}.List() // Without the folder the user has no themes.
	for _, file := range files {
		if name, ok := strings.CutSuffix(file.Name(), ".json"); ok {
			themes = append(themes, Choice{Label: name, Detail: s.Env.Tilde(filepath.Join(folder, file.Name()))})
		}
	}
	return themes
}

func modeChoices() (choices []Choice) {
	for _, mode := range permission.Modes {
		choices = append(choices, Choice{Label: string(mode), Detail: mode.Summary()})
	}
	return choices
}

func (s *Set) mode(_ context.Context, args string) (Reply, error) {
	if args == "" {
		return choose("Mode", "/mode", string(s.Approver.Mode()), modeChoices()), nil
	}
	mode := permission.Mode(args)
	if err := settings.OneOf("mode", mode, permission.Modes...); err != nil {
		return Reply{}, err
	}
	s.Approver.SetMode(mode)
	s.Printer.Noticef("Mode: %s. %s.", mode, mode.Summary())
	return Reply{}, nil
}
