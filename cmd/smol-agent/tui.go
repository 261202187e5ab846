package main

import (
	"context"
	"errors"

	"smol/agent"
)

// runTerminal opens the terminal interface, and sends prompt if there is one.
func runTerminal(_ context.Context, _ agent.Options, _ string) error {
	return errors.New("there is no terminal interface; use -p PROMPT")
}
