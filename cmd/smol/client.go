package main

import (
	"context"
	"strings"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"smol/internal/config"
)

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
