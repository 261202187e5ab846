// Package agent is a small coding agent, and the SDK for building on it.
//
// A [Session] is all that a front needs. It sends what the user typed with
// [Session.Send], draws the events of [Session.Watch], and answers approvals
// with [Session.Answer]; event.go has the data. A script needs only
// [Run]. The loop is in loop.go, and everything else is layered on it.
//
// The agent meets smol's tools, snapshot and workflow as any host does, through
// an MCP client. All methods of a Session are safe for concurrent use.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/server"

	"smol/agent/history"
	"smol/agent/model"
	"smol/agent/workspace"
	"smol/internal/config"
	"smol/internal/text"
)

// Env is the surroundings of a session: home, working folder, variables, clock and HTTP client.
type Env = config.Env

// ProcessEnv returns the surroundings of this process, for a main package to pass in.
func ProcessEnv() (Env, error) { return config.Process() }

// Options say how to open a session. Only Env is required.
type Options struct {
	// Env.Dir picks the workspace: the project around it, or else that folder.
	Env Env
	// Server starts a smol server for the workspace env.Dir. Each conversation gets
	// its own, and so a fresh snapshot. Without one the agent has only its own tools.
	Server func(env Env) (*server.MCPServer, io.Closer)

	Continue bool   // go on with the workspace's latest session
	Resume   string // or with the one whose id starts so

	Model    string // provider/name; with BaseURL, the server's name for it
	BaseURL  string
	API      string // BaseURL's wire format: chat (default), responses, anthropic or gemini
	Context  int    // BaseURL's context window in tokens, if it does not tell
	Thinking string
	Mode     Mode

	Tools    []Tool    // beside the built-in ones
	Commands []Command // likewise, such as a front's /hotkeys
	// Unattended says that nobody will answer approvals: what needs one is refused, with the reason.
	Unattended bool
}

// Session is an agent at work in one workspace. /new, /resume and /fork change
// the conversation inside it, which its watchers learn by a Reset.
type Session struct {
	opts       Options
	env        Env
	ws         *workspace.Workspace
	store      history.Store
	models     *model.Registry
	extensions func() []*connection // waits until they have started
	keyNames   []string             // the variables that hold their keys
	keys       atomic.Pointer[keyring]
	warned     atomic.Value // the last complaint about smol.json
	feed       feed
	life       context.Context
	end        context.CancelFunc
	closed     func() error

	turn sync.Mutex // held to start work or to change the conversation, so that the two exclude each other

	mu       sync.Mutex // guards the rest
	main     *thread
	smol     *connection // nil without a server
	started  []*connection
	settings settings
	model    *model.Model
	thinking string
	mode     Mode
	plan     *Plan
	queue    []Queued
	waiting  []*question
	allowed  map[string]bool
	work     *work // the latest
}

