package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"smol/tools"
)

// addResource offers the resource that pick finds in the tools of whichever project is current.
func (s *Server) addResource(pick func(*tools.Tools) tools.Resource) {
	r := pick(s.Tools)
	name := strings.TrimPrefix(r.URI, "smol://")
	mime := "application/json"
	if r.Markdown {
		mime = "text/markdown"
	}
	read := func(ctx context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		body, err := readResource(ctx, pick(s.currentTools(ctx)), request.Params.Arguments)
		return []mcp.ResourceContents{mcp.TextResourceContents{URI: request.Params.URI, MIMEType: mime, Text: body}}, err
	}
	if strings.Contains(r.URI, "{") {
		s.MCP.AddResourceTemplate(mcp.NewResourceTemplate(r.URI, name,
			mcp.WithTemplateDescription(r.Description), mcp.WithTemplateMIMEType(mime)), read)
	} else {
		s.MCP.AddResource(mcp.NewResource(r.URI, name,
			mcp.WithResourceDescription(r.Description), mcp.WithMIMEType(mime)), read)
	}
}

func readResource(ctx context.Context, r tools.Resource, arguments map[string]any) (string, error) {
	vars := url.Values{}
	for name, value := range arguments {
		vars[name], _ = value.([]string)
	}
	data, err := r.Read(ctx, vars)
	if err != nil {
		return "", err
	}
	if r.Markdown {
		return fmt.Sprint(data), nil
	}
	body, err := json.Marshal(data)
	return string(body), err
}
