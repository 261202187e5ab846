package main

import (
	"github.com/spf13/cobra"

	"smol/internal/config"
)

func sessionsCommand(config.Env) *cobra.Command {
	return &cobra.Command{Use: "sessions"}
}
