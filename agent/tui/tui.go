// Package tui is the agent's terminal front. It sends what is typed to a
// session and draws the session's events; it holds no agent logic.
//
// What is finished is printed once, into the terminal's own scrollback. Only
// the frame below it is redrawn: the work in progress, the editor or a dialog,
// and the status line. So a key costs the same in a session of any length.
package tui

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"golang.org/x/term"

	"smol/agent"
)

// Run opens a session on the terminal of in and out, sends prompt if there is
// one, and returns when the user quits or ctx ends, with the terminal as it was.
func Run(ctx context.Context, opts agent.Options, prompt string, in, out *os.File) error {
	if !term.IsTerminal(int(in.Fd())) || !term.IsTerminal(int(out.Fd())) || opts.Env.Vars["TERM"] == "dumb" {
		return errors.New("this is no interactive terminal; use -p PROMPT in scripts and pipes")
	}
	environ := opts.Env.Environ(slices.Collect(maps.Keys(opts.Env.Vars))...)
	profile := colorprofile.Env(environ)
	if opts.Env.Vars["NO_COLOR"] != "" { // the library takes only values that spell "true"
		profile = colorprofile.ASCII
	}
	a := newApp(ctx, opts.Env, profile, prompt)
	program := tea.NewProgram(a, tea.WithInput(in), tea.WithOutput(out), tea.WithEnvironment(environ),
		tea.WithColorProfile(profile), tea.WithFPS(120), tea.WithFilter(a.filter), tea.WithoutSignalHandler())
	sends := func(msg tea.Msg) func(context.Context, string) (agent.Reply, error) {
		return func(context.Context, string) (agent.Reply, error) {
			program.Send(msg)
			return agent.Reply{}, nil
		}
	}
	keyTable := block{kind: agent.Output, text: hotkeys}
	opts.Commands = append(slices.Clip(opts.Commands),
		agent.Command{Name: "hotkeys", Description: "List the keys", Run: sends(keyTable)},
		agent.Command{Name: "quit", Description: "Leave; the session is saved", Run: sends(quitMsg{})})
	session, err := agent.Open(ctx, opts)
	if err != nil {
		return err
	}
	a.session = session
	a.events = session.Watch(ctx)
	a.state = session.State()
	_, err = program.Run()
	err = errors.Join(err, closeSession(ctx, session, out))
	if state := session.State(); state.Title != "" {
		fmt.Fprintf(out, "\nTo go on: smol-agent --session %s\n", plain(state.Session))
	}
	return err
}

// closeSession closes the session, and prints what it warns of meanwhile: stopping a background job can set a file aside.
func closeSession(ctx context.Context, session *agent.Session, out *os.File) error {
	events := session.Watch(context.WithoutCancel(ctx))
	<-events // the conversation so far
	err := session.Close()
	for batch := range events {
		for _, e := range batch {
			if e.Type == agent.Warning {
				fmt.Fprintln(out, plain(e.Text))
			}
		}
	}
	return err
}
