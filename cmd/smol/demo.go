package main

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mark3labs/mcp-go/client"
	"github.com/spf13/cobra"
	"golang.org/x/tools/txtar"

	"smol/internal/config"
	"smol/internal/mcpclient"
	"smol/internal/text"
)

// The demo's files, as txtar archives: past sessions, and the project that they speak of.
var (
	//go:embed demo/home.txtar
	demoHome []byte
	//go:embed demo/shop.txtar
	demoShop []byte
)

// tour is the demo's calls, each as `smol call` takes it.
var tour = []struct {
	caption, tool string
	args          []string
}{
	{"Recall an error and its fix, whichever agent hit it",
		"session_search", []string{"query=FAIL TestCheckout", "limit=2"}},
	{"Find code without reading files",
		"smol_codemap", []string{"action=find", "query=where are cents rounded"}},
	{"Remember a fact, privately",
		"memory", []string{"action=add", "content=Prices are whole cents, rounded half up."}},
	{"Share a lesson with the team, through git",
		"smol_wiki", []string{"kind=pitfalls", "entry=int(price*100) truncates; use math.Round."}},
	{"Keep a procedure as a skill", "skill_manage", []string{
		"action=create", "name=change-prices", "description=Use when changing how prices are computed.",
		"content=1. Add a half-cent case to the tests.\n2. Change cart.Total.",
	}},
	{"Plan the work",
		"smol_plan", []string{"topic=Discount codes", "content=- [ ] Parse a code\n- [ ] Apply it in Total"}},
	{"Search the web, if you have a key",
		"web_search", []string{"query=go math.Round half away from zero", "maxResults=2"}},
}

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

// seedHome puts the sample sessions and their project into home.
func seedHome(home string) error {
	for dir, archive := range map[string][]byte{home: demoHome, filepath.Join(home, "shop"): demoShop} {
		files, err := txtar.FS(txtar.Parse(archive))
		if err != nil {
			return err
		}
		if err := os.CopyFS(dir, files); err != nil {
			return err
		}
	}
	return nil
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
			reply, _, err := mcpclient.CallText(d.cmd.Context(), c, step.tool, arguments)
			if err != nil {
				return err
			}
			d.show(step.caption, step.tool+" "+formatArguments(step.args), reply)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return d.session(func(_ *client.Client, instructions string) error {
		_, snapshot, _ := strings.Cut(instructions, "\n\n")
		d.show("The next session, in any agent, starts with this", "a new server's instructions", snapshot)
		return nil
	})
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
