package tui

import (
	"cmp"
	"context"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"smol/agent"
)

// app is the Bubble Tea model. A session's events become the blocks of the
// transcript, the renderer makes lines of those, and the scrollback prints them.
type app struct {
	ctx     context.Context
	env     agent.Env
	session *agent.Session
	events  <-chan []agent.Event
	state   agent.State
	prompt  string // from the command line

	transcript transcript
	renderer   renderer
	scrollback scrollback

	editor        editor
	olderSessions []agent.SessionInfo // those whose prompts are not in the editor's history yet
	menu          menu
	picker        *picker
	approval      *approval
	pager         *pager

	dark         bool   // the terminal's background
	themeWarning string // the latest one, so that it is not repeated
	started      bool

	sent      chan struct{} // closed when the session has taken the latest input
	sending   int           // inputs that the session has not answered yet
	resizes   int
	resizing  bool // the width has just changed, and may change again
	busySince time.Time
	lastKey   time.Time
	ticking   bool
	leaving   bool // Ctrl+C was the last key, and had nothing to clear or stop
	quitting  bool
	suspended bool
}

type (
	startMsg   struct{}
	tickMsg    struct{}
	quitMsg    struct{}
	resizedMsg struct{ count int }
)

const (
	tickTime   = 100 * time.Millisecond
	queryTime  = 300 * time.Millisecond // how long to wait for a terminal that answers no query
	resizeTime = 300 * time.Millisecond // a drag has stopped after this; tmux reports one every 250 ms
)

func newApp(ctx context.Context, env agent.Env, profile colorprofile.Profile, prompt string) *app {
	sent := make(chan struct{})
	close(sent)
	return &app{
		ctx: ctx, env: env, prompt: prompt, dark: true, sent: sent,
		transcript: transcript{now: env.Now},
		renderer:   renderer{profile: profile},
		editor:     newEditor(),
	}
}

func after(d time.Duration, msg tea.Msg) tea.Cmd {
	return tea.Tick(d, func(time.Time) tea.Msg { return msg })
}

// Init asks for the terminal's background. Not every terminal answers that, but each reports
// the cursor's position, and in order: so that answer means that there is no more to wait for.
func (a *app) Init() tea.Cmd {
	queries := tea.Sequence(tea.RequestBackgroundColor, tea.RequestCursorPosition)
	return tea.Batch(queries, after(queryTime, startMsg{}), a.listCommands)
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
	if !a.ticking && (a.state.Busy || a.sending > 0 || len(a.state.Approvals) > 0) {
		a.ticking = true
		cmds = append(cmds, after(tickTime, tickMsg{}))
	}
	cmds = append(cmds, a.print())
	return a, tea.Batch(cmds...)
}

func (a *app) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyPressMsg, tea.PasteMsg:
		return a.input(msg)
	case tea.WindowSizeMsg:
		return a.resize(msg.Width, msg.Height)
	case resizedMsg:
		a.resizing = msg.count != a.resizes
	case tea.ResumeMsg:
		a.suspended = false
	case tea.FocusMsg:
		return tea.RequestBackgroundColor
	case tea.BackgroundColorMsg:
		if a.dark != msg.IsDark() {
			a.dark = msg.IsDark()
			a.restyle()
		}
	case tea.CursorPositionMsg, startMsg:
		return a.start()
	case []agent.Event:
		for _, e := range msg {
			a.event(e)
		}
		return a.listen
	case replyMsg:
		return a.showReply(msg)
	case searchResultMsg:
		return a.showSearchResult(msg)
	case commandsMsg, filesMsg, matchesMsg:
		return a.updateMenu(msg)
	case editedMsg:
		a.showEdited(msg)
	case tickMsg:
		a.ticking = false
	case block:
		a.transcript.add(msg)
	case quitMsg:
		a.quit()
	}
	return nil
}

// start begins the conversation. It runs once the background is known, since what is printed keeps its colours.
func (a *app) start() tea.Cmd {
	if a.started {
		return nil
	}
	a.started = true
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
		a.state = *e.State
		if a.state.Busy && !old.Busy {
			a.busySince = a.env.Now()
		}
		if a.state.Theme != old.Theme {
			a.restyle()
		}
	case agent.Reset:
		a.scrollback.restart()
		a.transcript = transcript{now: a.env.Now}
		a.transcript.add(block{kind: agent.Reset, text: a.env.Tilde(a.state.Workspace)})
	default:
		if e.Type == agent.User && e.Task == "" {
			a.editor.remember(e.Text)
		}
		a.transcript.record(e)
	}
}

func (a *app) resize(width, height int) tea.Cmd {
	oldWidth := a.renderer.width
	// A serial line or a bare pseudo-terminal reports a size of 0.
	a.renderer.width, a.renderer.height = cmp.Or(width, 80), cmp.Or(height, 24)
	a.restyle()
	if oldWidth == 0 || oldWidth == a.renderer.width {
		return nil
	}
	a.resizes++
	a.resizing = true
	return after(resizeTime, resizedMsg{a.resizes})
}

// restyle follows a change of the size or the theme. What is printed already stays as it is.
func (a *app) restyle() {
	a.renderer.load(a.env, a.state.Theme, a.dark)
	a.editor.fit(&a.renderer)
	a.transcript.drawn = drawnBlock{}
	if a.pager != nil {
		a.pager = newPager(a.transcript.blocks)
	}
}

func (a *app) warnOfTheme() {
	problem := a.renderer.themeError
	switch {
	case problem == nil:
		a.themeWarning = ""
	case problem.Error() != a.themeWarning && len(a.transcript.blocks) > 0:
		a.themeWarning = problem.Error()
		a.transcript.add(block{kind: agent.Warning, text: a.themeWarning})
	}
}

// quit leaves once all that was said is printed.
func (a *app) quit() {
	a.transcript.endReply()
	a.pager = nil
	a.quitting = true
}
