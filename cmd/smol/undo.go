package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"smol/internal/config"
	"smol/internal/safefile"
	"smol/memory"
)

func undoCommand(env config.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "undo [N]",
		Short: "Take back a change to memory, skills, wiki or plans",
		Long: `Take back change N of smol log, or the latest that was made in this project and
still stands. Later changes to other entries stay. It is refused if one, by an agent
or by hand, would be lost. An undo can be undone by its number.`,
		Example: `  smol undo       take back this project's latest change
  smol undo 12    take back change 12`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			number, err := changeNumber(args)
			if err != nil {
				return err
			}
			r, err := memory.Undo(cmd.Context(), env, number)
			if errors.Is(err, safefile.ErrNothingToUndo) {
				return fmt.Errorf("%w here; for another project's change, pass its number from smol log", err)
			}
			if err != nil {
				return err
			}
			reply := fmt.Sprintf("Undid change %d: %s", r.Number, r.Summary)
			if len(r.Files()) == 0 {
				reply = fmt.Sprintf("Change %d (%s) had been taken back by hand; no file was changed.", r.Number, r.Summary)
			}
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
