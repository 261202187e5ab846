package main

import (
	"cmp"
	"io"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"smol/internal/config"
)

// sayPaged prints a text, through the user's pager if it is longer than the terminal that shows it.
func sayPaged(env config.Env, cmd *cobra.Command, content string) error {
	out := cmd.OutOrStdout()
	pager := strings.Fields(cmp.Or(env.Vars["PAGER"], "less"))
	if len(pager) > 0 && overflows(out, content) {
		if program, found := env.LookPath(pager[0]); found {
			return runPager(env, exec.Command(program, pager[1:]...), out, content)
		}
	}
	_, err := io.WriteString(out, content)
	return err
}

func overflows(out io.Writer, content string) bool {
	file, ok := out.(*os.File)
	if !ok {
		return false
	}
	width, height, err := term.GetSize(int(file.Fd()))
	if err != nil || width == 0 {
		return false
	}
	rows := 0
	for line := range strings.Lines(content) {
		rows += 1 + len(line)/width
	}
	return rows >= height
}

func runPager(env config.Env, pager *exec.Cmd, out io.Writer, content string) error {
	// As git has it: less shows colours, and leaves the text on the screen.
	pager.Env = append([]string{"LESS=FRX"}, env.Environ(slices.Collect(maps.Keys(env.Vars))...)...)
	pager.Stdin, pager.Stdout = strings.NewReader(content), out
	pager.Stderr = os.Stderr
	signal.Ignore(os.Interrupt) // Ctrl+C is the pager's.
	return pager.Run()
}
