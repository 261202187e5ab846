package agent

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"smol/agent/model"
	"smol/agent/workspace"
	"smol/internal/safefile"
	"smol/internal/text"
)

// settings is the section "agent" of the user's config.json.
type settings struct {
	Model     string                    `json:"model"`
	Thinking  string                    `json:"thinking"`
	Mode      Mode                      `json:"mode"`
	Theme     string                    `json:"theme"`
	Delivery  Delivery                  `json:"delivery"`
	Steps     int                       `json:"steps"`
	Providers map[string]model.Provider `json:"providers"`
	Sandbox   workspace.Policy          `json:"sandbox"`
}

var modeNames = []Mode{ReadOnly, Edit, Bypass}

func (s *Session) loadSettings() (err error) {
	s.settings = settings{Mode: Edit, Theme: "auto", Delivery: Steer, Steps: 200, Providers: map[string]model.Provider{}}
	if err := s.env.Section("agent", &s.settings); err != nil {
		return err
	}
	if err := cmp.Or(oneOf("mode", s.settings.Mode, modeNames...), oneOf("delivery", s.settings.Delivery, Steer, FollowUp),
		oneOf("thinking", cmp.Or(s.settings.Thinking, "off"), model.Levels...)); err != nil {
		return fmt.Errorf("%s: %w", s.env.Data("config.json"), err)
	} else if s.settings.Steps < 1 {
		return fmt.Errorf("%s: steps must be at least 1", s.env.Data("config.json"))
	}
	s.mode, s.thinking = cmp.Or(s.opts.Mode, s.settings.Mode), cmp.Or(s.opts.Thinking, s.settings.Thinking)
	if err := cmp.Or(oneOf("mode", s.mode, modeNames...), oneOf("thinking", cmp.Or(s.thinking, "off"), model.Levels...)); err != nil {
		return err
	}
	providers := map[string]model.Provider{}
	maps.Copy(providers, s.settings.Providers)
	if s.opts.BaseURL != "" {
		providers[model.Custom] = model.Provider{KeyName: model.CustomKey, URL: s.opts.BaseURL, API: s.opts.API, Context: s.opts.Context}
	} else if s.opts.API != "" || s.opts.Context != 0 {
		return errors.New("--api and --context describe the server at --base-url; give that too")
	}
	s.models, err = model.NewRegistry(s.env, providers)
	return err
}

func oneOf[T ~string](name string, value T, allowed ...T) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s cannot be %q; use %s", name, value, strings.ReplaceAll(strings.Trim(fmt.Sprint(allowed), "[]"), " ", ", "))
}

// save sets one key of the section in config.json, and keeps every other byte.
func (s *Session) save(ctx context.Context, key, value string) error {
	file := safefile.File{Path: s.env.Data("config.json")}
	return safefile.New(s.env.Data(), s.env.Now).Edit(ctx, file, func(old []byte) ([]byte, error) {
		if err := s.env.Section("agent", &settings{}); err != nil {
			return nil, err
		}
		source := text.Decode(old)
		root, err := hujson.Parse([]byte(source + "\n"))
		if err != nil { // it holds no value yet, at most comments
			root, err = hujson.Parse([]byte(strings.TrimSpace(source+"\n{}") + "\n\n"))
		}
		if err != nil {
			return nil, err
		}
		newline := "\n"
		if strings.Contains(source, "\r\n") {
			newline = "\r\n"
		}
		member(member(&root, "agent", newline), key, newline+"  ").Value = hujson.String(value)
		return bytes.TrimSuffix(root.Pack(), []byte("\n")), nil
	})
}

// member returns the value of an object's member, which it adds on a line of its own if it is missing.
func member(parent *hujson.Value, name, indent string) *hujson.Value {
	object, ok := parent.Value.(*hujson.Object)
	if !ok {
		object = &hujson.Object{}
		parent.Value = object
	}
	if found := parent.Find("/" + name); found != nil {
		return found
	}
	if len(object.Members) == 0 && len(object.AfterExtra) == 0 {
		object.AfterExtra = hujson.Extra(indent)
	}
	// It goes first, so that no comment ends up beside the wrong member.
	object.Members = slices.Insert(object.Members, 0, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: hujson.Extra(indent + "  "), Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" ")},
	})
	return &object.Members[0].Value
}

// A preference is a setting that /settings changes.
type preference struct {
	key, label string
	value      *string
	options    []Choice
}

// preferences needs s.mu held, and so do the values in them.
func (s *Session) preferences() []preference {
	themes := []Choice{{Label: "auto", Detail: "Follows the terminal or the system"}, {Label: "light"}, {Label: "dark"}}
	files, _ := safefile.File{Path: s.env.Data("themes")}.List() // no folder, no themes
	for _, file := range files {
		if name, ok := strings.CutSuffix(file.Name(), ".json"); ok {
			themes = append(themes, Choice{Label: name, Detail: filepath.Join(s.env.Tilde(s.env.Data("themes")), file.Name())})
		}
	}
	return []preference{
		{"theme", "Theme", &s.settings.Theme, themes},
		{"delivery", "Message delivery", (*string)(&s.settings.Delivery), []Choice{
			{Label: string(Steer), Detail: "A message sent while the agent works reaches it before its next step"},
			{Label: string(FollowUp), Detail: "It waits until the agent has finished"},
		}},
		{"mode", "Default mode", (*string)(&s.settings.Mode), modeChoices()},
	}
}

func (s *Session) settingsCommand(ctx context.Context, args string) (Reply, error) {
	key, value := firstWord(args)
	overview := &Ask{Title: "Settings"}
	s.mu.Lock()
	all := s.preferences()
	for _, p := range all {
		overview.Choices = append(overview.Choices, Choice{Label: p.label, Detail: *p.value, Input: "/settings " + p.key})
	}
	s.mu.Unlock()
	i := slices.IndexFunc(all, func(p preference) bool { return p.key == key })
	switch {
	case key == "":
		return Reply{Ask: overview}, nil
	case i < 0:
		return Reply{}, oneOf("the setting", key, "theme", "delivery", "mode")
	case value == "":
		return choose(all[i].label, "/settings "+key, overview.Choices[i].Detail, all[i].options), nil
	}
	var allowed []string
	for _, option := range all[i].options {
		allowed = append(allowed, option.Label)
	}
	if err := oneOf(key, value, allowed...); err != nil {
		return Reply{}, err
	}
	if err := s.save(ctx, key, value); err != nil {
		return Reply{}, err
	}
	s.change(func() { *all[i].value = value })
	s.tell(Notice, "%s: %s. Saved.", all[i].label, value)
	return Reply{}, nil
}

func modeChoices() (choices []Choice) {
	for _, mode := range modeNames {
		choices = append(choices, Choice{Label: string(mode), Detail: modes[mode].summary})
	}
	return choices
}

func (s *Session) modeCommand(_ context.Context, args string) (Reply, error) {
	if args == "" {
		return choose("Mode", "/mode", string(s.State().Mode), modeChoices()), nil
	}
	if err := oneOf("mode", Mode(args), modeNames...); err != nil {
		return Reply{}, err
	}
	s.change(func() { s.mode = Mode(args) })
	s.tell(Notice, "Mode: %s. %s.", args, modes[Mode(args)].summary)
	return Reply{}, nil
}
