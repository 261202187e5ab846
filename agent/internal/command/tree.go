package command

import (
	"context"
	"errors"
	"fmt"

	"smol/agent/history"
)

var errEmpty = errors.New("nothing has been said in this session yet")

func (s *Set) tree(ctx context.Context, id string) (reply Reply, err error) {
	if id == "" {
		choices := drawTree(s.Conversation.Log())
		if len(choices) == 0 {
			return Reply{}, errEmpty
		}
		return Reply{Ask: &Ask{Title: "Go on from", Text: "Files stay as they are now.", Choices: choices}}, nil
	}
	err = s.Queue.WhenIdle(func() error {
		log := s.Conversation.Log()
		from, draft, err := branchPoint(log, id)
		if err != nil {
			return err
		}
		reply.Draft = draft
		defer s.Conversation.Redraw(ctx)
		return log.Jump(from)
	})
	return reply, err
}

func (s *Set) fork(ctx context.Context, id string) (reply Reply, err error) {
	if s.Conversation.Log().Branch().Title() == "" {
		return Reply{}, errEmpty
	}
	if id == "" {
		return chooseFork(s.Conversation.Log().Branch()), nil
	}
	err = s.Queue.WhenIdle(func() error {
		log := s.Conversation.Log()
		from, draft, err := branchPoint(log, id)
		if err != nil {
			return err
		}
		reply.Draft = draft
		fork, err := log.Fork(from)
		if err != nil {
			return err
		}
		if err := s.Conversation.Switch(ctx, fork); err != nil {
			return err
		}
		s.Printer.Noticef("Forked into a new session.")
		return nil
	})
	return reply, err
}

func chooseFork(branch history.Branch) Reply {
	ask := &Ask{Title: "Fork a new session from"}
	for _, e := range branch {
		if e.Is(history.User) {
			ask.Choices = append(ask.Choices, Choice{Label: label(e), Input: "/fork " + e.ID})
		}
	}
	ask.Choices = append(ask.Choices, Choice{Label: "Here, with the whole conversation", Input: "/fork here", Current: true})
	return Reply{Ask: ask}
}

// branchPoint returns the entry to go on from, for an entry's id or "here".
// For a prompt that is the entry before it, and the prompt returns to the editor as a draft.
func branchPoint(log *history.Log, id string) (from *string, draft string, err error) {
	switch e := log.Entry(id); {
	case id == "here":
		return log.Leaf(), "", nil
	case e == nil:
		return nil, "", fmt.Errorf("this session has no message %q; leave the id out to pick one", id)
	case e.Is(history.User):
		return e.Parent, e.Message.Shown(), nil
	default:
		return &e.ID, "", nil
	}
}

// label is how an entry is listed as a point to go on from; empty if it is none.
func label(e *history.Entry) string {
	switch {
	case e.Is(history.User), e.Is(history.Shell):
		return "you: " + history.Brief(e.Input())
	case e.Is(history.Assistant) && len(e.Message.Content.Of(history.BlockCall)) == 0:
		return "agent: " + history.Brief(e.Message.Content.Text())
	case e.Is(history.ToolResult):
		return e.Message.Tool + ": " + history.Brief(e.Message.Content.Text())
	case e.Display:
		return history.Brief(e.Content.Text())
	case e.Type == history.TypeCompaction:
		return "summary: " + history.Brief(e.Summary)
	}
	return ""
}

// drawTree lists a session's points, indenting only where it branches.
func drawTree(log *history.Log) (choices []Choice) {
	children := map[string][]*history.Entry{}
	listedAs := map[string]string{} // from an entry's id to its own, or to that of its nearest listed ancestor
	for _, e := range log.Entries() {
		var parent string
		if e.Parent != nil {
			parent = listedAs[*e.Parent]
		}
		listedAs[e.ID] = parent
		if label(e) != "" {
			listedAs[e.ID] = e.ID
			children[parent] = append(children[parent], e)
		}
	}
	var here string
	if leaf := log.Leaf(); leaf != nil {
		here = listedAs[*leaf]
	}
	var draw func(id, indent string)
	draw = func(id, indent string) {
		for i, e := range children[id] {
			joint, stem := "├ ", "│ "
			if len(children[id]) == 1 {
				joint, stem = "", ""
			} else if i == len(children[id])-1 {
				joint, stem = "└ ", "  "
			}
			choices = append(choices, Choice{Label: label(e), Tree: indent + joint, Input: "/tree " + e.ID, Current: e.ID == here})
			draw(e.ID, indent+stem)
		}
	}
	draw("", "")
	return choices
}
