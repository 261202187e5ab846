package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"smol/agent/history"
	"smol/agent/model"
	"smol/agent/testfirst"
)

// nudgeEvery is how many model turns lie between reminders to save.
const nudgeEvery = 8

const nudge = "smol reminder: if you have learned something durable (a preference, a fact about this project, a pitfall, a procedure), " +
	"save it with memory, smol_wiki or skill_manage. If not, carry on without mentioning this."

// A thread is one conversation with a model: the user's, or a subagent's. One goroutine drives it at a time.
type thread struct {
	s      *Session
	log    *history.Log
	system string // these two stay the same bytes, so that prompt caches hold
	tools  []Tool

	role     *role           // whom it plays just now, if anyone
	override *model.Model    // the role's own model
	task     string          // for a subagent, the call that runs it
	gate     *testfirst.Gate // for a Coder
}

// carryOut sees one of the user's prompts through.
func (t *thread) carryOut(ctx context.Context, q Queued) error {
	if err := t.equip(ctx); err != nil {
		return errors.Join(t.hear(q), err)
	}
	if err := t.hear(q); err != nil {
		return err
	}
	if q.role != nil && !q.role.Primary {
		return t.handOver(ctx, q)
	}
	t.s.ws.Warm() // while the model thinks
	t.cast(ctx, q.role)
	defer t.cast(ctx, nil)
	return t.loop(ctx)
}

// hear adds a prompt to the conversation.
func (t *thread) hear(q Queued) error {
	prompt := history.Message{Role: history.User, Content: history.Text(cmp.Or(q.expanded, q.Text))}
	if q.expanded != "" {
		prompt.Typed = q.Text
	}
	t.emit(Event{Type: User, Text: q.Text})
	return t.log.Append(history.Say(prompt))
}

// prepare brings the conversation up to date before a request: steering, reminders, room.
func (t *thread) prepare(ctx context.Context) error {
	if t.task == "" {
		for _, q := range t.s.steering(ctx) {
			if err := t.hear(q); err != nil {
				return err
			}
		}
		if err := t.log.Append(t.reminders()...); err != nil {
			return err
		}
	}
	m, _ := t.model()
	if err := m.Measure(ctx); err != nil {
		return err
	}
	return t.makeRoom(ctx, m)
}

// reminders are what the model should know now and the fixed system prompt cannot say.
func (t *thread) reminders() (entries []history.Entry) {
	branch, state := t.log.Branch(), t.s.State()
	if ref, level := chosen(branch); ref != state.Model || level != state.Thinking {
		m, _ := t.s.current()
		entries = append(entries,
			history.Entry{Type: history.TypeModel, Provider: m.Provider, Model: m.ID},
			history.Entry{Type: history.TypeThinking, Thinking: state.Thinking})
	}
	_, window := branch.Window()
	told := window.Last(func(e *history.Entry) bool { return e.CustomType == "mode" })
	if note := modes[state.Mode].note; told == nil && state.Mode != Edit || told != nil && told.Content.Text() != note {
		entries = append(entries, history.Entry{Type: history.TypeNote, CustomType: "mode", Content: history.Text(note)})
	}
	turn := 1
	for _, e := range branch {
		if e.Is(history.Assistant) {
			turn++
		}
	}
	if turn%nudgeEvery == 0 && state.Mode != ReadOnly && slices.ContainsFunc(t.tools, func(tool Tool) bool { return tool.Name == "memory" }) {
		entries = append(entries, history.Note(nudge))
	}
	return entries
}

// ask gets the model's next reply and records it, also when it breaks off.
func (t *thread) ask(ctx context.Context) (history.Message, error) {
	m, level := t.model()
	reply, err := m.Ask(ctx, t.request(m, level), t.listener())
	if errors.Is(err, model.ErrOverflow) { // our count was an estimate
		if failure := t.compact(ctx, m, ""); failure != nil {
			return reply, errors.Join(err, failure)
		}
		reply, err = m.Ask(ctx, t.request(m, level), t.listener())
	}
	if err == nil || len(reply.Content) > 0 {
		t.emit(Event{Type: ReplyEnd})
		err = errors.Join(err, t.log.Append(history.Say(reply)))
	}
	t.s.change(nil)
	return reply, err
}

func (t *thread) request(m *model.Model, level string) model.Request {
	branch := t.log.Branch()
	r := model.Request{
		System: t.system, Messages: branch.Messages(), Thinking: level, Session: t.log.ID,
		MaxOutput: max(1024, (m.Context()-t.size(branch))*9/10),
	}
	for _, tool := range t.tools {
		r.Tools = append(r.Tools, model.Tool{Name: tool.Name, Description: tool.Description, Schema: tool.Schema})
	}
	return r
}

func (t *thread) listener() model.Listener {
	return model.Listener{
		Text:      func(delta string) { t.emit(Event{Type: Text, Text: delta}) },
		Reasoning: func(delta string) { t.emit(Event{Type: Reasoning, Text: delta}) },
		Retry: func(cause error, wait time.Duration) {
			t.emit(Event{Type: Discard})
			t.emit(Event{Type: Warning, Text: fmt.Sprintf("%v. Trying again in %v.", cause, wait.Round(10*time.Millisecond))})
		},
	}
}

// model returns the model and the thinking level for the next request.
func (t *thread) model() (*model.Model, string) {
	m, level := t.s.current()
	if t.role != nil && slices.Contains(model.Levels, t.role.Variant) {
		level = t.role.Variant
	}
	return cmp.Or(t.override, m), level
}

// answer is the last thing that was said to the user.
func (t *thread) answer() string {
	last := t.log.Branch().Last(func(e *history.Entry) bool { return e.Message != nil || e.Display })
	switch {
	case last == nil:
		return ""
	case last.Is(history.Assistant):
		return last.Message.Content.Text()
	case last.Is(history.Shell):
		return last.Message.Output
	}
	return last.Content.Text()
}

func (t *thread) emit(e Event) {
	e.Task = t.task
	t.s.feed.emit(e)
}
