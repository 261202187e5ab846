package command

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"runtime"

	"smol/agent/model"
	"smol/internal/keys"
	"smol/internal/markdown"
)

func (s *Set) login(ctx context.Context, args string) (Reply, error) {
	id, key := firstWord(args)
	provider, known := s.Models.Registry().Provider(id)
	switch {
	case id == "":
		return s.chooseProvider(), nil
	case !known || id == model.Custom: // The error does not repeat the word, since it may be the key.
		return Reply{}, errors.New("name the provider first, as in /login anthropic; /login alone lists them")
	case key == "" && provider.SignsIn():
		return Reply{}, s.Queue.Launch(func(ctx context.Context) error { return s.signIn(ctx, provider) })
	case key == "", key == "key":
		where := "It is saved in " + s.Env.Tilde(keys.LoginFile(s.Env)) + ", for you alone to read."
		return Reply{Ask: &Ask{Title: "API key for " + id, Text: where, Secret: "/login " + id}}, nil
	}
	if err := s.Models.Registry().Login(ctx, provider, key); err != nil {
		return Reply{}, err
	}
	return Reply{}, s.useSavedKey(ctx, provider)
}

// signIn waits until the user has signed in through the browser, or interrupts it.
func (s *Set) signIn(ctx context.Context, provider model.Provider) error {
	err := s.Models.Registry().SignIn(ctx, provider, func(link string) {
		// In a code block, the link is not broken across lines.
		s.Printer.Outputf("Sign in with a browser on this machine:\n\n%s\n\n"+
			"Or interrupt this, and paste a key with `/login %s key`.", markdown.CodeBlock("", link), provider.ID)
		s.openBrowser(link)
	})
	if err != nil {
		return err
	}
	return s.useSavedKey(ctx, provider)
}

// openBrowser tries to show a link. If it cannot, the user has the link to open by hand.
func (s *Set) openBrowser(link string) {
	var argv []string
	switch {
	case s.Env.Vars["BROWSER"] != "":
		argv = []string{s.Env.Vars["BROWSER"], link}
	case runtime.GOOS == "darwin":
		argv = []string{"open", link}
	case runtime.GOOS == "windows":
		argv = []string{"rundll32", "url.dll,FileProtocolHandler", link}
	case s.Env.Vars["DISPLAY"] != "" || s.Env.Vars["WAYLAND_DISPLAY"] != "":
		argv = []string{"xdg-open", link}
	default:
		return
	}
	program, found := argv[0], filepath.IsAbs(argv[0])
	if !found {
		program, found = s.Workspace.Program(program)
	}
	browser := exec.Command(program, argv[1:]...)
	browser.Dir, browser.Env = s.Env.Home, s.Keys.Environ(false)
	if found && browser.Start() == nil {
		go func() { _ = browser.Wait() }()
	}
}

func (s *Set) chooseProvider() Reply {
	registry := s.Models.Registry()
	var choices []Choice
	for _, provider := range registry.Providers {
		if provider.ID == model.Custom {
			continue
		}
		choice := Choice{Label: provider.ID, Detail: provider.KeyName}
		if provider.SignsIn() {
			choice.Detail = "signs in through the browser"
		}
		if key, _, _ := registry.Key(provider); key.Value != "" {
			choice.Detail = "has a key, from " + s.Env.Tilde(key.Source)
		}
		choices = append(choices, choice)
	}
	choices = append(choices, Choice{Label: "local", Detail: "llama.cpp, Ollama or LM Studio; needs no key", Input: "/llama"})
	return choose("Choose a provider", "/login", "", choices)
}

// useSavedKey puts a new key to use, if the session has no model or one of that provider.
func (s *Set) useSavedKey(ctx context.Context, provider model.Provider) error {
	registry := s.Models.Registry()
	s.Keys.Reload()
	s.Printer.Noticef("Saved the key for %s.", provider.ID)
	if inUse, _, _ := registry.Key(provider); inUse.Source == "environment" {
		s.Printer.Warnf("%s is set in the environment, and comes first.", provider.KeyName)
	}
	var err error
	switch m, _ := s.Models.Current(); {
	case m == nil:
		_, err = s.model(ctx, provider.ID)
	case m.Provider == provider.ID:
		_, err = s.model(ctx, m.Ref())
	}
	return err
}
