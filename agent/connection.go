package agent

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/spf13/cast"

	"smol/agent/history"
	"smol/internal/config"
)

// A connection is an MCP server in use: smol, or an extension.
type connection struct {
	name         string // an extension's; smol has none
	client       *client.Client
	owned        io.Closer // what else ends with it
	instructions string
	tools        []Tool
	prompts      []mcp.Prompt
}

// readActions are the actions with which smol's writing tools only read.
var readActions = []string{"read", "list", "view", "next", "find", "outline", "changes"}

func (s *Session) connectSmol(ctx context.Context) (*connection, error) {
	if s.opts.Server == nil {
		return nil, nil
	}
	env := s.env
	env.Dir = s.ws.Root
	server, owned := s.opts.Server(env)
	c := &connection{owned: owned}
	c.client, _ = client.NewInProcessClient(server) // it cannot fail
	if err := c.greet(s.life, ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("the smol server: %w", err), c.Close())
	}
	for i := range c.tools {
		// The server is pinned to the workspace, so the model need not pay for this argument.
		delete(cast.ToStringMap(c.tools[i].Schema["properties"]), "project")
		c.tools[i].reads = func(call *Call) bool {
			return slices.Contains(readActions, strings.ToLower(call.String("action"))) && len(cast.ToSlice(call.Args["operations"]))+len(call.String("operations")) == 0
		}
	}
	return c, nil
}

// greet starts the client for as long as life lasts, and learns what the server offers.
func (c *connection) greet(life, ctx context.Context) error {
	if err := c.client.Start(life); err != nil {
		return err
	}
	var hello mcp.InitializeRequest
	hello.Params.ClientInfo = mcp.Implementation{Name: "smol-agent", Version: config.Version}
	server, err := c.client.Initialize(ctx, hello)
	if err != nil {
		return err
	}
	c.instructions = server.Instructions
	if server.Capabilities.Prompts != nil {
		list, err := c.client.ListPrompts(ctx, mcp.ListPromptsRequest{})
		if err != nil {
			return err
		}
		c.prompts = list.Prompts
	}
	if server.Capabilities.Tools == nil {
		return nil
	}
	list, err := c.client.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return err
	}
	for _, tool := range list.Tools {
		c.tools = append(c.tools, c.adopt(tool))
	}
	return nil
}

func (c *connection) adopt(remote mcp.Tool) Tool {
	tool := Tool{Name: remote.Name, Description: remote.Description, server: c}
	if c.name != "" { // providers take only such names
		tool.Name = regexp.MustCompile(`[^\w-]`).ReplaceAllString(c.name+"_"+remote.Name, "_")
		tool.Name = tool.Name[:min(len(tool.Name), 64)]
	}
	tool.ReadOnly = remote.Annotations.ReadOnlyHint != nil && *remote.Annotations.ReadOnlyHint
	schema, _ := json.Marshal(remote.InputSchema) // it came from JSON
	_ = json.Unmarshal(schema, &tool.Schema)
	delete(tool.Schema, "$schema")
	tool.Schema["required"] = append([]string{}, remote.InputSchema.Required...) // fantasy's Anthropic wire sees no other type
	tool.Run = func(ctx context.Context, call *Call) (string, error) {
		if c.name == "" {
			return call.thread.callSmol(ctx, c, remote.Name, call)
		}
		return c.call(ctx, remote.Name, call)
	}
	return tool
}

func (t *thread) callSmol(ctx context.Context, c *connection, tool string, call *Call) (string, error) {
	delete(call.Args, "project")
	if tool != "smol_plan" {
		return c.call(ctx, tool, call)
	}
	defer t.s.readPlan(ctx)
	if strings.EqualFold(strings.TrimSpace(call.String("action")), "done") {
		if err := t.gate.Finish(ctx); err != nil {
			return "", fmt.Errorf("the task was not ticked: %w", err)
		}
	}
	return c.call(ctx, tool, call)
}

func (c *connection) call(ctx context.Context, tool string, call *Call) (string, error) {
	meta := mcp.NewMetaFromMap(map[string]any{"threadId": call.thread.log.ID})
	result, err := c.client.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: call.Args, Meta: meta}})
	if err != nil {
		return "", err
	}
	var texts []string
	for _, content := range result.Content {
		if image, ok := imageOf(content); ok {
			call.images = append(call.images, image)
		} else {
			texts = append(texts, textOf(content))
		}
	}
	if len(result.Content) == 0 && result.StructuredContent != nil {
		data, _ := json.Marshal(result.StructuredContent) // it came from JSON
		texts = append(texts, string(data))
	}
	if result.IsError {
		err = errReported
	}
	return strings.Join(texts, "\n"), err
}

func imageOf(content mcp.Content) (history.Block, bool) {
	image, _ := content.(mcp.ImageContent)
	data, _ := base64.StdEncoding.DecodeString(image.Data)
	return asImage(data)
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

// Close ends the connection, if there is one.
func (c *connection) Close() error {
	if c == nil {
		return nil
	}
	_ = c.client.Close() // how a child exits when told to is its own affair
	if c.owned == nil {
		return nil
	}
	return c.owned.Close()
}

// Resource reads a resource of the smol server, such as smol://memory, smol://skills, smol://wiki or smol://plans.
func (s *Session) Resource(ctx context.Context, uri string) (string, error) {
	contents, err := s.resource(ctx, uri)
	return contents.Text, err
}

func (s *Session) resource(ctx context.Context, uri string) (contents mcp.TextResourceContents, err error) {
	smol := s.server()
	if smol == nil {
		return contents, errors.New("this session has no smol server")
	}
	result, err := smol.client.ReadResource(ctx, mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: uri}})
	if err == nil && len(result.Contents) > 0 {
		contents, _ = result.Contents[0].(mcp.TextResourceContents)
	}
	return contents, err
}

func (s *Session) decode(ctx context.Context, uri string, v any) error {
	body, err := s.Resource(ctx, uri)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(body), v)
}

// readPlan publishes the latest plan's progress.
func (s *Session) readPlan(ctx context.Context) {
	var plans []*Plan
	_ = s.decode(ctx, "smol://plans", &plans) // outside a project there are none
	s.change(func() { s.plan = append(plans, nil)[0] })
}
