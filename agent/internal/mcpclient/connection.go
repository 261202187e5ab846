// Package mcpclient is the agent's side of MCP. It connects to the smol server and
// to the user's extensions, and offers their tools, prompts and resources as Go values.
package mcpclient

import (
	"context"
	"io"
	"strings"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	handshake "smol/internal/mcpclient"
)

// A Connection is an MCP server in use.
type Connection struct {
	Name         string
	Instructions string
	Prompts      []mcp.Prompt

	client *client.Client
	owned  io.Closer // the server or process that ends with the connection
	tools  []mcp.Tool
}

// initialize starts the client for as long as life lasts, and learns what the server offers.
func (c *Connection) initialize(life, ctx context.Context) error {
	server, err := handshake.Initialize(life, ctx, c.client, "smol-agent")
	if err != nil {
		return err
	}
	c.Instructions = server.Instructions
	if server.Capabilities.Prompts != nil {
		list, err := c.client.ListPrompts(ctx, mcp.ListPromptsRequest{})
		if err != nil {
			return err
		}
		c.Prompts = list.Prompts
	}
	if server.Capabilities.Tools != nil {
		list, err := c.client.ListTools(ctx, mcp.ListToolsRequest{})
		if err != nil {
			return err
		}
		c.tools = list.Tools
	}
	return nil
}

func (c *Connection) close() error {
	_ = c.client.Close() // The exit code of a child that was told to end does not matter.
	if c.owned == nil {
		return nil
	}
	return c.owned.Close()
}

// An Expansion is a prompt with its arguments filled in.
type Expansion struct {
	Text string
	// Role and ShortText are set by smol: who carries the prompt out, and its text for a host that has the roles.
	Role, ShortText string
}

// Expand fetches a prompt.
func (c *Connection) Expand(ctx context.Context, name string, arguments map[string]string) (Expansion, error) {
	result, err := c.client.GetPrompt(ctx, mcp.GetPromptRequest{Params: mcp.GetPromptParams{Name: name, Arguments: arguments}})
	if err != nil {
		return Expansion{}, err
	}
	var texts []string
	for _, message := range result.Messages {
		texts = append(texts, textOf(message.Content))
	}
	expansion := Expansion{Text: strings.Join(texts, "\n\n")}
	expansion.Role, _ = metaField(result.Meta, "smol/role").(string)
	expansion.ShortText, _ = metaField(result.Meta, "smol/text").(string)
	return expansion, nil
}

func metaField(meta *mcp.Meta, name string) any {
	if meta == nil {
		return nil
	}
	return meta.AdditionalFields[name]
}

func textOf(content mcp.Content) string {
	switch content := content.(type) {
	case mcp.TextContent:
		return content.Text
	case mcp.ResourceLink:
		return content.URI
	case mcp.EmbeddedResource:
		if resource, ok := content.Resource.(mcp.TextResourceContents); ok {
			return resource.Text
		}
	}
	return "(content that cannot be shown)"
}
