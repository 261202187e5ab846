package tui

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"smol/agent"
	"smol/agent/model"
)

// app is the Bubble Tea model.
type app struct {
	ctx     context.Context
	env     agent.Env
	session *agent.Session
	events  <-chan []agent.Event
	state   agent.State
	prompt  string // from the command line

	look
	dark    bool   // the terminal's background
	settled bool   // the terminal has told its background, or will not
	warned  string // the last complaint about the theme

	transcript
	scrollback
	editor   editor
	earlier  []agent.SessionInfo // those whose prompts are not in the editor's history yet
	menu     menu
	picker   *picker
	approval *approval
	pager    *pager

	sent      chan struct{} // closed when the session has taken the latest input
	sending   int
	resizes   int
	busySince time.Time
	lastKey   time.Time
	ticking   bool
	leaving   bool // Ctrl+C was the last key, and had nothing to clear or stop
	quitting  bool
	suspended bool
}

type (
	settledMsg struct{}
	tickMsg    struct{}
	quitMsg    struct{}
	resizedMsg struct{ count int }
	replyMsg   struct {
		agent.Reply
		err   error
		typed string // for the editor, if it was refused
	}
)

const (
	tickTime   = 100 * time.Millisecond
	settleTime = 300 * time.Millisecond // for a terminal that answers no query
	resizeTime = 300 * time.Millisecond // a drag has stopped; tmux tells of one every 250 ms
)

func newApp(ctx context.Context, env agent.Env, profile colorprofile.Profile, prompt string) *app {
	a := &app{ctx: ctx, env: env, prompt: prompt, dark: true, editor: newEditor(), sent: make(chan struct{})}
	a.profile, a.now = profile, env.Now
	close(a.sent)
	return a
}

func after(d time.Duration, msg tea.Msg) tea.Cmd {
	return tea.Tick(d, func(time.Time) tea.Msg { return msg })
}

// Init asks for the cursor's position only because every terminal answers that, and in order.
func (a *app) Init() tea.Cmd {
	return tea.Batch(tea.Sequence(tea.RequestBackgroundColor, tea.RequestCursorPosition), after(settleTime, settledMsg{}), a.listCommands)
}

func (a *app) listen() tea.Msg {
	if batch, open := <-a.events; open {
		return batch
	}
	return quitMsg{}
}

func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmds := []tea.Cmd{a.handle(msg)}
	a.warnOfTheme()
	a.offerApproval()
	if !a.ticking && (a.state.Busy || a.sending > 0) {
		a.ticking, cmds = true, append(cmds, after(tickTime, tickMsg{}))
	}
	return a, tea.Batch(append(cmds, a.print())...)
}

func (a *app) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyPressMsg, tea.PasteMsg:
		return a.input(msg)
	case tea.WindowSizeMsg:
		return a.resize(msg.Width, msg.Height)
	case resizedMsg:
		if msg.count == a.resizes {
			a.dragged = false
			return a.repaint()
		}
	case tea.ResumeMsg:
		a.suspended = false
	case tea.FocusMsg:
		return tea.RequestBackgroundColor
	case tea.BackgroundColorMsg:
		if a.dark != msg.IsDark() {
			a.dark = msg.IsDark()
			return a.retheme()
		}
	case tea.CursorPositionMsg:
		return tea.Batch(a.begin(), a.reprint(msg.Y))
	case settledMsg:
		return a.begin()
	case []agent.Event:
		theme := a.state.Theme
		for _, e := range msg {
			a.event(e)
		}
		if a.state.Theme != theme {
			return tea.Batch(a.listen, a.retheme())
		}
		return a.listen
	case replyMsg:
		return a.replied(msg)
	case foundMsg:
		return a.found(msg)
	case commandsMsg, filesMsg, matchesMsg:
		return a.stock(msg)
	case tickMsg:
		a.ticking = false
	case block:
		a.add(msg)
	case quitMsg:
		a.quit()
	}
	return nil
}

