package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"smol/agent/history"
	"smol/agent/model"
)

func (s *Session) current() (*model.Model, string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.model, s.thinking
}

func (s *Session) use(m *model.Model) {
	s.change(func() { s.model = m })
	if m.Borrowed != "" {
		s.tell(Warning, "The key for %s comes from %s, so its owner's account gets your prompts. /login saves your own.", m.Provider, m.Borrowed)
	}
}

// chosen is the model and the thinking level that a branch last used.
func chosen(branch history.Branch) (ref, level string) {
	for _, e := range branch {
		if e.Type == history.TypeModel {
			ref = e.Provider + "/" + e.Model
		}
		level = cmp.Or(e.Thinking, level)
	}
	return ref, level
}

// firstModel takes the model from the options, or else the session, the settings, or whatever is there.
func (s *Session) firstModel(ctx context.Context, log *history.Log) error {
	ref := s.opts.Model
	if s.opts.BaseURL != "" {
		ref = model.Custom + "/" + ref
	}
	if s.restoreModel(ctx, log, ref == "") {
		return nil // if it is gone, none stands in: the user may have chosen it to keep the code at home
	}
	if ref = cmp.Or(ref, s.settings.Model); ref == "" {
		m, err := s.models.Default(ctx)
		if err == nil {
			s.use(m)
		} else if !errors.Is(err, model.ErrNone) {
			return err
		}
		return nil
	}
	switch m, err := s.models.Find(ctx, ref); {
	case err == nil:
		s.use(m)
	case s.opts.Model != "":
		return err
	case s.opts.BaseURL != "":
		return errors.New("--base-url needs --model NAME, unless the server lists exactly one")
	default: // nor does one here
		s.tell(Warning, "Your default model is not available: %v.", err)
	}
	return nil
}

// restoreModel goes back to a session's thinking level and, if asked to, its model. It reports whether it tried a model.
func (s *Session) restoreModel(ctx context.Context, log *history.Log, modelToo bool) bool {
	ref, level := chosen(log.Branch())
	s.change(func() { s.thinking = cmp.Or(s.opts.Thinking, level, s.thinking) })
	if !modelToo || ref == "" || ref == s.State().Model {
		return false
	}
	if m, err := s.models.Find(ctx, ref); err != nil {
		s.tell(Warning, "This session's model is not available: %v.", err)
	} else {
		s.use(m)
	}
	return true
}

func (s *Session) modelCommand(ctx context.Context, args string) (Reply, error) {
	if args == "" {
		if reply := s.modelChoices("Model", s.models.Available(ctx)); len(reply.Ask.Choices) > 0 {
			return reply, nil
		}
		return s.loginCommand(ctx, "")
	}
	ref, save := strings.CutPrefix(args, "save ")
	m, err := s.models.Find(ctx, strings.TrimSpace(ref))
	if err != nil {
		return Reply{}, err
	}
	if save && m.Provider == model.Custom && s.opts.BaseURL != "" {
		return Reply{}, errors.New("--base-url lasts for one run; to keep the server, add it to agent.providers in config.json")
	} else if save {
		if err := s.save(ctx, "model", m.Ref()); err != nil {
			return Reply{}, err
		}
		defer s.tell(Notice, "Saved as the default.")
	}
	s.use(m)
	s.tell(Notice, "Model: %s.", m.Ref())
	return Reply{}, nil
}

func (s *Session) modelChoices(title string, models []*model.Model) Reply {
	var choices []Choice
	for _, m := range models {
		detail := m.Server
		if in, out := m.Price(); m.Context() > 0 {
			detail = fmt.Sprintf("%dk context, $%.3g in, $%.3g out", m.Context()/1000, in, out)
		}
		choices = append(choices, Choice{Label: m.Ref(), Detail: detail, Save: "/model save " + m.Ref()})
	}
	return choose(title, "/model", s.State().Model, choices)
}

func (s *Session) llamaCommand(ctx context.Context, args string) (Reply, error) {
	local := s.models.Local(ctx)
	switch {
	case len(local) == 0:
		return Reply{}, errors.New("no local server offers a model. Start llama-server (port 8080), Ollama (11434) or LM Studio (1234), or list other addresses in SMOL_LOCAL_SERVERS")
	case args == "":
		return s.modelChoices("Local models", local), nil
	}
	return s.modelCommand(ctx, model.Local+"/"+strings.TrimPrefix(args, model.Local+"/"))
}

func (s *Session) thinkingCommand(ctx context.Context, args string) (Reply, error) {
	levels := model.Levels
	if m, _ := s.current(); m != nil {
		levels = m.Levels()
	}
	if args == "" {
		var choices []Choice
		for _, level := range levels {
			choices = append(choices, Choice{Label: level, Save: "/thinking save " + level})
		}
		return choose("Thinking level", "/thinking", s.State().Thinking, choices), nil
	}
	level, save := strings.CutPrefix(args, "save ")
	if err := oneOf("thinking", level, levels...); err != nil {
		return Reply{}, err
	}
	if save {
		if err := s.save(ctx, "thinking", level); err != nil {
			return Reply{}, err
		}
		defer s.tell(Notice, "Saved as the default.")
	}
	s.change(func() { s.thinking = level })
	s.tell(Notice, "Thinking: %s.", level)
	return Reply{}, nil
}

func (s *Session) loginCommand(ctx context.Context, args string) (Reply, error) {
	id, key := firstWord(args)
	p, known := s.models.Provider(id)
	switch {
	case id == "":
		var choices []Choice
		for _, p := range s.models.Providers {
			choice := Choice{Label: p.ID, Detail: p.KeyName}
			if key, _, _ := s.models.Key(p); key.Value != "" {
				choice.Detail = "has a key, from " + s.env.Tilde(key.Source)
			}
			if p.ID != model.Custom {
				choices = append(choices, choice)
			}
		}
		choices = append(choices, Choice{Label: "local", Detail: "llama.cpp, Ollama or LM Studio; needs no key", Input: "/llama"})
		return choose("Choose a provider", "/login", "", choices), nil
	case !known || id == model.Custom: // the word is not repeated, since it may be the key
		return Reply{}, errors.New("name the provider first, as in /login anthropic; /login alone lists them")
	case key == "":
		return Reply{Ask: &Ask{Title: "API key for " + id, Text: "It is saved in " + s.env.Tilde(s.env.Data("agent", "auth.json")) + ", for you alone to read.", Secret: "/login " + id}}, nil
	}
	if err := s.models.Login(ctx, p, key); err != nil {
		return Reply{}, err
	}
	s.loadKeys()
	s.tell(Notice, "Saved the key for %s.", id)
	if inUse, _, _ := s.models.Key(p); inUse.Source == "environment" {
		s.tell(Warning, "%s is set in the environment, and comes first.", p.KeyName)
	}
	switch m, _ := s.current(); {
	case m == nil:
		return s.modelCommand(ctx, id)
	case m.Provider == id:
		return s.modelCommand(ctx, m.Ref())
	}
	return Reply{}, nil
}
