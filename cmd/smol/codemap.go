package main

import (
	"github.com/spf13/cobra"

	"smol/internal/config"
)

func codemapCommand(config.Env) *cobra.Command {
	return &cobra.Command{Use: "codemap"}
}
