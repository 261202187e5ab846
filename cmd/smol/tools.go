package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"smol/internal/config"
	"smol/internal/text"
	"smol/tools"
)

func toolsCommand(env config.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "tools [TOOL]",
		Short: "List the tools, or show one tool's arguments",
		Example: `  smol tools
  smol tools session_search`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			all := tools.New(env, "")
			if len(args) == 0 {
				return say(cmd, listTools(all))
			}
			tool, err := findTool(all, args[0])
			if err != nil {
				return err
			}
			return say(cmd, describeTool(tool))
		},
	}
}

func findTool(all *tools.Tools, name string) (tools.Tool, error) {
	var names []string
	for _, tool := range all.List {
		if tool.Name == name {
			return tool, nil
		}
		names = append(names, tool.Name)
	}
	return tools.Tool{}, fmt.Errorf("there is no tool %q; the tools are %s", name, strings.Join(names, ", "))
}

func listTools(all *tools.Tools) string {
	var b strings.Builder
	for _, tool := range all.List {
		sentence, _, _ := strings.Cut(tool.Description, ". ")
		fmt.Fprintf(&b, "%-15s %s\n", tool.Name, strings.TrimSuffix(sentence, "."))
	}
	return b.String()
}

func describeTool(tool tools.Tool) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n\n", tool.Description)
	for _, p := range tool.Params {
		fmt.Fprintf(&b, "  %-18s %-8s %s\n", p.Name, p.Type, describeParam(p))
	}
	return b.String() + "\nExample:\n  " + exampleCommand(tool)
}

func exampleCommand(tool tools.Tool) string {
	return "smol call " + tool.Name + " " + text.ShellWord(tool.Example)
}

func describeParam(p tools.Param) string {
	var parts []string
	if p.Required {
		parts = append(parts, "Required")
	}
	if p.Type == tools.String && p.Enum != nil {
		parts = append(parts, "One of "+strings.Join(p.Enum, ", "))
	}
	if p.Doc != "" {
		parts = append(parts, p.Doc)
	}
	return strings.Join(parts, ". ")
}
