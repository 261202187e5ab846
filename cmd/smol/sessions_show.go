package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"smol/internal/text"
	"smol/sessions"
	"smol/sessions/transcript"
)

type showFlags struct {
	around, window  int
	digest, noTools bool
}

func (r *sessionsRun) showCommand() *cobra.Command {
	var f showFlags
	cmd := &cobra.Command{
		Use: "show ID", Short: "Print a session: its digest, and then its messages", Args: cobra.ExactArgs(1),
		Example: `  smol sessions show 464749cf --digest
  smol sessions show 464749cf --no-tools
  smol sessions show 464749cf --around 42 --no-tools`,
		RunE: r.with(func(args []string) error { return r.show(args[0], f) }),
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.digest, "digest", false, "show only the outline: prompts, how each turn ended, files, commits")
	flags.BoolVar(&f.noTools, "no-tools", false, "show only the conversation, without calls, output and reasoning")
	flags.IntVar(&f.around, "around", 0, "show only the messages near this `number`")
	flags.IntVar(&f.window, "window", 5, "with --around, how many on each side")
	cmd.MarkFlagsMutuallyExclusive("digest", "no-tools")
	cmd.MarkFlagsMutuallyExclusive("digest", "around")
	return cmd
}

func (r *sessionsRun) show(id string, f showFlags) error {
	if r.Flags().Changed("window") && f.around <= 0 {
		return errors.New("--window needs --around, the number of the message to show")
	}
	if r.Flags().Changed("around") && f.around <= 0 {
		return fmt.Errorf("--around needs a message's number, and those begin at 1, not %d", f.around)
	}
	r.catchUp()
	var digest sessions.Digest
	var excerpt sessions.Excerpt
	var err error
	withDigest := f.digest || f.around <= 0 && !f.noTools && !r.json
	if withDigest {
		if digest, err = r.archive.Digest(r.Context(), sessions.Query{Session: id}); err != nil {
			return err
		}
	}
	switch {
	case f.digest:
		r.warn(digest.Gaps.Problems)
		return r.print(digest, func(out *strings.Builder) {
			r.wordSession(out, digest.Session, digest.Branch)
			r.wordDigest(out, digest)
		})
	case f.around > 0 && f.noTools:
		excerpt, err = r.archive.ConversationAround(r.Context(), id, f.around, f.window)
	case f.around > 0:
		excerpt, err = r.archive.Around(r.Context(), id, f.around, f.window)
	case f.noTools:
		excerpt, err = r.archive.Whole(r.Context(), id)
		excerpt = excerpt.Conversation()
	default:
		excerpt, err = r.archive.Whole(r.Context(), id)
	}
	if err != nil {
		return err
	}
	r.warn(excerpt.Gaps.Problems)
	return r.print(excerpt, func(out *strings.Builder) {
		r.wordSession(out, excerpt.Session, digest.Branch)
		if withDigest {
			r.wordDigest(out, digest)
		}
		r.wordMessages(out, excerpt)
	})
}

func (r *sessionsRun) wordSession(out *strings.Builder, s sessions.Session, branch string) {
	fmt.Fprintf(out, "%s\n   %s\n", r.sessionHead(s, branch), r.resumeLines(s))
}

func (r *sessionsRun) wordDigest(out *strings.Builder, d sessions.Digest) {
	const lineLength = 200
	out.WriteString("\n")
	for _, turn := range d.Turns {
		if prompt := turn.Prompt; prompt.ID != 0 {
			fmt.Fprintf(out, "%s %s\n", r.paint(yellow, fmt.Sprintf("#%d", prompt.ID)), text.Clip(prompt.Text, lineLength))
		}
		if ending := turn.Ending; ending.ID != 0 {
			fmt.Fprintf(out, "  %s %s\n", r.paint(dim, fmt.Sprintf("#%d %s:", ending.ID, ending.Label())), text.Clip(ending.Text, lineLength))
		}
	}
	var files, commits []string
	for _, file := range d.Files {
		files = append(files, fmt.Sprintf("%s (%s)", r.env.Tilde(file.Path), text.Count(file.Edits, "edit")))
	}
	for _, commit := range d.Commits {
		commits = append(commits, commit.Hash+" "+commit.Subject)
	}
	r.wordList(out, "Edited", files)
	r.wordList(out, "Commits", commits)
	r.wordList(out, "Pull requests", d.PullRequests)
	r.wordList(out, "Unfinished", d.OpenEnds())
}

func (r *sessionsRun) wordList(out *strings.Builder, heading string, items []string) {
	if len(items) > 0 {
		fmt.Fprintf(out, "\n%s\n", r.paint(bold, heading))
	}
	for _, item := range items {
		fmt.Fprintf(out, "  %s\n", text.OneLine(text.Printable(item)))
	}
}

func (r *sessionsRun) wordMessages(out *strings.Builder, e sessions.Excerpt) {
	styles := map[transcript.Kind]style{transcript.Prompt: yellow, transcript.Answer: bold}
	for i, m := range e.Messages {
		if sub := slices.IndexFunc(e.Subagents, func(sub sessions.Subagent) bool { return sub.First == m.ID }); sub >= 0 {
			fmt.Fprintf(out, "\n%s\n", r.paint(yellow, e.Subagents[sub].Label()))
		}
		if !m.Continued || i == 0 {
			labelStyle := cmp.Or(styles[m.Kind], dim)
			if m.Failed {
				labelStyle = red
			}
			fmt.Fprintf(out, "\n%s %s\n", r.paint(labelStyle, fmt.Sprintf("#%d %s", m.ID, m.Label())), r.paint(dim, m.Time.Format("15:04")))
		}
		out.WriteString(text.Printable(m.Text))
		if i+1 == len(e.Messages) || !e.Messages[i+1].Continued {
			out.WriteString("\n")
		}
	}
}
