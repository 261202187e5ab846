package tools

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"smol/internal/text"
	"smol/memory/plans"
)

type planArgs struct {
	Action  string `json:"action"`
	Topic   string `json:"topic"`
	Content string `json:"content"`
	Task    int    `json:"task"`
	Offset  int    `json:"offset"`
	Project string `json:"project"`
}

// planWork remembers which plans each session has worked on, so that a call without a topic never means another's.
type planWork struct {
	mu    sync.Mutex
	paths map[string][]string // by Caller.Session; the sessions that no host names share ""
}

func (w *planWork) choice(ctx context.Context, topic string) plans.Choice {
	w.mu.Lock()
	defer w.mu.Unlock()
	return plans.Choice{Topic: topic, Own: slices.Clone(w.paths[callerOf(ctx).Session])}
}

func (w *planWork) add(ctx context.Context, p plans.Plan) {
	w.mu.Lock()
	defer w.mu.Unlock()
	session := callerOf(ctx).Session
	if !slices.Contains(w.paths[session], p.Path) {
		w.paths[session] = append(w.paths[session], p.Path)
	}
}

func (t *Tools) plan() Tool {
	work := &planWork{paths: map[string][]string{}}
	return Tool{
		Name: "smol_plan",
		Description: "Plans that outlast the session. Save one before work of several steps. " +
			"next gives the first open task; done ticks it and gives the next; close gives up the rest.",
		Params: []Param{
			{Name: "action", Enum: []string{"save", "list", "read", "next", "done", "close"}, Default: "save", Doc: "Default save"},
			{Name: "topic", Doc: fmt.Sprintf("At most %d characters. Other actions default to your open plan", plans.MaxTopic)},
			{Name: "content", Doc: "Markdown; tasks are - [ ] lines. done, close: a note"},
			{Name: "task", Type: Integer, Doc: "For done; default the first open"},
			offsetParam, projectParam,
		},
		Example: `{"topic":"Retry uploads","content":"- [ ] Write a failing test\n- [ ] Add backoff"}`,

		ReadActions: []string{"list", "read", "next"},

		Call: typed(func(ctx context.Context, a planArgs) (string, error) { return t.callPlan(ctx, work, a) }),
		Resources: []Resource{
			{URI: "smol://plans", Description: "The project's plans and their tasks, latest first", Read: t.plansResource},
		},
	}
}

func (t *Tools) callPlan(ctx context.Context, work *planWork, a planArgs) (string, error) {
	project, err := t.finder.Resolve(a.Project)
	if err != nil {
		return "", err
	}
	ps := plans.Open(t.env, project.Root)
	choice := work.choice(ctx, a.Topic)
	switch a.Action {
	case "list":
		return listPlans(ctx, ps, a.Offset)
	case "read", "next":
		p, err := ps.Find(choice)
		if err != nil {
			return "", err
		}
		if a.Action == "read" {
			return text.Page(t.progress(p)+"\n"+noteEncoding(p.Content()), a.Offset, maxReply), nil
		}
		if p.Open() {
			work.add(ctx, p)
		}
		return text.Page(t.progress(p)+noteEncoding(nextTask(p)), a.Offset, maxReply), nil
	}
	if err := t.checkText(a.Content + "\n" + a.Topic); err != nil {
		return "", err
	}
	return t.write(ctx, project, func(ctx context.Context) (reply string, err error) {
		var p plans.Plan
		switch a.Action {
		case "done":
			p, reply, err = t.tickPlan(ctx, ps, choice, a)
		case "close":
			p, err = ps.Close(ctx, choice, a.Content)
			reply = fmt.Sprintf("Closed %s with %d/%d done.", t.shortPath(p.Path), p.Done, p.Total)
		default:
			p, reply, err = t.savePlan(ctx, ps, a)
		}
		if err == nil {
			work.add(ctx, p)
		}
		return reply, err
	})
}

func (t *Tools) savePlan(ctx context.Context, ps plans.Plans, a planArgs) (plans.Plan, string, error) {
	p, old, err := ps.Save(ctx, a.Topic, a.Content)
	if err != nil {
		return p, "", err
	}
	reply := fmt.Sprintf("Saved %s with %s.", t.shortPath(p.Path), text.Count(p.Total, "task"))
	if old != nil {
		reply = fmt.Sprintf("Revised %s: %d/%d done, was %d/%d.", t.shortPath(p.Path), p.Done, p.Total, old.Done, old.Total)
	}
	if p.Total == 0 {
		reply += " For next and done to work, write tasks as - [ ] lines."
	}
	return p, reply, nil
}

func (t *Tools) tickPlan(ctx context.Context, ps plans.Plans, choice plans.Choice, a planArgs) (plans.Plan, string, error) {
	p, task, err := ps.Tick(ctx, choice, a.Task, a.Content)
	if err != nil {
		return p, "", err
	}
	hasNote := strings.TrimSpace(a.Content) != ""
	var reply string
	switch {
	case task.Done && hasNote:
		reply = fmt.Sprintf("Task %d was done already; the note is kept under it.\n", task.Number)
	case task.Done:
		reply = fmt.Sprintf("Task %d was done already; nothing written.\n", task.Number)
	case hasNote:
		reply = fmt.Sprintf("Ticked task %d: %s\nThe note is kept under it.\n", task.Number, text.Clip(task.Text, 100))
	default:
		reply = fmt.Sprintf("Ticked task %d: %s\n", task.Number, text.Clip(task.Text, 100))
	}
	reply += t.progress(p) + nextTask(p)
	// Repeating this call with an offset would tick another task.
	if head, rest := text.Split(reply, maxReply-100); rest != "" {
		reply = head + "\n[cut: action=next gives the whole task]"
	}
	return p, reply, nil
}

func listPlans(ctx context.Context, ps plans.Plans, offset int) (string, error) {
	list, err := ps.List(ctx)
	if err != nil || len(list) == 0 {
		return "No plans yet.", err
	}
	lines := make([]string, len(list))
	for i, p := range list {
		lines[i] = fmt.Sprintf("%s: %s", filepath.Base(p.Path), planState(p))
		if p.Problem != "" {
			lines[i] = filepath.Base(p.Path) + " is unreadable: " + p.Problem
		} else if p.Spelt {
			lines[i] += " (" + p.Topic + ")"
		}
	}
	return text.Page(strings.Join(lines, "\n"), offset, maxReply), nil
}

func (t *Tools) progress(p plans.Plan) string {
	return fmt.Sprintf("%s: %s.\n", t.shortPath(p.Path), planState(p))
}

func planState(p plans.Plan) string {
	state := fmt.Sprintf("%d/%d done", p.Done, p.Total)
	if p.Closed {
		state += ", closed"
	}
	return state
}

func nextTask(p plans.Plan) string {
	task, ok := p.Next()
	if !ok {
		return "No task is open."
	}
	where := ""
	if task.Section != "" {
		where = " (" + task.Section + ")"
	}
	return strings.TrimSpace(fmt.Sprintf("Next is task %d%s: %s\n%s", task.Number, where, task.Text, p.Detail(task)))
}

func (t *Tools) plansResource(ctx context.Context, _ url.Values) (any, error) {
	if project, err := t.Project(); err == nil {
		return plans.Open(t.env, project.Root).List(ctx)
	}
	return []plans.Plan{}, nil
}
