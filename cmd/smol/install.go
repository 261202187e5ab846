package main

import (
	"github.com/spf13/cobra"

	"smol/internal/config"
)

func installCommand(config.Env) *cobra.Command {
	return &cobra.Command{Use: "install"}
}
