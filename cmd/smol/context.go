package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	hosts "smol/install"
	"smol/internal/config"
	"smol/internal/text"
	"smol/tools"
)

// hookTime is how long a hook may take before it gives up, well inside the time that hosts allow it.
const hookTime = 3 * time.Second

func contextCommand(env config.Env) *cobra.Command {
	var folder, hook string
	cmd := &cobra.Command{
		Use:   "context",
		Short: "Print the memory that a session starts with",
		Example: `  smol context
  echo '{"hook_event_name":"SessionStart","source":"compact"}' | smol context --hook claude`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if hook == "" {
				return say(cmd, tools.New(env, folder).Snapshot(0))
			}
			host, err := hosts.Named(hook)
			if err != nil {
				return err
			}
			// Hosts take a failed hook for a veto, so whatever goes wrong is only reported.
			if err := answerHook(cmd, env, host, folder); err != nil {
				cmd.PrintErrln("smol:", text.Printable(err.Error()))
			}
			return nil
		},
	}
	projectFlag(cmd, &folder)
	cmd.Flags().StringVar(&hook, "hook", "", "answer one hook event of this `host`, read from stdin")
	return cmd
}

// answerHook returns in time even if stdin stays open or a disk hangs, and survives a panic.
func answerHook(cmd *cobra.Command, env config.Env, host hosts.Host, folder string) error {
	ctx, cancel := context.WithTimeout(cmd.Context(), hookTime)
	defer cancel()
	done := make(chan error, 1)
	go func() {
		defer func() {
			if r := recover(); r != nil {
				done <- fmt.Errorf("the hook failed: %v", r)
			}
		}()
		// Work that waits for a lock stops first, so that the reply is still sent.
		work, stop := context.WithTimeout(ctx, hookTime/3)
		defer stop()
		done <- host.Answer(work, env, cmd.InOrStdin(), cmd.OutOrStdout(), func(env config.Env) hosts.Source { return tools.New(env, folder) })
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return fmt.Errorf("the hook gave up: %w", ctx.Err())
	}
}
