package agent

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

func (s *Session) document() (*export.Document, error) {
	if s.State().Title == "" {
		return nil, errEmpty
	}
	s.loadKeys()
	return export.New(s.thread().log, s.keys.Load().values)
}

func confirm(title, details, yes, input string) Reply {
	return Reply{Ask: &Ask{Title: title, Text: details, Choices: []Choice{{Label: "Cancel"}, {Label: yes, Input: input}}}}
}

func (s *Session) exportCommand(ctx context.Context, args string) (Reply, error) {
	document, err := s.document()
	if err != nil {
		return Reply{}, err
	}
	name, overwrite := strings.CutPrefix(args, "overwrite ")
	if name = strings.Trim(name, `"'`); name == "" || name == "html" || name == "jsonl" {
		name, overwrite = "smol-"+s.State().Session[:8]+"."+cmp.Or(name, "html"), true
	}
	path := s.env.Expand(name)
	var data []byte
	switch strings.ToLower(filepath.Ext(path)) {
	case ".html", ".htm":
		data, err = document.HTML()
	case ".jsonl":
		data = document.JSONL()
	default:
		err = errors.New("name a file that ends in .html or .jsonl")
	}
	if err != nil {
		return Reply{}, err
	}
	if _, err := os.Lstat(path); err == nil && !overwrite {
		return confirm("Overwrite "+path+"?", "", "Overwrite", "/export overwrite "+name), nil
	}
	file := safefile.File{Path: path, Root: filepath.Dir(path), Perm: 0o600, Limit: 1 << 30} // a link there leads nowhere else
	if err := safefile.New(s.env.Data(), s.env.Now).Edit(ctx, file, func([]byte) ([]byte, error) { return data, nil }); err != nil {
		return Reply{}, err
	}
	s.tell(Output, "Exported to `%s`", path)
	return Reply{}, nil
}

func (s *Session) shareCommand(_ context.Context, args string) (Reply, error) {
	document, err := s.document()
	if err != nil {
		return Reply{}, err
	}
	gh, found := s.ws.Program("gh")
	if !found {
		return Reply{}, errors.New("/share needs GitHub's gh, logged in with `gh auth login`; /export writes a file instead")
	}
	page := document.Markdown()
	if args != "yes" {
		return confirm("Upload this session as a secret gist?", fmt.Sprintf(
			"Anyone with the link can read it: %d KB of prompts, answers, code and command output. Known kinds of secret are removed; /export lets you check first.",
			len(page)/1000+1), "Upload", "/share yes"), nil
	}
	return Reply{}, s.launch(func(ctx context.Context) error {
		var complaint bytes.Buffer
		cmd := exec.CommandContext(ctx, gh, "gist", "create", "--filename", "smol-session.md", "-") // secret unless told otherwise
		cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = s.env.Home, s.environ(false), bytes.NewReader(page), &complaint
		link, err := cmd.Output()
		if err != nil {
			return fmt.Errorf("gh made no gist: %w: %s", err, text.Clip(text.OneLine(complaint.String()), 300))
		}
		s.tell(Output, "Shared at %s", bytes.TrimSpace(link))
		return nil
	})
}
