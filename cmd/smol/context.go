package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"smol/install/hook"
	"smol/internal/config"
	"smol/internal/text"
	"smol/tools"
)

// hookTime is how long a hook may take before it gives up, well inside the time that hosts allow it.
const hookTime = 3 * time.Second

func contextCommand(env config.Env) *cobra.Command {
	var folder, hostName, home string
	cmd := &cobra.Command{
		Use:   "context",
		Short: "Print the memory that a session starts with",
		Example: `  smol context
  echo '{"hook_event_name":"SessionStart","source":"compact"}' | smol context --hook claude`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if home != "" {
				env.Vars["SMOL_HOME"] = home
			}
			if hostName == "" {
				source := tools.New(env, folder)
				source.Register(cmd.Context())
				return say(cmd, source.Snapshot(0))
			}
			// Hosts take a failed hook for a veto, so whatever goes wrong is only reported.
			if err := answerHook(cmd, env, hostName, folder); err != nil {
				cmd.PrintErrln("smol:", text.Printable(err.Error()))
			}
			return nil
		},
	}
	projectFlag(cmd, &folder)
	cmd.Flags().StringVar(&hostName, "hook", "", "answer one hook event of this `host`, read from stdin")
	cmd.Flags().StringVar(&home, "home", "", "smol's own `folder`, in place of SMOL_HOME")
	return cmd
}

// answerHook returns in time even if stdin stays open or a disk hangs, and survives a panic.
func answerHook(cmd *cobra.Command, env config.Env, hostName, folder string) error {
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
		open := func(env config.Env) hook.Source { return tools.New(env, folder) }
		done <- hook.Answer(work, env, hostName, cmd.InOrStdin(), cmd.OutOrStdout(), open)
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return fmt.Errorf("the hook gave up: %w", ctx.Err())
	}
}
