package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"smol/install"
	"smol/internal/config"
)

var installing = operation{plan: install.Host.Install, done: "installed", unchanged: "up to date"}

func installCommand(env config.Env) *cobra.Command {
	var (
		opts                 changeOptions
		printOnly, toolsOnly bool
	)
	known := strings.Join(install.Names(), ", ")
	cmd := &cobra.Command{
		Use:   "install [HOST ...]",
		Short: "Plug smol into your coding agents, with its hooks and workflow",
		Long: "Plug smol into the named hosts, or into all that are found: " + known + ".\n" +
			"Their settings keep everything else, and get no key and no approval.",
		Example: `  smol install
  smol install opencode claude --dry-run
  smol install codex --project . --tools-only
  smol install --print`,
		ValidArgs: install.Names(),
		RunE: func(cmd *cobra.Command, names []string) error {
			setup, hosts, err := opts.resolve(env, names)
			if err != nil {
				return err
			}
			setup.ToolsOnly = toolsOnly
			if err := keepProgram(cmd, env, opts.dryRun); err != nil {
				return err
			}
			if printOnly {
				return say(cmd, snippets(setup, hosts))
			}
			if hosts == nil {
				hosts = slices.DeleteFunc(slices.Clone(install.All), func(h install.Host) bool {
					return !h.Present(env) || setup.Root != "" && !h.ServesProjects()
				})
			}
			if len(hosts) == 0 {
				cmd.PrintErrf("No host was found. Name one (%s), or put this in another host's settings:\n", known)
				return say(cmd, snippets(setup, nil))
			}
			changed, err := opts.run(cmd, installing, setup, hosts)
			if !opts.dryRun && (changed || err == nil) {
				indexAfterInstall(cmd, env)
			}
			if changed {
				cmd.PrintErrln("Restart your agent. smol doctor checks the set-up, and smol uninstall takes it back.")
			}
			return err
		},
	}
	opts.flags(cmd)
	cmd.Flags().BoolVar(&printOnly, "print", false, "print the entry to paste into a host's settings, and change none")
	cmd.Flags().BoolVar(&toolsOnly, "tools-only", false, "leave out the hooks and the workflow")
	return cmd
}

// snippets gives each host's entry, or the usual form if there is no host.
func snippets(setup install.Setup, hosts []install.Host) string {
	if len(hosts) == 0 {
		return install.Host{}.Snippet(setup)
	}
	var all []string
	for _, h := range hosts {
		all = append(all, h.Snippet(setup))
	}
	return strings.Join(all, "\n")
}

// keepProgram copies this program to a stable path, if it has none.
func keepProgram(cmd *cobra.Command, env config.Env, dryRun bool) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	path, copied := install.StablePath(env, self)
	if !copied {
		return nil
	}
	if dryRun {
		cmd.PrintErrf("This build of smol is temporary, so it would be copied to %s.\n", env.Tilde(path))
		return nil
	}
	if err := install.KeepCopy(cmd.Context(), env, self); err != nil {
		return fmt.Errorf("%w; no host was changed", err)
	}
	cmd.PrintErrf("This build of smol is temporary, so hosts get a copy: %s\n", env.Tilde(path))
	return nil
}
