package main

import (
	"context"
	"os"

	"smol/agent"
	"smol/agent/tui"
)

// runTerminal opens the terminal interface, and sends prompt if there is one.
func runTerminal(ctx context.Context, opts agent.Options, prompt string) error {
	return tui.Run(ctx, opts, prompt, os.Stdin, os.Stdout)
}
