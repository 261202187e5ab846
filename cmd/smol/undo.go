package main

import (
	"github.com/spf13/cobra"

	"smol/internal/config"
)

func undoCommand(config.Env) *cobra.Command {
	return &cobra.Command{Use: "undo"}
}
