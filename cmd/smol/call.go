package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/mark3labs/mcp-go/client"
	"github.com/spf13/cobra"

	"smol/internal/config"
	"smol/internal/mcpclient"
	"smol/internal/textfile"
	"smol/mcp"
)

func callCommand(env config.Env) *cobra.Command {
	opts := mcp.Options{NoSnapshot: true}
	cmd := &cobra.Command{
		Use:   "call TOOL [key=value ... | JSON | -]",
		Short: "Call one tool through MCP, as a model would",
		Long:  "Call one tool through MCP and print the reply that a model would get. The status is 1 if that is an error.",
		Example: `  smol call session_search query="connection refused" limit=3
  smol call memory '{"action":"add","content":"Tests run with make test."}'
  smol call smol_plan - < arguments.json`,
		SuggestFor: []string{"memory", "remember", "skill", "wiki", "plan"},
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) == 0 {
				return errors.New("name a tool, as in smol call memory action=read; smol tools lists them")
			}
			server := mcp.New(env, opts)
			defer func() { err = errors.Join(err, server.Close()) }()
			if _, err := findTool(server.Tools, args[0]); err != nil {
				return err
			}
			arguments, err := parseArguments(args[1:], cmd.InOrStdin())
			if err != nil {
				return err
			}
			c, err := client.NewInProcessClient(server.MCP)
			if err != nil {
				return err
			}
			if _, err := mcpclient.Initialize(cmd.Context(), cmd.Context(), c, "smol"); err != nil {
				return err
			}
			reply, failed, err := mcpclient.CallText(cmd.Context(), c, args[0], arguments)
			if err != nil {
				return err
			}
			if err := say(cmd, reply); err != nil {
				return err
			}
			if failed {
				return errReported
			}
			return nil
		},
	}
	projectFlag(cmd, &opts.Project)
	return cmd
}

// parseArguments reads key=value pairs, one JSON object, or - for one on stdin.
// Values stay strings, since the server takes "5" and "true" as they are meant.
func parseArguments(args []string, stdin io.Reader) (any, error) {
	if len(args) == 1 && args[0] == "-" {
		data, err := io.ReadAll(io.LimitReader(stdin, mcp.MaxRequest+1))
		if err != nil {
			return nil, err
		}
		if len(data) > mcp.MaxRequest {
			return nil, fmt.Errorf("the arguments are over the limit of %d MiB; nothing was done", mcp.MaxRequest>>20)
		}
		return parseObject(textfile.Decode(data))
	}
	if len(args) == 1 && strings.HasPrefix(strings.TrimSpace(args[0]), "{") {
		return parseObject(args[0])
	}
	pairs := map[string]string{}
	for _, arg := range args {
		key, value, found := strings.Cut(arg, "=")
		if !found {
			return nil, fmt.Errorf(`%q is not key=value; put quotes around a value with spaces, as in query="two words"`, arg)
		}
		if _, twice := pairs[key]; twice {
			return nil, fmt.Errorf("%s is given twice; give it once", key)
		}
		pairs[key] = value
	}
	return pairs, nil
}

func parseObject(source string) (any, error) {
	var object map[string]json.RawMessage
	if err := json.Unmarshal([]byte(source), &object); err != nil {
		return nil, fmt.Errorf("the arguments are not one JSON object: %w", err)
	}
	return object, nil
}
