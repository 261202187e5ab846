package mcp

import (
	"context"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"smol/tools"
)

// handle answers the calls of the tool at this index. A reply is text alone:
// given structured content too, some hosts show the model only that.
func (s *Server) handle(index int) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if question := s.askRootsInResult(ctx, request); question != nil {
			return question, nil
		}
		current := s.currentTools(ctx)
		arguments, err := json.Marshal(request.GetRawArguments())
		if err != nil {
			return nil, err
		}
		reply, failed := current.List[index].Run(tools.WithCaller(ctx, s.caller(ctx, request.Params.Meta)), arguments)
		if !failed {
			hasEntries := tools.ReadsAllMemory(current.List[index].Name, arguments)
			reply += s.snapshot.take(current, current != s.Tools, hasEntries, s.env.Now())
		}
		result := mcp.NewToolResultText(reply)
		result.IsError = failed
		return result, nil
	}
}

func (s *Server) caller(ctx context.Context, meta *mcp.Meta) (c tools.Caller) {
	if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		c.Host = session.GetClientInfo().Name
	}
	if meta == nil {
		return c
	}
	if client := meta.ClientInfo(); client != nil { // the newer protocol names it in every request
		c.Host = client.Name
	}
	c.Session, _ = meta.AdditionalFields["threadId"].(string)
	c.CallID, _ = meta.AdditionalFields["claudecode/toolUseId"].(string)
	if meta.ProgressToken != nil {
		c.Progress = func(done, total int) {
			if done >= total {
				return // a last tick would reach the host after the result
			}
			// A host that cannot take a tick still gets its result.
			_ = s.MCP.SendNotificationToClient(ctx, "notifications/progress",
				map[string]any{"progressToken": meta.ProgressToken, "progress": done, "total": total})
		}
	}
	return c
}
