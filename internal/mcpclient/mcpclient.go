// Package mcpclient starts an MCP server, makes the handshake and calls a tool. The commands, the
// doctor and the agent all meet a server this way.
package mcpclient

import (
	"context"
	"os/exec"
	"strings"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"smol/internal/config"
)

// Stdio returns a client whose server is the command argv, run in dir with no variables but vars.
// Initialize starts the command.
func Stdio(dir string, vars []string, argv ...string) *client.Client {
	start := func(ctx context.Context, program string, _, args []string) (*exec.Cmd, error) {
		server := exec.CommandContext(ctx, program, args...)
		server.Dir = dir
		server.Env = append([]string{}, vars...) // nil would inherit every variable
		return server, nil
	}
	return client.NewClient(transport.NewStdioWithOptions(argv[0], nil, argv[1:], transport.WithCommandFunc(start)))
}

// Initialize starts c and makes the handshake, as the client called name.
// The connection lasts until life ends; ctx bounds only the handshake.
func Initialize(life, ctx context.Context, c *client.Client, name string) (*mcp.InitializeResult, error) {
	if err := c.Start(life); err != nil {
		return nil, err
	}
	var request mcp.InitializeRequest
	request.Params.ClientInfo = mcp.Implementation{Name: name, Version: config.Version}
	return c.Initialize(ctx, request)
}

// CallText makes one call and returns the text of its reply. failed is true if the tool reported an error.
func CallText(ctx context.Context, c *client.Client, tool string, arguments any) (reply string, failed bool, err error) {
	result, err := c.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: arguments}})
	if err != nil {
		return "", true, err
	}
	var blocks []string
	for _, block := range result.Content {
		blocks = append(blocks, mcp.GetTextFromContent(block))
	}
	return strings.Join(blocks, "\n"), result.IsError, nil
}
