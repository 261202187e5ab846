package main

import (
	"github.com/spf13/cobra"

	"smol/internal/config"
)

func contextCommand(config.Env) *cobra.Command {
	return &cobra.Command{Use: "context"}
}
