package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"smol/internal/config"
	"smol/internal/project"
	"smol/memory"
)

func attachCommand(env config.Env) *cobra.Command {
	var folder string
	cmd := &cobra.Command{
		Use:   "attach [NAME]",
		Short: "Give this project the memory and sessions of one that is gone",
		Long: `smol follows a project that is renamed or moved on one disk. It does not guess that
a copy or a new clone is the same project: say so with this command. Without NAME,
list the memories whose projects are gone. NAME may also be the old path.`,
		Example: `  smol attach                      list them
  smol attach shop-e828acfc792e    attach one to this project`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := project.NewFinder(env, folder).Resolve("")
			if err != nil {
				return fmt.Errorf("%w. Run this in the project, or pass --project", err)
			}
			if len(args) == 0 {
				return listOrphans(cmd, env, memory.Open(env, p))
			}
			orphan, err := memory.Open(env, p).Attach(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return say(cmd, fmt.Sprintf("Attached to %s: %s, with its sessions.", env.Tilde(p.Root), orphan.Describe(env)))
		},
	}
	projectFlag(cmd, &folder)
	return cmd
}

func listOrphans(cmd *cobra.Command, env config.Env, m memory.Memory) error {
	orphans, err := m.Orphans(cmd.Context())
	if err != nil {
		return err
	}
	var lines []string
	for _, orphan := range orphans {
		lines = append(lines, orphan.Name+"  "+orphan.Describe(env))
	}
	return say(cmd, cmp.Or(strings.Join(lines, "\n"), "Every memory has its project."))
}
