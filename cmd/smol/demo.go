package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/spf13/cobra"

	"smol/internal/config"
	"smol/internal/mcpclient"
	"smol/internal/text"
)

func demoCommand(env config.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Show each tool at work, in a throwaway home",
		Long: "Start the real server in a throwaway home that holds sample sessions, " +
			"call each tool, and leave nothing behind.",
		Example: "  smol demo",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			home, err := os.MkdirTemp("", "smol-demo-")
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, os.RemoveAll(home)) }()
			if err := seedHome(home); err != nil {
				return err
			}
			return demo{env, home, cmd, painter(env, cmd)}.run()
		},
	}
}

type demo struct {
	env   config.Env
	home  string
	cmd   *cobra.Command
	paint func(style, string) string
}

func (d demo) run() error {
	err := d.session(func(c *client.Client, _ string) error {
		for _, step := range tour {
			arguments, err := parseArguments(step.args, nil)
			if err != nil {
				return err
			}
			reply, failed, err := mcpclient.CallText(d.cmd.Context(), c, step.tool, arguments)
			if err != nil {
				return err
			}
			if failed && step.tool == "web_search" && !d.canSearch() {
				reply = "Left out here: it needs a BRAVE_API_KEY or a SEARXNG_URL."
			}
			d.show(step.caption, step.tool+" "+formatArguments(step.args), reply)
		}
		return d.showHint(c)
	})
	if err != nil {
		return err
	}
	return d.session(func(_ *client.Client, instructions string) error {
		_, snapshot, _ := strings.Cut(instructions, "\n\n")
		d.show("The next session, in any agent, starts with this", "a new server's instructions", snapshot)
		return say(d.cmd, "All of this was sample data in a temporary folder; nothing of yours was changed. Next: smol install")
	})
}

// showHint asks what a host's hook asks when a command fails.
func (d demo) showHint(c *client.Client) error {
	uri := mcpclient.HintURI("demo", failure.command, failure.output)
	result, err := c.ReadResource(d.cmd.Context(), mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: uri}})
	if err != nil {
		return err
	}
	hint, _ := result.Contents[0].(mcp.TextResourceContents)
	d.show("When an old problem comes back, the agent is told unasked", failure.command, failure.output+"\n"+hint.Text)
	return nil
}

// canSearch reports whether the user has set up a service for web_search.
func (d demo) canSearch() bool {
	for _, k := range config.SearchKeys {
		if key, _ := k.Lookup(d.env, k.Name); k.IsService && key.Value != "" {
			return true
		}
	}
	return false
}

// session starts this program as a server on stdio, as a host would.
func (d demo) session(use func(c *client.Client, instructions string) error) (err error) {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	c := mcpclient.Stdio(filepath.Join(d.home, "shop"), d.environ(), self, "serve")
	defer func() { err = errors.Join(err, c.Close()) }()
	server, err := mcpclient.Initialize(d.cmd.Context(), d.cmd.Context(), c, "smol")
	if err != nil {
		return err
	}
	return use(c, server.Instructions)
}

// environ gives the server the throwaway home, and of the user's own only what a web search needs.
func (d demo) environ() []string {
	vars := d.env.Environ("PATH", "SYSTEMROOT", "TZ", "HTTPS_PROXY", "https_proxy")
	vars = append(vars, "HOME="+d.home, "USERPROFILE="+d.home)
	for _, k := range config.SearchKeys {
		if key, err := k.Lookup(d.env, k.Name); err == nil {
			vars = append(vars, k.Name+"="+key.Value)
		}
	}
	return vars
}

func (d demo) show(caption, call, reply string) {
	reply = strings.ReplaceAll(strings.TrimSpace(text.Printable(reply)), d.home, "~")
	indented := strings.ReplaceAll(reply, "\n", "\n  ")
	fmt.Fprintf(d.cmd.OutOrStdout(), "%s\n%s\n  %s\n\n", d.paint(bold, caption), d.paint(green, "> "+call), indented)
}

// formatArguments writes key=value pairs on one line, with quotes around a value that has spaces.
func formatArguments(pairs []string) string {
	var words []string
	for _, pair := range pairs {
		if key, value, _ := strings.Cut(pair, "="); strings.Contains(value, " ") {
			pair = fmt.Sprintf("%s=%q", key, value)
		}
		words = append(words, pair)
	}
	return strings.Join(words, " ")
}
