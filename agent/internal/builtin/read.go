package builtin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"smol/agent/history"
	"smol/agent/internal/permission"
	"smol/agent/internal/tool"
	"smol/agent/workspace"
	"smol/internal/safefile"
	"smol/internal/text"
	"smol/internal/textfile"
)

const (
	maxLine    = 2000 // characters of one line that read shows
	footerRoom = 100  // bytes for the line that says how to read on
)

func (t Tools) readTool() tool.Tool {
	return tool.Tool{
		Name: "read", Reads: tool.Always, Run: t.read,
		Description: "Read a file (with line numbers), an image or a folder's listing.",
		Schema: tool.Params(
			pathParam,
			tool.Param{Name: "offset", Type: "integer", Description: "First line, from 1"},
			tool.Param{Name: "limit", Type: "integer", Description: "Most lines"},
		),
	}
}

func (t Tools) read(ctx context.Context, call *tool.Call) (result tool.Result, err error) {
	path := call.String("path")
	data, err := t.load(ctx, path)
	if err != nil {
		return result, err
	}
	name := t.Workspace.Name(path)
	if image, ok := tool.AsImage(data); ok {
		result.Details.File = history.View{Path: name, Checksum: safefile.Checksum(data)}
		result.Text, result.Images = "The image follows.", []history.Block{image}
		return result, nil
	}
	content := textfile.Decode(data)
	if strings.ContainsRune(content, 0) {
		return tool.Result{}, fmt.Errorf("%s is not text, nor an image of up to %d MB and %d pixels a side (%s, %d bytes)",
			path, tool.MaxImageBytes>>20, tool.MaxImageSide, http.DetectContentType(data), len(data))
	}
	first := max(call.Int("offset"), 1)
	page := numberLines(t.Keys.Mask(content), first, call.Int("limit"), t.Caller.OutputLimit()-footerRoom)
	switch {
	case page.total == 0:
		page.text = "(empty)"
	case first > page.total:
		return tool.Result{}, fmt.Errorf("the file has only %s", text.Count(page.total, "line"))
	case page.next > 0:
		page.text += fmt.Sprintf("[%d lines in all; read on with offset=%d]", page.total, page.next)
	}
	result.Text = page.text
	if name != "" {
		result.Details.File = viewAfterRead(latestView(t.Caller.Branch(), name, false), name, data, first, page)
	}
	return result, nil
}

// load reads a file of the workspace or of a skill. For any other that is not hidden, it asks the user.
func (t Tools) load(ctx context.Context, path string) ([]byte, error) {
	data, err := t.Workspace.Read(path)
	if err != nil {
		data, err = t.Workspace.Read(path, t.Caller.SkillFolders(ctx)...)
	}
	if !errors.Is(err, workspace.ErrOutside) {
		return data, err
	}
	resolved := t.Workspace.Resolve(path)
	if _, err := os.Stat(resolved); err != nil {
		return nil, fmt.Errorf("%s does not exist", path)
	}
	folder := workspace.FolderOf(resolved)
	approval := permission.Approval{
		Tool: "read", Command: resolved, Scope: "the files in this folder", Reason: "It is outside the workspace.",
	}
	if err := t.Caller.Approve(ctx, folder, approval); err != nil {
		return nil, err
	}
	return t.Workspace.ReadOutside(resolved)
}

// A page is a run of numbered lines.
type page struct {
	text    string
	next    int  // the first line after it, or 0 if it reaches the end
	total   int  // lines in the file
	clipped bool // one of its lines is cut short
}

// numberLines returns count lines from first on, or as many as fit in size bytes.
func numberLines(content string, first, count, size int) (p page) {
	var out strings.Builder
	for line := range strings.Lines(content) {
		p.total++
		number := p.total
		if number < first || p.next > 0 {
			continue
		}
		line = strings.TrimRight(line, "\r\n")
		shown := text.Clip(line, maxLine)
		row := fmt.Sprintf("%d\t%s\n", number, shown)
		if count > 0 && number-first >= count || out.Len()+len(row) > size {
			p.next = number
		} else {
			out.WriteString(row)
			p.clipped = p.clipped || shown != line
		}
	}
	p.text = out.String()
	return p
}
