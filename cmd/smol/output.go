package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"smol/internal/config"
	"smol/internal/text"
)

// say prints a result that may hold untrusted text, with one newline after it.
func say(cmd *cobra.Command, result string) error {
	_, err := fmt.Fprintln(cmd.OutOrStdout(), strings.TrimRight(text.Printable(result), "\n"))
	return err
}

// sayJSON prints a result for scripts.
func sayJSON(cmd *cobra.Command, result any) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// A style is the parameter of a terminal's colour code.
type style string

const (
	bold   style = "1"
	dim    style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "1;33"
)

// painter returns a function that makes text printable and, on a terminal that allows it, styles it.
func painter(env config.Env, cmd *cobra.Command) func(style, string) string {
	colour := isTerminal(cmd.OutOrStdout()) && env.Vars["NO_COLOR"] == "" && env.Vars["TERM"] != "dumb"
	return func(s style, content string) string {
		if !colour {
			return text.Printable(content)
		}
		return "\x1b[" + string(s) + "m" + text.Printable(content) + "\x1b[0m"
	}
}

// progress returns a function that draws a bar on stderr if that is a terminal, and one that clears it.
func progress(cmd *cobra.Command, label string) (report func(done, total int), finish func()) {
	if !isTerminal(cmd.ErrOrStderr()) {
		return func(int, int) {}, func() {}
	}
	const steps = 1000
	bar := progressbar.NewOptions(steps, progressbar.OptionSetWriter(cmd.ErrOrStderr()),
		progressbar.OptionSetDescription(label), progressbar.OptionClearOnFinish())
	// A bar that cannot be drawn is no reason to stop the work.
	report = func(done, total int) { _ = bar.Set(steps * min(done, total) / max(total, 1)) }
	finish = func() { _ = bar.Finish() }
	return report, finish
}

// projectFlag adds --project to cmd.
func projectFlag(cmd *cobra.Command, folder *string) {
	cmd.Flags().StringVar(folder, "project", "", "the project's `folder` (default: found from the working folder)")
}
