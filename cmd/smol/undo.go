package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"smol/internal/config"
	"smol/memory"
)

func undoCommand(env config.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "undo [N]",
		Short: "Take back a change to memory, skills, wiki or plans",
		Long: `Take back change N of smol log, or the latest that still stands. Later changes
to other entries stay. It is refused if one, by an agent or by hand, would be lost.
An undo can be undone.`,
		Example: `  smol undo       take back the latest change
  smol undo 12    take back change 12`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			number, err := changeNumber(args)
			if err != nil {
				return err
			}
			r, err := memory.Undo(cmd.Context(), env, number)
			if err != nil {
				return err
			}
			reply := fmt.Sprintf("Undid change %d: %s", r.Number, r.Summary)
			for _, step := range r.Files() {
				verb := "restored"
				if step.After == nil {
					verb = "removed"
				}
				reply += fmt.Sprintf("\n  %s %s", verb, env.Tilde(step.Path))
			}
			return say(cmd, reply)
		},
	}
}
