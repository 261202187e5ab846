package blame

import (
	"context"
	"slices"

	"smol/internal/config"
	"smol/internal/project"
	"smol/sessions/store"
)

// A HeadStart runs the git commands that a blame will most likely need, while the archive catches up
// and is read. Git takes about as long as all the rest. A wrong guess costs only the time that it would
// have saved: an output is used only for the very same command.
type HeadStart struct {
	commands []*startedCommand
	cancel   context.CancelFunc
}

type startedCommand struct {
	args []string
	out  string
	done chan struct{}
}

// Start begins the commands for a file or, unless from is 0, for some of its lines. It guesses that no
// earlier session than these will turn up, and that the lines have the same numbers in the last commit.
func Start(ctx context.Context, env config.Env, own project.Project, sessions []*store.Session, file string, from, to int) *HeadStart {
	g := newGit(env, own, sessions)
	commands := [][]string{g.renamesCommand(file)}
	if from > 0 {
		commands = [][]string{g.blameCommand(file, from, to), textCommand(file)}
	}
	ctx, cancel := context.WithCancel(ctx)
	h := &HeadStart{cancel: cancel}
	for _, args := range commands {
		c := &startedCommand{args: args, done: make(chan struct{})}
		h.commands = append(h.commands, c)
		go func() {
			defer close(c.done)
			c.out = g.run(ctx, args...)
		}()
	}
	return h
}

// Stop ends the commands that are still running.
func (h *HeadStart) Stop() {
	h.cancel()
	for _, c := range h.commands {
		<-c.done
	}
}

// output waits for a command, if it was started. h may be nil.
func (h *HeadStart) output(args []string) (out string, found bool) {
	if h == nil {
		return "", false
	}
	for _, c := range h.commands {
		if slices.Equal(c.args, args) {
			<-c.done
			return c.out, true
		}
	}
	return "", false
}
