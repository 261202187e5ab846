package mcpclient

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/spf13/cast"

	"smol/agent/internal/tool"
	"smol/internal/config"
)

// Smol is the smol server, pinned to one workspace. The zero Smol stands for a
// session without a server: it has no tools or prompts, and its lists are empty.
type Smol struct {
	Connection
	env          config.Env
	warn         func(format string, args ...any)
	rolesWarning atomic.Value // the last one given, so that it is not repeated
}

// StartServer starts a smol server for the workspace env.Dir.
type StartServer = func(env config.Env) (*server.MCPServer, io.Closer)

// ConnectSmol starts a server in this process, and connects to it for as long as life lasts.
func ConnectSmol(life context.Context, env config.Env, start StartServer, warn func(string, ...any)) (*Smol, error) {
	s := &Smol{env: env, warn: warn}
	if start == nil {
		return s, nil
	}
	server, owned := start(env)
	s.owned = owned
	s.client, _ = client.NewInProcessClient(server) // It cannot fail.
	if err := s.initialize(life, life); err != nil {
		return nil, errors.Join(fmt.Errorf("the smol server: %w", err), s.Close())
	}
	return s, nil
}

// Connected reports whether there is a server.
func (s *Smol) Connected() bool { return s.client != nil }

// Close stops the server.
func (s *Smol) Close() error {
	if !s.Connected() {
		return nil
	}
	return s.close()
}

// Tools returns smol's tools for the conversation with that id.
func (s *Smol) Tools(session string) (tools []tool.Tool) {
	for _, remote := range s.tools {
		converted := s.convert(remote, session)
		converted.Origin = tool.Smol
		if converted.Reads == nil {
			converted.Reads = readsByAction(remote)
		}
		tools = append(tools, withoutProject(converted))
	}
	return tools
}

// readsByAction recognises the actions which the server declares to change nothing.
func readsByAction(remote mcp.Tool) func(*tool.Call) bool {
	actions := cast.ToStringSlice(metaField(remote.Meta, "smol/reads"))
	return func(call *tool.Call) bool {
		hasBatch := len(cast.ToSlice(call.Args["operations"])) > 0 || call.String("operations") != ""
		return slices.Contains(actions, Action(call)) && !hasBatch
	}
}

// Action is the action of a call to one of smol's tools, as the server reads it.
func Action(call *tool.Call) string { return strings.ToLower(strings.TrimSpace(call.String("action"))) }

// withoutProject drops the argument that could point a tool at another project than the workspace.
func withoutProject(t tool.Tool) tool.Tool {
	delete(cast.ToStringMap(t.Schema["properties"]), "project")
	run := t.Run
	t.Run = func(ctx context.Context, call *tool.Call) (tool.Result, error) {
		delete(call.Args, "project")
		return run(ctx, call)
	}
	return t
}