// Open starts a session. It needs no model: State.Model is then empty. Close it when done.
func Open(ctx context.Context, opts Options) (*Session, error) {
	s := &Session{opts: opts, env: opts.Env, feed: feed{watchers: map[*watcher]bool{}}}
	s.life, s.end = context.WithCancel(context.WithoutCancel(ctx))
	s.extensions, s.closed = func() []*connection { return nil }, sync.OnceValue(s.close)
	if err := s.open(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Session) open(ctx context.Context) (err error) {
	if err := s.loadSettings(); err != nil {
		return err
	}
	if s.ws, err = workspace.Open(s.env, s.settings.Sandbox); err != nil {
		return err
	}
	s.store = history.NewStore(s.env.Data("agent", "sessions"), s.ws.Root, s.env.Now)
	log := s.store.New()
	if s.opts.Continue || s.opts.Resume != "" {
		if log, err = s.store.Open(s.opts.Resume); err != nil {
			return err
		}
	}
	if err := s.enter(ctx, log); err != nil {
		return err
	}
	if !s.ws.Project && s.opts.Mode == "" {
		s.change(func() { s.mode = ReadOnly })
		s.tell(Warning, "%s is no project, so the mode is ro. Start in a project's folder, or use /mode edit.", s.ws.Root)
	}
	if err := s.firstModel(ctx, log); err != nil {
		return err
	}
	return s.startExtensions()
}

// enter makes log the conversation, with a server of its own.
func (s *Session) enter(ctx context.Context, log *history.Log) error {
	smol, err := s.connectSmol(ctx)
	if err != nil {
		return err
	}
	s.mu.Lock()
	old := s.smol
	s.smol, s.main, s.allowed = smol, &thread{s: s, log: log}, map[string]bool{}
	s.mu.Unlock()
	s.redraw(ctx)
	if log.Damaged > 0 {
		s.tell(Warning, "Skipped %s of %s.", text.Count(log.Damaged, "damaged line"), log.Path)
	}
	return old.Close()
}

// redraw gives the fronts the conversation afresh.
func (s *Session) redraw(ctx context.Context) {
	s.feed.emit(append([]Event{{Type: Reset}}, replay(s.thread().log)...)...)
	s.readPlan(ctx)
}

// Close stops the work, the background commands and the servers, and ends every Watch.
func (s *Session) Close() error { return s.closed() }

func (s *Session) close() error {
	s.turn.Lock()
	s.end()
	s.turn.Unlock()
	_ = s.Wait(context.Background()) // whoever started it hears how it ended
	var failures []error
	for _, c := range append(s.extensions(), s.server()) {
		failures = append(failures, c.Close())
	}
	if s.ws != nil {
		s.ws.Close()
	}
	s.feed.close()
	return errors.Join(failures...)
}

// Send takes what the user typed: a prompt, a /command or a !command. It does
// not wait for the model or the shell, whose work comes as events and ends with
// Done. An error is for the user to read; the input has then had no effect.
func (s *Session) Send(ctx context.Context, input string, delivery Delivery) (Reply, error) {
	input = strings.TrimSpace(input)
	if line, ok := strings.CutPrefix(input, "!"); ok {
		return Reply{}, s.userShell(strings.TrimSpace(line))
	}
	if name, args, ok := parseCommand(input); ok {
		return s.command(ctx, name, args, Queued{Text: input, Delivery: delivery})
	}
	return Reply{}, s.Prompt(input, delivery)
}

// Prompt is Send for text that goes to the model as it is, even if it starts with / or !.
func (s *Session) Prompt(text string, delivery Delivery) error {
	return s.enqueue(Queued{Text: strings.TrimSpace(text), Delivery: delivery})
}

// Run sends a Prompt, waits until the session is idle, and returns the model's last words.
func (s *Session) Run(ctx context.Context, prompt string) (string, error) {
	if err := s.Prompt(prompt, FollowUp); err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, func() { s.Abort() })()
	if err := s.Wait(context.WithoutCancel(ctx)); err != nil {
		return "", err
	}
	return s.thread().answer(), nil
}

// Run opens an unattended session, runs one prompt in it and closes it.
func Run(ctx context.Context, opts Options, prompt string) (string, error) {
	opts.Unattended = true
	s, err := Open(ctx, opts)
	if err != nil {
		return "", err
	}
	answer, err := s.Run(ctx, prompt)
	return answer, errors.Join(err, s.Close())
}

// change applies a change to the guarded fields, and publishes the state.
func (s *Session) change(apply func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if apply != nil {
		apply()
	}
	s.publish()
}

// publish needs s.mu held, which keeps the states in order.
func (s *Session) publish(before ...Event) {
	log := s.main.log
	branch, used := log.Branch(), log.Used()
	state := State{
		Session: log.ID, Title: branch.Title(), Workspace: s.ws.Root, Busy: s.busy(), Mode: s.mode, Thinking: cmp.Or(s.thinking, "off"),
		ContextUsed: contextUsed(branch), TokensIn: used.Total - used.Output, TokensOut: used.Output, Cost: used.Cost.Total,
		Plan: s.plan, Queue: slices.Clone(s.queue), Theme: s.settings.Theme, Delivery: s.settings.Delivery,
	}
	if s.model != nil {
		state.Model, state.Thinking, state.ContextSize = s.model.Ref(), s.model.Level(s.thinking), s.model.Context()
	}
	for _, q := range s.waiting {
		state.Approvals = append(state.Approvals, q.Approval)
	}
	s.feed.emit(append(before, Event{Type: Changed, State: &state})...)
}

func (s *Session) tell(kind Kind, format string, args ...any) {
	s.feed.emit(Event{Type: kind, Text: fmt.Sprintf(format, args...)})
}

func (s *Session) thread() *thread {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.main
}

func (s *Session) server() *connection {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.smol
}
