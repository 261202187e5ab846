package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"

	"github.com/spf13/cobra"

	"smol/internal/disk"
	"smol/internal/host"
	"smol/internal/program"
	"smol/internal/project"
	"smol/internal/text"
	"smol/sessions"
	"smol/tools"
)

type continueFlags struct {
	host, folder string
	print        bool
}

func (r *sessionsRun) continueCommand() *cobra.Command {
	var f continueFlags
	cmd := &cobra.Command{
		Use: "continue [ID] --in HOST", Short: "Carry a session's work into another agent", Args: cobra.MaximumNArgs(1),
		Example: `  smol sessions continue --in opencode            this project's latest session
  smol sessions continue 464749cf --in codex
  smol sessions continue --print`,
		RunE: r.with(func(args []string) error { return r.carryOn(strings.Join(args, ""), f) }),
	}
	cmd.Flags().StringVar(&f.host, "in", "", "the `host` to start, such as opencode or claude")
	cmd.Flags().BoolVar(&f.print, "print", false, "print what the agent would be told, and start none")
	cmd.Flags().StringVar(&f.folder, "project", "", "the `folder` to start in (default: the session's), and whose latest session is taken")
	return cmd
}

func (r *sessionsRun) carryOn(id string, f continueFlags) (err error) {
	var h *host.Host
	switch {
	case f.host != "":
		h, err = host.Find(f.host, host.All)
	case !f.print:
		err = errors.New("name the agent to continue in, such as --in opencode; or pass --print for the text to paste")
	}
	if err != nil {
		return err
	}
	if r.json && !f.print {
		return errors.New("--json needs --print")
	}
	r.catchUp()
	if id == "" {
		if id, err = r.latestSession(f.folder); err != nil {
			return err
		}
	}
	digest, err := r.archive.Digest(r.Context(), sessions.Query{Session: id})
	if err != nil {
		return err
	}
	r.warn(digest.Gaps.Problems)
	prompt := tools.WordHandover(r.env, digest)
	if f.print {
		return r.print(map[string]any{"session": digest.Session, "prompt": prompt}, func(out *strings.Builder) { out.WriteString(prompt + "\n") })
	}
	folder := digest.Project
	if f.folder != "" {
		folder = r.env.Expand(f.folder)
	} else if folder == "" || folder == digest.GoneFolder {
		return fmt.Errorf("the folder of session %s is gone (%q); pass --project with the folder to work in", digest.ID, folder)
	}
	return r.startHost(h, folder, digest.Session, prompt)
}

func (r *sessionsRun) latestSession(folder string) (id string, err error) {
	p, err := project.NewFinder(r.env, folder).Resolve("")
	if err != nil {
		return "", fmt.Errorf("%w; give a session's id, or --project", err)
	}
	latest, err := r.archive.Search(r.Context(), sessions.Query{Root: p.Root, OnlyProject: true, Anonymous: true})
	if err != nil {
		return "", err
	}
	if len(latest.Hits) == 0 && r.archive.Excludes(p.Root) {
		return "", fmt.Errorf("this project's sessions are %s", wordExcluded(r.env))
	}
	if len(latest.Hits) == 0 {
		return "", fmt.Errorf("no session has worked in %s; give an id from `smol sessions list`", p.Root)
	}
	return latest.Hits[0].ID, nil
}

// startHost runs a host on this terminal until it ends.
func (r *sessionsRun) startHost(h *host.Host, folder string, s sessions.Session, prompt string) error {
	if h.Start == "" {
		return fmt.Errorf("%s cannot be started with a prompt; paste into it what --print gives", h.Title)
	}
	name := h.StartCommand(prompt)[0]
	path, found := r.env.LookPath(name)
	if !found {
		return fmt.Errorf("%s is not installed: there is no %s on PATH; --print gives the text to paste", h.Title, name)
	}
	if !disk.IsDir(folder) {
		return fmt.Errorf("%s is not a folder", folder)
	}
	if program.IsBatchFile(path) {
		prompt = tools.WordHandoverByID(s.ID)
	}
	if err := r.archive.Close(); err != nil {
		return err
	}
	r.PrintErrf("Continuing %s (%s) in %s.\n", text.Printable(s.ID), text.Clip(text.Printable(s.Title), 60), h.Title)

	cmd := program.Command(path, h.StartCommand(prompt)[1:]...)
	cmd.Dir = folder
	cmd.Stdin, cmd.Stdout, cmd.Stderr = r.InOrStdin(), r.OutOrStdout(), r.ErrOrStderr()
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // Ctrl+C is the host's, however often it is pressed.
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", h.Title, err)
	}
	return nil
}
