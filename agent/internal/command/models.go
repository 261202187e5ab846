package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"smol/agent/internal/settings"
	"smol/agent/model"
)

func (s *Set) model(ctx context.Context, args string) (Reply, error) {
	if args == "" {
		available := s.Models.Registry().Available(ctx)
		current, _ := s.Models.Current()
		isCurrent := func(m *model.Model) bool { return m.Ref() == current.Ref() }
		if current != nil && !slices.ContainsFunc(available, isCurrent) { // Not every server lists its models.
			available = slices.Insert(available, 0, current)
		}
		if len(available) == 0 {
			return s.chooseProvider(), nil
		}
		return s.chooseModel("Model", available), nil
	}
	ref, save := strings.CutPrefix(args, "save ")
	m, err := s.Models.Registry().Find(ctx, strings.TrimSpace(ref))
	if err != nil {
		return Reply{}, err
	}
	if save && s.Models.IsTemporary(m) {
		return Reply{}, errors.New("--base-url cannot be the default; to keep the server, add it to agent.providers in config.json")
	}
	if save {
		if err := s.Settings.Save(ctx, m.Ref(), "model"); err != nil {
			return Reply{}, err
		}
		defer s.Printer.Noticef("Saved as the default.")
	}
	s.Models.Use(m)
	s.Printer.Noticef("Model: %s.", m.Ref())
	return Reply{}, nil
}

func (s *Set) chooseModel(title string, models []*model.Model) Reply {
	var choices []Choice
	for _, m := range models {
		choices = append(choices, Choice{Label: m.Ref(), Detail: describeModel(m), Save: "/model save " + m.Ref()})
	}
	var current string
	if m, _ := s.Models.Current(); m != nil {
		current = m.Ref()
	}
	return choose(title, "/model", current, choices)
}

func describeModel(m *model.Model) string {
	if m.Context() == 0 {
		return cmp.Or(m.Server, "price unknown")
	}
	price := "price unknown"
	if in, out := m.Price(); m.Priced() {
		price = fmt.Sprintf("$%.3g in, $%.3g out", in, out)
	}
	return fmt.Sprintf("%dk context, %s", m.Context()/1000, price)
}

func (s *Set) llama(ctx context.Context, args string) (Reply, error) {
	local := s.Models.Registry().Local(ctx)
	switch {
	case len(local) == 0:
		return Reply{}, errors.New("no local server offers a model. Start llama-server (port 8080), Ollama (11434) " +
			"or LM Studio (1234), or list other addresses in SMOL_LOCAL_SERVERS")
	case args == "":
		return s.chooseModel("Local models", local), nil
	}
	return s.model(ctx, model.Local+"/"+strings.TrimPrefix(args, model.Local+"/"))
}

func (s *Set) thinking(ctx context.Context, args string) (Reply, error) {
	m, current := s.Models.Current()
	levels := model.Levels
	if m != nil {
		levels, current = m.Levels(), m.Level(current)
	}
	if args == "" {
		var choices []Choice
		for _, level := range levels {
			choices = append(choices, Choice{Label: level, Save: "/thinking save " + level})
		}
		return choose("Thinking level", "/thinking", current, choices), nil
	}
	level, save := strings.CutPrefix(args, "save ")
	if err := settings.OneOf("thinking", level, levels...); err != nil {
		return Reply{}, err
	}
	if save {
		if err := s.Settings.Save(ctx, level, "thinking"); err != nil {
			return Reply{}, err
		}
		defer s.Printer.Noticef("Saved as the default.")
	}
	s.Models.SetThinking(level)
	s.Printer.Noticef("Thinking: %s.", level)
	return Reply{}, nil
}
