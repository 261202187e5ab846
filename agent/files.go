package agent

import (
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"

	"smol/agent/history"
	"smol/agent/workspace"
	"smol/internal/secrets"
	"smol/internal/text"
)

const maxLine = 2000 // characters of one line that read shows

var pathParam = Param{Name: "path", Type: "string", Required: true}

var readTool = Tool{
	Name: "read", ReadOnly: true, Run: read,
	Description: "Read a file (with line numbers), an image or a folder's listing.",
	Schema:      Params(pathParam, Param{Name: "offset", Type: "integer", Description: "First line, from 1"}, Param{Name: "limit", Type: "integer", Description: "Most lines"}),
}

var writeTool = Tool{
	Name: "write", Description: "Create a file, or replace all of it.",
	Schema: Params(pathParam, Param{Name: "content", Type: "string", Required: true}),
	Run: func(ctx context.Context, c *Call) (string, error) {
		change, err := c.thread.s.ws.Write(c.String("path"), c.String("content"))
		if err != nil {
			return "", err
		}
		return c.apply(ctx, "write", change)
	},
}

var editTool = Tool{
	Name: "edit", Description: "Replace exact text in a file. old_string must occur once, unless replace_all.",
	Schema: Params(pathParam, Param{Name: "old_string", Type: "string", Required: true}, Param{Name: "new_string", Type: "string", Required: true},
		Param{Name: "replace_all", Type: "boolean"}),
	Run: func(ctx context.Context, c *Call) (string, error) {
		change, err := c.thread.s.ws.Edit(c.String("path"), c.String("old_string"), c.String("new_string"), c.Bool("replace_all"))
		if err != nil {
			return "", err
		}
		return c.apply(ctx, "edit", change)
	},
}

func read(ctx context.Context, c *Call) (string, error) {
	s, path := c.thread.s, c.String("path")
	data, err := s.ws.Read(path)
	if err != nil {
		var folders []string
		for _, skill := range s.skills(ctx) {
			folders = append(folders, filepath.Dir(skill.file(s.env)))
		}
		if data, err = s.ws.Read(path, folders...); err != nil {
			return "", err
		}
	}
	if image, ok := asImage(data); ok {
		c.images = []history.Block{image}
		return "The image follows.", nil
	}
	content := text.Decode(data)
	if strings.ContainsRune(content, 0) {
		return "", fmt.Errorf("%s is not text, nor an image of up to %d MB and %d pixels a side (%s, %d bytes)", path, maxImage>>20, maxSide, http.DetectContentType(data), len(data))
	}
	return numbered(s.keys.Load().mask(content), max(c.Int("offset"), 1), c.Int("limit"), c.thread.outputLimit()-100)
}

// numbered returns count lines from first on, or as many as fit in size bytes.
func numbered(content string, first, count, size int) (string, error) {
	var out strings.Builder
	number, next := 0, 0
	for line := range strings.Lines(content) {
		if number++; number < first || next > 0 {
			continue
		}
		row := fmt.Sprintf("%d\t%s\n", number, text.Clip(strings.TrimRight(line, "\r\n"), maxLine))
		if count > 0 && number-first >= count || out.Len()+len(row) > size {
			next = number
		} else {
			out.WriteString(row)
		}
	}
	switch {
	case next > 0:
		fmt.Fprintf(&out, "[%d lines in all; read on with offset=%d]", number, next)
	case number == 0:
		return "(empty)", nil
	case first > number:
		return "", fmt.Errorf("the file has only %s", text.Count(number, "line"))
	}
	return out.String(), nil
}

// apply writes a change, if the workflow and the user allow it.
func (c *Call) apply(ctx context.Context, tool string, change workspace.Change) (string, error) {
	t := c.thread
	keys, diff := t.s.keys.Load(), change.Diff()
	if keys.mask(change.Before) != change.Before && strings.Count(change.After, secrets.Mark) > strings.Count(change.Before, secrets.Mark) {
		return "", fmt.Errorf("%s stands for a key that you cannot see, and writing it would lose that key; nothing was written. Edit around it", secrets.Mark)
	}
	if err := t.gate.Allow(ctx, change.Path, change.Before, change.After); err != nil {
		return "", err
	}
	if change.Git {
		a := Approval{Tool: tool, Diff: keys.mask(diff), Scope: "this file", Reason: change.Path + " decides what git runs, outside any sandbox."}
		if err := t.approve(ctx, change.Path, a); err != nil {
			return "", err
		}
	}
	if err := t.s.ws.Apply(ctx, change); err != nil {
		return "", err
	}
	c.diff = diff
	return "Saved " + change.Path + ".", nil
}
