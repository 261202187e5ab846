package command

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"smol/agent/export"
	"smol/internal/safefile"
	"smol/internal/text"
)

// maxExport is the size of the largest export, in bytes.
const maxExport = 1 << 30

func (s *Set) document() (*export.Document, error) {
	log := s.Conversation.Log()
	if log.Branch().Title() == "" {
		return nil, errEmpty
	}
	s.Keys.Reload()
	return export.New(log, s.Keys.Redactor())
}

func (s *Set) export(ctx context.Context, args string) (Reply, error) {
	document, err := s.document()
	if err != nil {
		return Reply{}, err
	}
	name, overwrite := strings.CutPrefix(args, "overwrite ")
	name = strings.Trim(name, `"'`)
	isUnnamed := name == "" || name == "html" || name == "jsonl"
	if isUnnamed {
		name = "smol-" + s.Conversation.Log().ID[:8] + "." + cmp.Or(name, "html")
		overwrite = true // A file of that name is an earlier export of this session.
	}
	path := s.Env.Expand(name)
	data, err := render(document, filepath.Ext(path))
	if err != nil {
		return Reply{}, err
	}
	if isUnnamed && s.Downloads {
		return Reply{File: &File{Name: name, Text: string(data)}}, nil
	}
	if _, err := os.Lstat(path); err == nil && !overwrite {
		return confirm("Overwrite "+path+"?", "", "Overwrite", "/export overwrite "+name), nil
	}
	// With its folder as the root, a link at path cannot lead the export anywhere else.
	file := safefile.File{Path: path, Root: filepath.Dir(path), Perm: 0o600, Limit: maxExport}
	if err := safefile.New(s.Env.Data(), s.Env.Now).Edit(ctx, file, func([]byte) ([]byte, error) { return data, nil }); err != nil {
		return Reply{}, err
	}
	s.Printer.Outputf("Exported to `%s`", path)
	return Reply{}, nil
}

func render(document *export.Document, ending string) ([]byte, error) {
	switch strings.ToLower(ending) {
	case ".html", ".htm":
		return document.HTML()
	case ".jsonl":
		return document.JSONL(), nil
	}
	return nil, errors.New("name a file that ends in .html or .jsonl")
}

func (s *Set) share(_ context.Context, args string) (Reply, error) {
	document, err := s.document()
	if err != nil {
		return Reply{}, err
	}
	gh, found := s.Workspace.Program("gh")
	if !found {
		return Reply{}, errors.New("/share needs GitHub's gh, logged in with `gh auth login`; /export writes a file instead")
	}
	page := document.Markdown()
	if args != "yes" {
		details := fmt.Sprintf("Anyone with the link can read it: %d KB of prompts, answers, code and command output. "+
			"Known kinds of secret are removed; /export lets you check first.", len(page)/1000+1)
		return confirm("Upload this session as a secret gist?", details, "Upload", "/share yes"), nil
	}
	return Reply{}, s.Queue.Launch(func(ctx context.Context) error { return s.upload(ctx, gh, page) })
}

// upload makes a gist, which gh keeps secret unless it is told otherwise.
func (s *Set) upload(ctx context.Context, gh string, page []byte) error {
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, gh, "gist", "create", "--filename", "smol-session.md", "-")
	cmd.Dir, cmd.Env = s.Env.Home, s.Keys.Environ(false)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(page), &complaint
	link, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("gh made no gist: %w: %s", err, text.Clip(text.OneLine(complaint.String()), 300))
	}
	s.Printer.Outputf("Shared at %s", bytes.TrimSpace(link))
	return nil
}
