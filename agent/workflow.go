package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"smol/agent/history"
	"smol/agent/testfirst"
)

// A role is a part in the workflow, as the server describes it.
type role struct {
	Name, Description, Prompt string
	Primary, ReadOnly         bool
	Tools                     []string // of smol's
	Model, Variant            string
}

// coder is the role that must work test first.
const coder = "coder"

func (s *Session) roles(ctx context.Context) (roles []*role) {
	contents, err := s.resource(ctx, "smol://roles")
	if err != nil || json.Unmarshal([]byte(contents.Text), &roles) != nil {
		return nil
	}
	if warning, ok := contents.Meta["smol/warning"].(string); ok && s.warned.Swap(warning) != warning {
		s.tell(Warning, "%s", warning)
	}
	return roles
}

func findRole(roles []*role, name string) *role {
	name = strings.TrimPrefix(strings.ToLower(name), "smol-")
	if i := slices.IndexFunc(roles, func(r *role) bool { return r.Name == name }); i >= 0 {
		return roles[i]
	}
	return nil
}

// may reports whether the role may make a call. For the tool alone, pass an empty call.
func (r *role) may(tool Tool, c *Call) bool {
	if tool.server != nil && tool.server.name == "" {
		// A Reviewer has the map to search it, not to rewrite it.
		return slices.Contains(r.Tools, tool.Name) && (!r.ReadOnly || r.Primary || c.Args == nil || tool.onlyReads(c))
	}
	return !r.ReadOnly || tool.onlyReads(c)
}

// cast has the thread play a role, on that role's model if it has one.
func (t *thread) cast(ctx context.Context, r *role) {
	if t.role, t.override = r, nil; r == nil || r.Model == "" {
		return
	}
	current, _ := t.s.current()
	m, err := t.s.models.Find(ctx, r.Model)
	if err == nil && m.Borrowed != "" && m.Provider != current.Provider {
		err = errors.New("the project brings both the model and its key, so the account may be a stranger's")
	}
	if err != nil {
		t.emit(Event{Type: Warning, Text: fmt.Sprintf("The %s runs on %s instead of %s: %v.", r.Name, current.Ref(), r.Model, err)})
		return
	}
	t.override = m
}

func taskTool(roles []*role) Tool {
	roles = slices.DeleteFunc(slices.Clone(roles), func(r *role) bool { return r.Primary })
	description, names := "Give a job to a subagent, which starts with only its role and your prompt, and returns a report. Roles:", []string{}
	for _, r := range roles {
		description, names = description+"\n"+r.Name+": "+r.Description, append(names, r.Name)
	}
	return Tool{
		Name: "task", Description: description,
		Schema: Params(Param{Name: "role", Type: "string", Required: true}, Param{Name: "prompt", Type: "string", Required: true},
			Param{Name: "refactor", Type: "boolean", Description: "For a coder: behaviour stays the same, so the tests must pass before and after"}),
		reads: func(c *Call) bool { return cmp.Or(findRole(roles, c.String("role")), &role{}).ReadOnly },
		Run: func(ctx context.Context, c *Call) (string, error) {
			r := findRole(roles, c.String("role"))
			if r == nil {
				return "", fmt.Errorf("the roles are %s", strings.Join(names, ", "))
			} else if strings.TrimSpace(c.String("prompt")) == "" {
				return "", errors.New("the prompt is empty; a subagent knows only what you tell it")
			}
			return c.delegate(ctx, r)
		},
	}
}

// delegate runs a subagent to its end, in a transcript of its own.
func (c *Call) delegate(ctx context.Context, r *role) (string, error) {
	s := c.thread.s
	sub := &thread{s: s, task: c.ID, system: s.systemPrompt(ctx, r.Prompt)}
	sub.log, c.transcript = c.thread.log.Child()
	sub.tools = slices.DeleteFunc(s.toolbox(), func(tool Tool) bool { return !r.may(tool, &Call{}) })
	sub.cast(ctx, r)
	defer func() { c.usage = sub.log.Used() }()
	if r.Name == coder {
		if err := sub.enforce(ctx, c.Bool("refactor")); err != nil {
			return "", err
		}
	}
	if err := sub.hear(Queued{Text: c.String("prompt")}); err != nil {
		return "", err
	}
	err := sub.loop(ctx)
	if err == nil {
		err = sub.gate.Finish(ctx)
	}
	if err != nil {
		err = fmt.Errorf("the task failed: %w", err)
	}
	return sub.answer(), err
}

// enforce puts a Coder behind the test-first gate.
func (t *thread) enforce(ctx context.Context, refactor bool) (err error) {
	t.gate, err = testfirst.New(ctx, t.s.env, t.s.ws.Root, func(ctx context.Context, command string, unsandboxed bool) (string, bool, error) {
		output, code, err := t.execute(ctx, command, unsandboxed, maxTime/4)
		if code == notFound {
			err = fmt.Errorf("the test command does not run: %s", bound(output, 500))
		}
		return bound(output, 3000), code == 0, err
	})
	if err == nil && refactor {
		err = t.gate.Refactor(ctx)
	}
	if err != nil {
		return err
	}
	t.system += "\n\n" + t.gate.Rules()
	t.tools = append(t.tools, Tool{
		Name: "declare", Description: "Name the test command, once, if the project's is not known; or declare this task a refactor.",
		Schema: Params(Param{Name: "test_command", Type: "string"}, Param{Name: "refactor", Type: "boolean"}),
		Run: func(ctx context.Context, c *Call) (string, error) {
			var err error
			if command := c.String("test_command"); command != "" {
				err = t.gate.Name(command)
			}
			if err == nil && c.Bool("refactor") {
				err = t.gate.Refactor(ctx)
			}
			return t.gate.Rules(), err
		},
	})
	return nil
}

// failedTask marks the report of a subagent that did not finish.
const failedTask = "failed-task"

// handOver carries out a command whose role is a subagent. Its report is the answer.
func (t *thread) handOver(ctx context.Context, q Queued) error {
	brief := q.expanded
	_, window := t.log.Branch().Window()
	if earlier := transcript(window[:len(window)-1], maxOutput/4); len(earlier) > 0 {
		brief += "\n\nThe end of the user's conversation, in case the request refers to it:\n" + strings.Join(earlier[max(0, len(earlier)-2):], "")
	}
	args := map[string]any{"role": q.role.Name, "prompt": brief}
	use := ToolUse{ID: rand.Text(), Name: "task", Title: history.Brief(q.role.Name + " " + q.Text), Args: args}
	t.emit(Event{Type: ToolStart, Tool: &use})
	result := t.call(ctx, taskTool([]*role{q.role}), &Call{ID: use.ID, Args: args, thread: t})
	t.emit(use.ended(result))
	report := history.Note("The " + q.role.Name + " reports:\n\n" + result.Content.Text())
	if report.Display, report.Usage, report.Details = true, result.Usage, result.Details; result.IsError {
		report.CustomType = failedTask
	}
	t.emit(Event{Type: Output, Text: report.Content.Text()})
	if err := t.log.Append(report); err != nil || !result.IsError {
		return err
	}
	return fmt.Errorf("the %s did not finish the task", q.role.Name)
}
