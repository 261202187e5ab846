package main

import (
	"context"
	"errors"

	"smol/agent"
)

// runWeb serves the browser interface on port, which may be empty. A copy of
// the options with another Env.Dir or Resume opens any session of any workspace.
func runWeb(_ context.Context, _ agent.Options, _ string) error {
	return errors.New("there is no browser interface; use -p PROMPT")
}
