package agent

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"sync"

	"smol/agent/history"
	"smol/agent/internal/command"
	"smol/agent/internal/keyring"
	"smol/agent/internal/mcpclient"
	"smol/agent/internal/permission"
	"smol/agent/internal/queue"
	"smol/agent/internal/selection"
	"smol/agent/internal/settings"
	"smol/agent/workspace"
	"smol/internal/project"
)

// parts are what all conversations of a session share. The fields are set once, and each part guards its own state.
type parts struct {
	env        Env
	ownTools   []Tool
	feed       *feed
	settings   *settings.File
	models     *selection.Selection
	approver   *permission.Approver
	workspace  *workspace.Workspace
	extensions *mcpclient.Extensions
	keys       *keyring.Ring
	queue      *queue.Queue
}

// Open starts a session. It needs no model: State.Model is then empty. Close it when done.
func Open(ctx context.Context, opts Options) (*Session, error) {
	p, err := newParts(opts)
	if err != nil {
		return nil, err
	}
	store := p.openStore(ctx)
	log := store.New()
	if opts.Continue || opts.Resume != "" {
		if log, err = store.Resume(opts.Resume); err != nil {
			return nil, err
		}
	}

	life, end := context.WithCancel(context.WithoutCancel(ctx))
	s := &Session{parts: p, current: &current{parts: p, life: life, opts: opts}}
	p.queue = queue.New(life, queue.Hooks{Run: s.current.runPrompt, Changed: p.feed.queueChanged, Done: p.feed.done})
	s.close = sync.OnceValue(func() error {
		end()
		p.queue.Drain()
		return errors.Join(s.current.close(), p.close())
	})
	p.workspace.OnJobs(p.feed.jobsChanged)
	p.workspace.OnQuarantine(func(q workspace.Quarantine) { p.reportQuarantine(life, q) })
	if err := s.start(ctx, life, log); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.commands = &command.Set{
		Env: p.env, Workspace: p.workspace, Store: store, Settings: p.settings, Models: p.models, Keys: p.keys,
		Approver: p.approver, Extensions: p.extensions, Queue: p.queue, Conversation: s.current, Printer: p.feed,
		Extra: opts.Commands, Downloads: opts.Downloads,
	}
	return s, nil
}

// newParts makes the parts that start nothing, and so need no closing if the session fails to open.
func newParts(opts Options) (p *parts, err error) {
	opts.Env.Vars = maps.Clone(opts.Env.Vars) // The parts read them in the background, while the caller may change its own.
	p = &parts{env: opts.Env, ownTools: opts.Tools, feed: newFeed(), extensions: &mcpclient.Extensions{}}
	if p.settings, err = settings.Load(p.env, p.feed.settingsChanged); err != nil {
		return nil, err
	}
	saved := p.settings.Get()
	if err := settings.OneOf("mode", cmp.Or(opts.Mode, saved.Mode), permission.Modes...); err != nil {
		return nil, err
	}
	p.approver = permission.New(opts.Unattended, p.feed)
	server := history.Server{URL: opts.BaseURL, API: opts.API, Context: opts.Context}
	flags := selection.Flags{Model: opts.Model, Thinking: opts.Thinking, Server: server}
	if p.models, err = selection.New(p.env, flags, saved, p.feed); err != nil {
		return nil, err
	}
	p.workspace, err = workspace.Open(p.env, saved.Sandbox)
	return p, err
}

// openStore returns the workspace's sessions, with those that it had under an earlier name.
func (p *parts) openStore(ctx context.Context) history.Store {
	store := history.NewStore(p.env.Data("agent", "sessions"), p.workspace.Root, p.env.Now)
	found, err := project.NewFinder(p.env, "").Resolve("")
	if err != nil || !p.workspace.Project {
		return store
	}
	// A damaged registry leaves the sessions found by their path alone, and smol doctor reports it.
	_ = project.Remember(ctx, p.env, p.workspace.Root)
	return store.FollowingMoves(p.env, found)
}

// start enters the first conversation, and only then starts the extensions: its Reset would wipe their warnings.
func (s *Session) start(ctx, life context.Context, log *history.Log) error {
	p := s.parts
	if err := s.current.start(ctx, log); err != nil {
		return err
	}
	extensions, err := mcpclient.StartExtensions(life, p.env, p.workspace, p.feed.Warnf)
	if err != nil {
		return err
	}
	p.extensions = extensions
	p.keys = keyring.New(p.env, append(p.models.KeyNames(), extensions.KeyNames...))
	return nil
}

func (p *parts) close() error {
	err := p.extensions.Close()
	p.workspace.Close()
	p.feed.close()
	return err
}
