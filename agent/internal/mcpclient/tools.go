package mcpclient

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"smol/agent/history"
	"smol/agent/internal/tool"
)

// convert makes a tool of the agent's from one of the server's. session is the id of the conversation that calls it.
func (c *Connection) convert(remote mcp.Tool, session string) tool.Tool {
	converted := tool.Tool{Name: remote.Name, Description: remote.Description}
	if hint := remote.Annotations.ReadOnlyHint; hint != nil && *hint {
		converted.Reads = tool.Always
	}
	schema, _ := json.Marshal(remote.InputSchema) // It came from JSON.
	_ = json.Unmarshal(schema, &converted.Schema)
	delete(converted.Schema, "$schema")
	converted.Schema["required"] = append([]string{}, remote.InputSchema.Required...)
	converted.Run = func(ctx context.Context, call *tool.Call) (tool.Result, error) {
		meta := mcp.NewMetaFromMap(map[string]any{"threadId": session})
		return c.call(ctx, mcp.CallToolParams{Name: remote.Name, Arguments: call.Args, Meta: meta})
	}
	return converted
}

func (c *Connection) call(ctx context.Context, params mcp.CallToolParams) (tool.Result, error) {
	reply, err := c.client.CallTool(ctx, mcp.CallToolRequest{Params: params})
	if err != nil {
		return tool.Result{}, err
	}
	var result tool.Result
	var texts []string
	for _, content := range reply.Content {
		if image, ok := imageOf(content); ok {
			result.Images = append(result.Images, image)
		} else {
			texts = append(texts, textOf(content))
		}
	}
	if len(reply.Content) == 0 && reply.StructuredContent != nil {
		data, _ := json.Marshal(reply.StructuredContent) // It came from JSON.
		texts = append(texts, string(data))
	}
	result.Text = strings.Join(texts, "\n")
	if reply.IsError {
		return result, tool.ErrReported
	}
	return result, nil
}

func imageOf(content mcp.Content) (history.Block, bool) {
	image, _ := content.(mcp.ImageContent)
	data, _ := base64.StdEncoding.DecodeString(image.Data)
	return tool.AsImage(data)
}
