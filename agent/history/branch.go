package history

import (
	"fmt"
	"slices"
)

// Branch is a path through the tree, root first.
type Branch []*Entry

// Last returns the latest entry that matches, or nil.
func (b Branch) Last(match func(*Entry) bool) *Entry {
	for _, e := range slices.Backward(b) {
		if match(e) {
			return e
		}
	}
	return nil
}

// Model returns the model, as provider/name, and the thinking level that the branch last used.
func (b Branch) Model() (ref, thinking string) {
	if e := b.Last(func(e *Entry) bool { return e.Type == TypeModel }); e != nil {
		ref = e.Provider + "/" + e.Model
	}
	if e := b.Last(func(e *Entry) bool { return e.Type == TypeThinking }); e != nil {
		thinking = e.Thinking
	}
	return ref, thinking
}

// Answer is the last thing that was said to the user.
func (b Branch) Answer() string {
	last := b.Last(func(e *Entry) bool { return e.Message != nil || e.Display })
	switch {
	case last == nil:
		return ""
	case last.Is(Assistant):
		return last.Message.Content.Text()
	case last.Is(Shell):
		return last.Message.Output
	}
	return last.Content.Text()
}

// Window returns the latest compaction's summary, and the entries that it does not cover.
func (b Branch) Window() (summary string, kept Branch) {
	last := b.Last(func(e *Entry) bool { return e.Type == TypeCompaction })
	if last == nil {
		return "", b
	}
	return last.Summary, b[slices.IndexFunc(b, func(e *Entry) bool { return e.ID == last.FirstKept || e == last }):]
}

// Messages is what a model is sent. Wherever the branch ends or was cut, each
// call is followed by exactly one result, which providers insist on.
func (b Branch) Messages() []Message {
	summary, kept := b.Window()
	var all []Message
	if summary != "" {
		all = append(all, Message{Role: User, Content: Text("The conversation so far, summarised:\n\n" + summary)})
	}
	for i, e := range kept {
		if e.Type == TypeCompaction { // reasoning is signed together with all that came before it, which is gone
			for j := range all {
				all[j] = all[j].WithoutReasoning()
			}
		}
		m, ok := e.ForModel()
		if !ok || m.Role == ToolResult {
			continue
		}
		all = append(all, m)
		for _, call := range m.Content.Of(BlockCall) {
			all = append(all, kept[i+1:].ResultOf(call))
		}
	}
	return all
}

// ResultOf finds a call's result among the entries that follow the call.
func (b Branch) ResultOf(call Block) Message {
	for _, e := range b {
		if e.Is(Assistant) {
			break
		}
		if e.Is(ToolResult) && e.Message.CallID == call.ID {
			return *e.Message
		}
	}
	return Message{
		Role: ToolResult, CallID: call.ID, Tool: call.Name, IsError: true,
		Content: Text("Interrupted: this call has no result, and may or may not have run."),
	}
}

// ForModel returns the message that a model is sent for the entry, if there is one.
func (e *Entry) ForModel() (Message, bool) {
	m := e.Message
	switch {
	case e.Type == TypeNote:
		return Message{Role: User, Content: e.Content}, true
	case e.Is(Shell):
		report := fmt.Sprintf("I ran `%s` (exit code %d):\n%s", m.Command, m.ExitCode, m.Output)
		return Message{Role: User, Content: Text(report)}, true
	case e.Is(Assistant):
		return *m, m.Content.Text() != "" || len(m.Content.Of(BlockCall)) > 0
	case e.Is(User), e.Is(ToolResult):
		return *m, true
	}
	return Message{}, false
}
