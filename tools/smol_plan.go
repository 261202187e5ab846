package tools

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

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

func (t *Tools) plan() Tool {
	return Tool{
		Name: "smol_plan",
		Description: "Plans that outlast the session. Save one before work of several steps. " +
			"next gives the first open task; done ticks it and gives the next.",
		Params: []Param{
			{Name: "action", Enum: []string{"save", "list", "read", "next", "done"}, Default: "save", Doc: "Default save"},
			{Name: "topic", Doc: fmt.Sprintf("At most %d characters. Other actions default to the latest plan", plans.MaxTopic)},
			{Name: "content", Doc: "Markdown; tasks are - [ ] lines"},
			// Clamping a wrong number to a valid one would tick the wrong task.
			{Name: "task", Type: Integer, Min: -1, Doc: "For done; default the first open"},
			offsetParam, projectParam,
		},
		Example: `{"topic":"Retry uploads","content":"- [ ] Write a failing test\n- [ ] Add backoff"}`,

		ReadActions: []string{"list", "read", "next"},

		Call:      typed(t.callPlan),
		Resources: []Resource{{URI: "smol://plans", Description: "The project's plans and their tasks, latest first", Read: t.plansResource}},
	}
}

func (t *Tools) callPlan(ctx context.Context, a planArgs) (string, error) {
	project, err := t.finder.Resolve(a.Project)
	if err != nil {
		return "", err
	}
	ps := plans.Open(t.env, project.Root)
	switch a.Action {
	case "save":
		return t.savePlan(ctx, ps, a)
	case "list":
		return listPlans(ps, a.Offset)
	case "done":
		return t.tickPlan(ctx, ps, a)
	}
	p, err := ps.Find(a.Topic)
	if err != nil {
		return "", err
	}
	if a.Action == "next" {
		return text.Page(t.progress(p)+nextTask(p), a.Offset, maxReply), nil
	}
	return text.Page(t.progress(p)+"\n"+p.Content(), a.Offset, maxReply), nil
}

func (t *Tools) savePlan(ctx context.Context, ps plans.Plans, a planArgs) (string, error) {
	if err := t.checkText(a.Content + "\n" + a.Topic); err != nil {
		return "", err
	}
	p, old, err := ps.Save(ctx, a.Topic, a.Content)
	if err != nil {
		return "", err
	}
	reply := fmt.Sprintf("Saved %s with %s.", t.shortPath(p.Path), text.Count(p.Total, "task"))
	if old != nil {
		reply = fmt.Sprintf("Revised %s: %d/%d done, was %d/%d.", t.shortPath(p.Path), p.Done, p.Total, old.Done, old.Total)
	}
	if p.Total == 0 {
		reply += " For next and done to work, write tasks as - [ ] lines."
	}
	return reply, nil
}

func (t *Tools) tickPlan(ctx context.Context, ps plans.Plans, a planArgs) (string, error) {
	p, task, err := ps.Tick(ctx, a.Topic, a.Task)
	if err != nil {
		return "", err
	}
	reply := fmt.Sprintf("Ticked task %d: %s\n", task.Number, text.Clip(task.Text, 100))
	if task.Done {
		reply = fmt.Sprintf("Task %d was done already; nothing written.\n", task.Number)
	}
	reply += t.progress(p) + nextTask(p)
	// Repeating this call with an offset would tick another task.
	if head, rest := text.Split(reply, maxReply-100); rest != "" {
		reply = head + "\n[cut: action=next gives the whole task]"
	}
	return reply, nil
}

func listPlans(ps plans.Plans, offset int) (string, error) {
	list, err := ps.List()
	if err != nil || len(list) == 0 {
		return "No plans yet.", err
	}
	lines := make([]string, len(list))
	for i, p := range list {
		lines[i] = fmt.Sprintf("%s: %d/%d done", filepath.Base(p.Path), p.Done, p.Total)
		if p.Problem != "" {
			lines[i] = filepath.Base(p.Path) + " is unreadable: " + p.Problem
		} else if p.Spelt {
			lines[i] += " (" + p.Topic + ")"
		}
	}
	return text.Page(strings.Join(lines, "\n"), offset, maxReply), nil
}

func (t *Tools) progress(p plans.Plan) string {
	return fmt.Sprintf("%s: %d/%d done.\n", t.shortPath(p.Path), p.Done, p.Total)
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

func (t *Tools) plansResource(context.Context, url.Values) (any, error) {
	if project, err := t.Project(); err == nil {
		return plans.Open(t.env, project.Root).List()
	}
	return []plans.Plan{}, nil
}