// begin starts the conversation. It waits for the background, since what is printed keeps its colours.
func (a *app) begin() tea.Cmd {
	if a.settled {
		return nil
	}
	a.settled = true
	a.editor.restore(a.prompt)
	switch {
	case a.state.Model == "":
		return tea.Batch(a.listen, a.send("/login"))
	case a.prompt != "":
		return tea.Batch(a.listen, a.submit(""))
	}
	return a.listen
}

func (a *app) event(e agent.Event) {
	switch e.Type {
	case agent.Changed:
		old := a.state
		if a.state = *e.State; a.state.Busy && !old.Busy {
			a.busySince = a.now()
		}
	case agent.Reset:
		a.transcript, a.wipe, a.printed, a.recent = transcript{now: a.now}, a.wipe || a.printed > 0, 0, nil
		a.add(block{kind: agent.Reset, text: a.env.Tilde(a.state.Workspace)})
	default:
		if e.Type == agent.User && e.Task == "" {
			a.editor.remember(e.Text)
		}
		a.record(e)
	}
}

func (a *app) resize(width, height int) tea.Cmd {
	old := a.width
	a.width, a.height = cmp.Or(width, 80), cmp.Or(height, 24) // a serial line or a bare pseudo-terminal tells no size
	a.restyle()
	if old == 0 || old == a.width {
		return nil
	}
	a.resizes++
	a.dragged, a.outdated = true, false
	return after(resizeTime, resizedMsg{a.resizes})
}

// restyle follows a change of the size or the theme.
func (a *app) restyle() {
	a.load(a.env, a.state.Theme, a.dark)
	a.editor.fit(&a.look)
	a.drawn.text, a.drawn.lines = "", nil
	if a.pager != nil {
		a.pager = newPager(a.blocks)
	}
}

func (a *app) retheme() tea.Cmd {
	a.restyle()
	return a.repaint()
}

func (a *app) warnOfTheme() {
	if a.problem == nil {
		a.warned = ""
	} else if a.problem.Error() != a.warned && len(a.blocks) > 0 {
		a.warned = a.problem.Error()
		a.add(block{kind: agent.Warning, text: a.warned})
	}
}

// inTurn runs f off the thread that draws, after everything that was sent before.
func (a *app) inTurn(f func() replyMsg) tea.Cmd {
	before, done := a.sent, make(chan struct{})
	a.sent = done
	a.sending++
	return func() tea.Msg {
		<-before
		defer close(done)
		return f()
	}
}

// send sends an input that was not typed, and so stays out of the editor and its history.
func (a *app) send(input string) tea.Cmd {
	return a.inTurn(func() (r replyMsg) {
		r.Reply, r.err = a.session.Send(a.ctx, input, "")
		return r
	})
}

// submit sends what is in the editor.
func (a *app) submit(delivery agent.Delivery) tea.Cmd {
	input, command := a.editor.take()
	if input == "" {
		return nil
	}
	return a.inTurn(func() (r replyMsg) {
		if r.typed = input; command {
			r.Reply, r.err = a.session.Send(a.ctx, input, delivery)
		} else { // also a folded paste that starts with "!", which nobody has seen
			r.err = a.session.Prompt(input, delivery)
		}
		return r
	})
}

func (a *app) replied(r replyMsg) tea.Cmd {
	a.sending--
	switch {
	case r.err != nil && a.ctx.Err() == nil:
		if !holdsKey(r.typed) {
			a.editor.restore(r.typed)
		}
		if errors.Is(r.err, model.ErrNone) {
			return a.send("/login")
		}
		a.add(block{kind: agent.Done, text: r.err.Error()})
	case r.Ask != nil:
		a.picker = newPicker(r.Ask)
	default:
		a.editor.restore(r.Draft)
	}
	return nil
}

// interrupt stops the work, and takes the prompts that were waiting back into the editor.
func (a *app) interrupt() {
	for _, unsent := range slices.Backward(a.session.Abort()) {
		a.editor.restore(unsent)
	}
}

// quit leaves once all that was said is printed.
func (a *app) quit() {
	a.endReply()
	a.quitting, a.pager = true, nil
}
