package main

import (
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"smol/internal/config"
	"smol/internal/host"
	"smol/internal/safefile"
	"smol/internal/text"
	"smol/internal/textfile"
)

// listedDiffLines is how much of a file's diff a list of changes shows.
const listedDiffLines = 40

// ownClient is how smol call names itself. It is no host.
const ownClient = "smol"

func logCommand(env config.Env) *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use:   "log [N]",
		Short: "Show what agents wrote to memory, skills, wiki and plans",
		Long:  "Show the latest changes as diffs, newest first, or the whole of change N.",
		Example: `  smol log        the latest changes
  smol log 12     all of change 12`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			number, err := changeNumber(args)
			if err != nil {
				return err
			}
			return showLog(cmd, env, number, limit)
		},
	}
	cmd.Flags().IntVarP(&limit, "limit", "n", 10, "how many changes to show; 0 for all")
	return cmd
}

// changeNumber returns the number that args give, or 0 if they give none.
func changeNumber(args []string) (int, error) {
	if len(args) == 0 {
		return 0, nil
	}
	n, err := strconv.Atoi(args[0])
	if err != nil || n < 1 {
		return 0, fmt.Errorf("%q is not a change's number; smol log shows them", args[0])
	}
	return n, nil
}

func showLog(cmd *cobra.Command, env config.Env, number, limit int) error {
	paint, shown := painter(env, cmd), 0
	for r, err := range safefile.New(env.Data(), env.Now).Log(cmd.Context()) {
		switch {
		case err != nil && (r.Number == 0 || r.Number == number):
			return err
		case number != 0 && r.Number != number:
			continue
		case err != nil:
			cmd.PrintErrln("smol:", text.Printable(err.Error()))
			continue
		}
		entry := formatChange(env, paint, r, number != 0)
		if shown > 0 {
			entry = "\n" + entry
		}
		if _, err := io.WriteString(cmd.OutOrStdout(), entry); err != nil {
			return err
		}
		shown++
		if shown == limit || number != 0 {
			break
		}
	}
	if shown == 0 && number != 0 {
		return fmt.Errorf("the history holds no change %d", number)
	}
	if shown == 0 {
		cmd.PrintErrln("No changes yet.")
	}
	return nil
}

func formatChange(env config.Env, paint func(style, string) string, r safefile.Record, whole bool) string {
	title := fmt.Sprintf("%d  %s  %s", r.Number, r.Time.In(env.Now().Location()).Format("2006-01-02 15:04"), r.Summary)
	if r.Host != "" && r.Host != ownClient {
		title += "  by " + hostTitle(r.Host)
	}
	if r.Undone {
		title += "  (undone)"
	}
	var b strings.Builder
	b.WriteString(paint(yellow, title) + "\n")
	for _, step := range r.Files() {
		note := ""
		if step.Before == nil {
			note = " (new)"
		} else if step.After == nil {
			note = " (removed)"
		}
		b.WriteString(paint(bold, env.Tilde(step.Path)+note) + "\n")
		lines := diffLines(contentOf(step.Before), contentOf(step.After))
		if more := len(lines) - listedDiffLines; more > 0 && !whole {
			lines = append(lines[:listedDiffLines], fmt.Sprintf("[%s more: smol log %d]", text.Count(more, "line"), r.Number))
		}
		b.WriteString(paintDiff(paint, lines))
	}
	return b.String()
}

// hostTitle returns the usual name of the host that calls itself client in its handshake.
func hostTitle(client string) string {
	if known, err := host.Find(strings.TrimSuffix(client, "-mcp-client"), host.All); err == nil {
		return known.Title
	}
	return text.Clip(text.OneLine(client), 40)
}

// contentOf returns a state as text to compare. It ends the last line, so that an append does not show it as changed.
func contentOf(s *safefile.State) string {
	if s == nil || len(s.Data) == 0 {
		return ""
	}
	content := textfile.Decode(s.Data)
	switch {
	case s.Mode.Type() == fs.ModeSymlink:
		content = "link to " + content
	case strings.Contains(content, "\x00"):
		content = fmt.Sprintf("%d bytes that are not text", len(s.Data))
	}
	return strings.TrimSuffix(strings.ReplaceAll(content, "\r\n", "\n"), "\n") + "\n"
}

// diffLines returns a unified diff without its two header lines.
func diffLines(before, after string) []string {
	lines := strings.Split(udiff.Unified("", "", before, after), "\n")
	if len(lines) < 3 {
		return nil
	}
	return lines[2 : len(lines)-1]
}
