package main

import (
	"context"
	"os/exec"
	"strings"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"smol/internal/config"
)

// stdioClient returns a client whose server is argv, run in dir with no variables but vars.
func stdioClient(dir string, vars []string, argv ...string) *client.Client {
	start := func(ctx context.Context, program string, _, args []string) (*exec.Cmd, error) {
		server := exec.CommandContext(ctx, program, args...)
		server.Dir, server.Env = dir, vars
		return server, nil
	}
	return client.NewClient(transport.NewStdioWithOptions(argv[0], nil, argv[1:], transport.WithCommandFunc(start)))
}

// greet starts c and makes the handshake. It returns the server's instructions.
func greet(ctx context.Context, c *client.Client) (string, error) {
	if err := c.Start(ctx); err != nil {
		return "", err
	}
	var hello mcp.InitializeRequest
	hello.Params.ClientInfo = mcp.Implementation{Name: "smol", Version: config.Version}
	result, err := c.Initialize(ctx, hello)
	if err != nil {
		return "", err
	}
	return result.Instructions, nil
}

// callTool makes one call and returns the text of its reply.
func callTool(ctx context.Context, c *client.Client, tool string, arguments any) (reply string, failed bool, err error) {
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
