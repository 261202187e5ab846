// Command smol-agent is the reference agent. It joins package agent to a smol
// server in the same process, and picks a front: terminal, print, RPC or browser.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/mark3labs/mcp-go/server"
	"github.com/spf13/cobra"

	"smol/agent"
	"smol/agent/rpc"
	"smol/internal/config"
	"smol/internal/heap"
	"smol/internal/text"
	"smol/mcp"
)

func main() {
	heap.CollectSeldom()
	err := run()
	if code, ok := errors.AsType[exitCode](err); ok {
		os.Exit(int(code))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "smol-agent:", text.Printable(err.Error()))
		os.Exit(1)
	}
}

func run() error {
	env, err := config.Process()
	if err != nil {
		return err
	}
	log.SetOutput(io.Discard) // libraries would log into the middle of a front
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	return rootCommand(env).ExecuteContext(ctx)
}

// startServer starts a server that is pinned to the workspace env.Dir.
func startServer(env agent.Env) (*server.MCPServer, io.Closer) {
	s := mcp.New(env, mcp.Options{Project: env.Dir, NoSnapshot: true}) // the agent reads it whole, as a resource
	s.Start()
	return s.MCP, s
}

func rootCommand(env config.Env) *cobra.Command {
	opts := agent.Options{Env: env, Server: startServer}
	var print, events, serveRPC, web, alone bool
	root := &cobra.Command{
		Use:   "smol-agent [PROMPT]",
		Short: "A small coding agent with one memory and a searchable past",
		Example: `  smol-agent                               work in the terminal
  smol-agent --web                         work in the browser
  smol-agent -c                            go on with the latest session
  smol-agent -p "fix the failing test"     print the answer and exit
  git diff | smol-agent -p "review this"   add piped text to the prompt`,
		Version: config.Version, SilenceUsage: true, SilenceErrors: true, Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, words := cmd.Context(), strings.Join(args, " ")
			if alone {
				opts.Server = nil
			}
			switch {
			case web:
				return runWeb(ctx, opts, words)
			case print || events:
				return runPrint(ctx, opts, words, events)
			case !serveRPC:
				return runTerminal(ctx, opts, words)
			case words != "":
				return errors.New("--rpc takes its prompts on stdin")
			}
			s, err := agent.Open(ctx, opts)
			if err != nil {
				return err
			}
			return rpc.Serve(ctx, s, os.Stdin, os.Stdout)
		},
	}
	flags := root.Flags()
	flags.SortFlags = false
	flags.BoolVarP(&print, "print", "p", false, "answer PROMPT and stdin on stdout, and exit")
	flags.BoolVar(&events, "json", false, "like -p, but print every event as a line of JSON")
	flags.BoolVar(&serveRPC, "rpc", false, "speak JSON lines on stdin and stdout")
	flags.BoolVar(&web, "web", false, "serve the browser interface; a port may follow")
	flags.BoolVarP(&opts.Continue, "continue", "c", false, "go on with this project's latest session")
	flags.StringVar(&opts.Resume, "session", "", "go on with the session of this `ID`")
	flags.StringVarP(&opts.Model, "model", "m", "", "the model's `NAME`, such as anthropic/claude-sonnet-4-6")
	flags.StringVar(&opts.Thinking, "thinking", "", "the thinking `LEVEL`: off, minimal, low, medium, high, xhigh or max")
	flags.StringVar((*string)(&opts.Mode), "mode", "", "`MODE`: ro (read only), edit (the default) or bypass (no sandbox)")
	flags.StringVar(&opts.BaseURL, "base-url", "", "the `URL` of any compatible server; its key goes in SMOL_API_KEY")
	flags.StringVar(&opts.API, "api", "", "that server's `FORMAT`: chat (the default), responses, anthropic or gemini")
	flags.IntVar(&opts.Context, "context", 0, "that server's context window in `TOKENS`, if it does not tell")
	flags.BoolVar(&alone, "no-smol", false, "leave out the smol server: no memory, search, map or workflow")
	root.MarkFlagsMutuallyExclusive("print", "rpc", "web")
	root.MarkFlagsMutuallyExclusive("json", "rpc", "web")
	root.MarkFlagsMutuallyExclusive("continue", "session")
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return fmt.Errorf("%w; see smol-agent --help", err) })
	return root
}
