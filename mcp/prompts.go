package mcp

import (
	"context"
	"encoding/json"
	"net/url"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"smol/mcp/workflow"
	"smol/tools"
)

// addWorkflow offers the workflow's commands as prompts, and its roles and briefing as resources.
func (s *Server) addWorkflow() {
	if s.env.Vars[workflow.NoPrompts] == "" {
		s.addPromptsWhenAsked()
	}
	s.MCP.AddResource(mcp.NewResource("smol://roles", "roles", mcp.WithMIMEType("application/json"),
		mcp.WithResourceDescription("The workflow's roles, with the project's choice of models")), s.readRoles)
	s.addResource(briefingResource)
}

func briefingResource(t *tools.Tools) tools.Resource {
	return tools.Resource{
		URI: "smol://briefing", Markdown: true,
		Description: "For after a compaction: the head of the code map and the latest plan's open tasks",
		Read:        func(context.Context, url.Values) (any, error) { return t.Briefing(), nil },
	}
}

// addPromptsWhenAsked keeps the parsing of the commands out of the start.
func (s *Server) addPromptsWhenAsked() {
	add := sync.OnceFunc(func() {
		for _, command := range workflow.Commands() {
			s.addPrompt(command)
		}
	})
	hooks := &server.Hooks{}
	hooks.AddBeforeListPrompts(func(context.Context, any, *mcp.ListPromptsRequest) { add() })
	hooks.AddBeforeGetPrompt(func(context.Context, any, *mcp.GetPromptRequest) { add() })
	server.WithHooks(hooks)(s.MCP)
}

// addPrompt offers a command whose message carries every role that it needs. A
// client that has the roles finds a shorter text under smol/text.
func (s *Server) addPrompt(command workflow.Command) {
	prompt := mcp.NewPrompt(command.Name, mcp.WithPromptDescription(command.Description),
		mcp.WithArgument("request", mcp.ArgumentDescription(command.Hint)))
	prompt.Meta = mcp.NewMetaFromMap(map[string]any{"smol/role": command.Role})
	s.MCP.AddPrompt(prompt, func(_ context.Context, get mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		request := get.Params.Arguments["request"]
		message := mcp.NewPromptMessage(mcp.RoleUser, mcp.NewTextContent(command.Text(workflow.Solo, request)))
		result := mcp.NewGetPromptResult(command.Description, []mcp.PromptMessage{message})
		result.Meta = mcp.NewMetaFromMap(map[string]any{"smol/role": command.Role, "smol/text": command.Text(workflow.Agents, request)})
		return result, nil
	})
}

// readRoles names what is wrong with smol.json under smol/warning, so that a broken file costs no role.
func (s *Server) readRoles(ctx context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
	project, _ := s.currentTools(ctx).Project() // Outside a project, the root is empty.
	contents := mcp.TextResourceContents{URI: request.Params.URI, MIMEType: "application/json"}
	roles, problem := workflow.ProjectRoles(project.Root)
	if problem != nil {
		contents.Meta = map[string]any{"smol/warning": problem.Error()}
	}
	body, err := json.Marshal(roles)
	contents.Text = string(body)
	return []mcp.ResourceContents{contents}, err
}
