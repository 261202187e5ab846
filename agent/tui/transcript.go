package tui

import (
	"slices"
	"strings"
	"time"

	"smol/agent"
)

// A block is a finished part of the conversation, named by the kind of event that made it.
type block struct {
	kind  agent.Kind
	text  string
	call  *call
	asked *agent.Approval
}

// A call is a use of a tool. A subagent's own calls are its steps.
type call struct {
	agent.ToolUse
	began time.Time
	ended bool
	steps []*call
}

// transcript turns events into blocks, and holds what is not finished yet.
type transcript struct {
	now    func() time.Time
	blocks []block
	open   block // the reply's part that is still arriving
	reply  []int // its parts that are among the blocks
	calls  []*call
	drawn  drawnBlock
}

// drawnBlock is the open block as last drawn, since Markdown is too slow to draw for every key.
type drawnBlock struct {
	text  string
	lines []string
}

func (t *transcript) add(b block) {
	if b.call != nil || b.asked != nil || strings.TrimSpace(b.text) != "" {
		t.blocks = append(t.blocks, b)
	}
}

func (t *transcript) record(e agent.Event) {
	if e.Task != "" && e.Type != agent.Warning {
		t.recordStep(e)
		return
	}
	switch e.Type {
	case agent.Text, agent.Reasoning:
		t.stream(e)
	case agent.ReplyEnd:
		t.endReply()
	case agent.Discard:
		for _, i := range t.reply {
			t.blocks[i].kind = agent.Discard
		}
		if len(t.reply) > 0 { // they may be in the scrollback, which cannot be taken back
			t.add(block{kind: agent.Notice, text: "The reply broke off, and starts again."})
		}
		t.open, t.reply = block{}, nil
	case agent.ToolStart:
		t.calls = append(t.calls, &call{ToolUse: *e.Tool, began: t.now()})
	case agent.ToolOutput:
		showOutput(t.calls, e.Tool)
	case agent.ToolEnd:
		if c := endCall(t.calls, e.Tool); c != nil {
			t.calls = slices.DeleteFunc(t.calls, func(c *call) bool { return c.ended })
			t.add(block{kind: e.Type, call: c})
		}
	case agent.Done:
		t.endReply()
		t.add(block{kind: e.Type, text: e.Error})
	case agent.User, agent.Output, agent.Notice, agent.Warning, agent.Compacted:
		t.add(block{kind: e.Type, text: e.Text})
	}
}

// recordStep follows a subagent. Only what it changes or remembers joins the conversation.
func (t *transcript) recordStep(e agent.Event) {
	task := openCall(t.calls, e.Task)
	switch {
	case task == nil:
	case e.Type == agent.ToolStart:
		task.steps = append(task.steps, &call{ToolUse: *e.Tool, began: t.now()})
	case e.Type == agent.ToolOutput:
		showOutput(task.steps, e.Tool)
	case e.Type == agent.ToolEnd:
		if c := endCall(task.steps, e.Tool); c != nil && (c.Diff != "" || c.memoryVerb() != "") {
			t.add(block{kind: e.Type, call: c})
		}
	}
}

func openCall(calls []*call, id string) *call {
	if i := slices.IndexFunc(calls, func(c *call) bool { return c.ID == id && !c.ended }); i >= 0 {
		return calls[i]
	}
	return nil
}

// showOutput gives an open call the last lines of its command, until its result replaces them.
func showOutput(calls []*call, use *agent.ToolUse) {
	if c := openCall(calls, use.ID); c != nil {
		c.Output = use.Output
	}
}

// endCall records a result in the open call that it belongs to, and returns that.
func endCall(calls []*call, use *agent.ToolUse) *call {
	c := openCall(calls, use.ID)
	if c != nil {
		c.ToolUse, c.ended = *use, true
	}
	return c
}

// stream adds a piece of the reply. Each part of its Markdown becomes a block as soon as it is whole.
func (t *transcript) stream(e agent.Event) {
	if t.open.kind != e.Type {
		t.closePart(len(t.open.text))
	}
	t.open.kind = e.Type
	t.open.text += e.Text
	for e.Type == agent.Text {
		n := firstPart(t.open.text)
		if n == 0 {
			break
		}
		t.closePart(n)
	}
}

// closePart makes a block of the first n bytes of the open one.
func (t *transcript) closePart(n int) {
	before := len(t.blocks)
	t.add(block{kind: t.open.kind, text: t.open.text[:n]})
	if len(t.blocks) > before {
		t.reply = append(t.reply, before)
	}
	t.open.text = t.open.text[n:]
}

func (t *transcript) endReply() {
	t.closePart(len(t.open.text))
	t.reply = nil
}
