package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"smol/agent/history"
)

// maxListed is the most sessions in a list; a search finds the others.
const maxListed = 200

// Sessions lists the workspace's saved sessions, the latest first; with a query, those that hold it, the best first.
func (s *Session) Sessions(ctx context.Context, query string) ([]SessionInfo, error) {
	query = strings.TrimSpace(query)
	var hits []SessionInfo
	if query != "" && s.server() != nil && s.ws.Project {
		// The server's template takes its variables in this order, and a space only as %20.
		search := "smol://sessions?query=" + strings.ReplaceAll(url.QueryEscape(query), "+", "%20") + "&host=smol&scope=project&limit=50"
		var found []struct{ ID, Snippet string }
		if err := s.decode(ctx, search, &found); err != nil {
			return nil, err
		}
		for _, hit := range found {
			hits = append(hits, SessionInfo{ID: hit.ID, Snippet: hit.Snippet})
		}
	}
	listed := []SessionInfo{}
	for info := range s.store.All() {
		if i := slices.IndexFunc(hits, func(hit SessionInfo) bool { return hit.ID == info.ID }); i >= 0 {
			info.Snippet = hits[i].Snippet
			hits[i] = info
		} else if strings.Contains(strings.ToLower(info.Title), strings.ToLower(query)) { // also a word that is half typed
			if listed = append(listed, info); query == "" && len(listed) == maxListed {
				break
			}
		}
	}
	// A hit that was not listed is a subagent's, another worktree's or a deleted one.
	hits = slices.DeleteFunc(hits, func(hit SessionInfo) bool { return hit.Path == "" })
	return slices.Insert(listed[:min(len(listed), maxListed)], 0, hits...), nil
}

func (s *Session) newCommand(ctx context.Context, _ string) (Reply, error) {
	return Reply{}, s.whenIdle(func() error { return s.enter(ctx, s.store.New()) })
}

func (s *Session) resumeCommand(ctx context.Context, args string) (Reply, error) {
	if word, rest := firstWord(args); word == "search" {
		args = rest
	} else if len(args) >= 8 && strings.Trim(args, "0123456789abcdef-") == "" {
		return Reply{}, s.whenIdle(func() error {
			log, err := s.store.Open(args)
			if err == nil {
				err = s.enter(ctx, log)
			}
			if err == nil {
				s.restoreModel(ctx, log, s.opts.Model == "" && s.opts.BaseURL == "")
			}
			return err
		})
	}
	sessions, err := s.Sessions(ctx, args)
	ask := &Ask{Title: "Resume a session", Search: "/resume search"}
	for _, info := range sessions {
		ask.Choices = append(ask.Choices, Choice{
			Label: info.Title, Input: "/resume " + info.ID, Current: info.ID == s.State().Session,
			Detail: strings.TrimSpace(info.Time.In(s.env.Now().Location()).Format("2006-01-02 15:04") + " " + history.Brief(info.Snippet)),
		})
	}
	if len(sessions) == 0 {
		ask.Text = "None found."
	}
	return Reply{Ask: ask}, err
}

// point is where to go on from for an entry. For a prompt that is just before it, and the prompt returns to the editor.
func point(log *history.Log, id string) (from *string, draft string, err error) {
	switch e := log.Entry(id); {
	case e == nil:
		return nil, "", fmt.Errorf("this session has no message %q; leave the id out to pick one", id)
	case e.Is(history.User):
		return e.Parent, e.Message.Shown(), nil
	default:
		return &e.ID, "", nil
	}
}

func (s *Session) treeCommand(ctx context.Context, id string) (reply Reply, err error) {
	if id == "" {
		choices := drawTree(s.thread().log)
		if len(choices) == 0 {
			return reply, errEmpty
		}
		return Reply{Ask: &Ask{Title: "Go on from", Text: "Files stay as they are now.", Choices: choices}}, nil
	}
	err = s.whenIdle(func() error {
		log := s.thread().log
		from, draft, err := point(log, id)
		if reply.Draft = draft; err != nil {
			return err
		}
		defer s.redraw(ctx)
		return log.Jump(from)
	})
	return reply, err
}

var errEmpty = errors.New("nothing has been said in this session yet")

func (s *Session) forkCommand(ctx context.Context, id string) (reply Reply, err error) {
	log := s.thread().log
	branch := log.Branch()
	if len(branch) == 0 {
		return reply, errEmpty
	}
	if id == "" {
		ask := &Ask{Title: "Fork a new session from"}
		for _, e := range branch {
			if e.Is(history.User) {
				ask.Choices = append(ask.Choices, Choice{Label: label(e), Input: "/fork " + e.ID})
			}
		}
		ask.Choices = append(ask.Choices, Choice{Label: "Here, with the whole conversation", Input: "/fork here", Current: true})
		return Reply{Ask: ask}, nil
	}
	err = s.whenIdle(func() error {
		from := &branch[len(branch)-1].ID
		if id != "here" {
			if from, reply.Draft, err = point(log, id); err != nil {
				return err
			}
		}
		fork, err := log.Fork(from)
		if err != nil {
			return err
		}
		defer s.tell(Notice, "Forked into a new session.")
		return s.enter(ctx, fork)
	})
	return reply, err
}

// label is how an entry is listed as a point to go on from; empty if it is none.
func label(e *history.Entry) string {
	switch {
	case e.Is(history.User), e.Is(history.Shell):
		return "you: " + history.Branch{e}.Title()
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
	shown := map[string]string{} // each entry's nearest listed ancestor, or itself
	for _, e := range log.Entries() {
		above := shown[*cmp.Or(e.Parent, new(""))]
		if shown[e.ID] = above; label(e) != "" {
			shown[e.ID], children[above] = e.ID, append(children[above], e)
		}
	}
	var here string
	if branch := log.Branch(); len(branch) > 0 {
		here = shown[branch[len(branch)-1].ID]
	}
	var draw func(id, indent string)
	draw = func(id, indent string) {
		for i, e := range children[id] {
			first, rest := "├ ", "│ "
			if len(children[id]) == 1 {
				first, rest = "", ""
			} else if i == len(children[id])-1 {
				first, rest = "└ ", "  "
			}
			choices = append(choices, Choice{Label: label(e), Tree: indent + first, Input: "/tree " + e.ID, Current: e.ID == here})
			draw(e.ID, indent+rest)
		}
	}
	draw("", "")
	return choices
}
