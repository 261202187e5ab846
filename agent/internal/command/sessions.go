package command

import (
	"context"
	"slices"
	"strings"

	"smol/agent/history"
	"smol/agent/internal/mcpclient"
	"smol/agent/internal/queue"
)

// maxListed is the most sessions in a list; a search finds the others.
const maxListed = 200

// Sessions lists the workspace's saved sessions, the latest first. With a query
// it lists those that hold its words, the best first, and then those whose title has it.
func (s *Set) Sessions(ctx context.Context, query string) ([]history.Info, error) {
	query = strings.TrimSpace(query)
	var hits []mcpclient.Hit
	if smol := s.Conversation.Smol(); query != "" && smol.Connected() && s.Workspace.Project {
		var err error
		if hits, err = smol.SearchSessions(ctx, query); err != nil {
			return nil, err
		}
	}
	byContent := make([]history.Info, len(hits))
	byTitle := []history.Info{}
	for info := range s.Store.All() {
		if i := slices.IndexFunc(hits, func(hit mcpclient.Hit) bool { return hit.ID == info.ID }); i >= 0 {
			info.Snippet = hits[i].Snippet
			byContent[i] = info
		} else if len(byTitle) < maxListed && strings.Contains(strings.ToLower(info.Title), strings.ToLower(query)) {
			byTitle = append(byTitle, info)
		}
		if len(byTitle) == maxListed && len(hits) == 0 {
			break
		}
	}
	// A hit that the store does not list is a subagent's, another worktree's or a deleted one.
	byContent = slices.DeleteFunc(byContent, func(info history.Info) bool { return info.ID == "" })
	return slices.Insert(byTitle, 0, byContent...), nil
}

func (s *Set) newSession(ctx context.Context, prompt string) (Reply, error) {
	if err := s.Queue.WhenIdle(func() error { return s.Conversation.Switch(ctx, s.Store.New()) }); err != nil || prompt == "" {
		return Reply{}, err
	}
	if Is(prompt) || strings.HasPrefix(prompt, "!") {
		return Reply{Draft: prompt}, nil
	}
	if err := s.Conversation.Enqueue(queue.Prompt{Text: prompt}); err != nil {
		s.Printer.Warnf("%v", err)
		return Reply{Draft: prompt}, nil
	}
	return Reply{}, nil
}

func (s *Set) leave(context.Context, string) (Reply, error) {
	return Reply{}, s.Queue.WhenIdle(s.Conversation.LeaveRole)
}

func (s *Set) resume(ctx context.Context, args string) (Reply, error) {
	if word, query := firstWord(args); word == "search" {
		return s.chooseSession(ctx, query)
	}
	if !looksLikeID(args) {
		return s.chooseSession(ctx, args)
	}
	return Reply{}, s.Queue.WhenIdle(func() error {
		if strings.HasPrefix(s.Conversation.Log().ID, args) {
			s.Conversation.Redraw(ctx)
			return nil
		}
		log, err := s.Store.Resume(args)
		if err != nil {
			return err
		}
		return s.Conversation.Switch(ctx, log)
	})
}

func looksLikeID(s string) bool { return len(s) >= 8 && strings.Trim(s, "0123456789abcdef-") == "" }

func (s *Set) chooseSession(ctx context.Context, query string) (Reply, error) {
	sessions, err := s.Sessions(ctx, query)
	ask := &Ask{Title: "Resume a session", Search: "/resume search"}
	for _, info := range sessions {
		when := info.Time.In(s.Env.Now().Location()).Format("2006-01-02 15:04")
		id, _, _ := strings.Cut(info.ID, "-")
		ask.Choices = append(ask.Choices, Choice{
			Label: info.Title, Detail: strings.TrimSpace(when + " " + id + " " + history.Brief(info.Snippet)),
			Input: "/resume " + info.ID, Current: info.ID == s.Conversation.Log().ID,
		})
	}
	if len(sessions) == 0 {
		ask.Text = "None found."
	}
	return Reply{Ask: ask}, err
}

func (s *Set) compact(_ context.Context, instructions string) (Reply, error) {
	return Reply{}, s.Queue.Launch(func(ctx context.Context) error { return s.Conversation.Compact(ctx, instructions) })
}
