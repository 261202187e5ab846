package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// explainMistakes makes a command, and those below it, answer a wrong command line with what to type instead.
func explainMistakes(cmd *cobra.Command) {
	cmd.SetFlagErrorFunc(explainFlag)
	if cmd.HasSubCommands() {
		cmd.SuggestionsMinimumDistance = 2
		cmd.Args = refuseUnknownCommand
	} else if check := cmd.Args; check != nil {
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			if err := check(cmd, args); err != nil {
				return fmt.Errorf("%w; usage: %s", err, cmd.UseLine())
			}
			return nil
		}
	}
	for _, sub := range cmd.Commands() {
		explainMistakes(sub)
	}
}

func explainFlag(cmd *cobra.Command, err error) error {
	// The flags of a mistyped command are unknown too, but they are not the mistake.
	if words := cmd.Flags().Args(); cmd.HasSubCommands() && len(words) > 0 {
		return refuseUnknownCommand(cmd, words)
	}
	if strings.Contains(cmd.Use, "QUERY") && strings.HasPrefix(err.Error(), "unknown") {
		return fmt.Errorf("%w; to search for it, put -- before the query. %s --help lists the flags", err, cmd.CommandPath())
	}
	return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
}

// refuseUnknownCommand names the commands that may be meant: one of that name a level down, or else a like one.
func refuseUnknownCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var meant []string
	for _, group := range cmd.Commands() {
		if found, _, _ := group.Find(args[:1]); found != group {
			meant = append(meant, found.CommandPath())
		}
	}
	if meant == nil {
		for _, name := range cmd.SuggestionsFor(args[0]) {
			meant = append(meant, cmd.CommandPath()+" "+name)
		}
	}
	if meant == nil {
		return fmt.Errorf("unknown command %q; %s --help lists them", args[0], cmd.CommandPath())
	}
	return fmt.Errorf("unknown command %q; did you mean %s?", args[0], strings.Join(meant, ", or "))
}
