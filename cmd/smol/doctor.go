package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"smol/install"
	"smol/internal/config"
	"smol/internal/text"
)

var findingMarks = map[install.Severity]struct {
	label string
	style style
}{install.Fine: {"ok  ", green}, install.Note: {"note", yellow}, install.Fault: {"FAIL", red}}

func doctorCommand(env config.Env) *cobra.Command {
	var folder string
	cmd := &cobra.Command{
		Use:     "doctor",
		Short:   "Check the set-up of every host, and say how to fix what is wrong",
		Long:    "Start the server as each host would, and report on paths, keys and sessions. The exit status is 1 if something is broken.",
		Example: "  smol doctor",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			setup, err := newSetup(env, "")
			if err != nil {
				return err
			}
			paint, out := painter(env, cmd), cmd.OutOrStdout()
			section, faults := "", 0
			install.Diagnose(cmd.Context(), setup, folder, func(f install.Finding) {
				if f.Section != section {
					section = f.Section
					fmt.Fprintln(out, paint(bold, section))
				}
				if f.Severity == install.Fault {
					faults++
				}
				mark := findingMarks[f.Severity]
				fmt.Fprintln(out, " ", paint(mark.style, mark.label), text.Printable(f.Text))
			})
			if faults > 0 {
				return fmt.Errorf("found %s", text.Count(faults, "fault"))
			}
			return nil
		},
	}
	projectFlag(cmd, &folder)
	return cmd
}
