package mcp

import (
	"context"
	"errors"
	"net/url"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"smol/internal/config"
	"smol/internal/pathname"
	"smol/tools"
)

const (
	// rootsWait is how long a call waits for the client's roots before it goes on without a project.
	rootsWait = 3 * time.Second
	// rootsQuestion names the request for roots in a result of the stateless protocol.
	rootsQuestion = "roots"
)

// roots finds the project for a server that was started outside one, as VS Code does. The
// client is asked for its workspace folders when a call first needs them, and after they change.
type roots struct {
	// unknown is set without the lock, which a call holds while it waits for the client's answer.
	unknown atomic.Bool

	mu      sync.Mutex
	current *tools.Tools            // nil if no root is a project
	opened  map[string]*tools.Tools // by project root; calls may still be running in an earlier one
}

// followRoots is for a server with one client. Several could each have another workspace.
func (s *Server) followRoots() {
	if _, err := s.Tools.Project(); err == nil {
		return
	}
	s.roots.opened = map[string]*tools.Tools{}
	s.roots.unknown.Store(true)
	s.MCP.AddNotificationHandler("notifications/roots/list_changed", func(context.Context, mcp.JSONRPCNotification) {
		s.roots.unknown.Store(true)
	})
}

// currentTools returns the tools for the project that the client works in.
func (s *Server) currentTools(ctx context.Context) *tools.Tools {
	s.roots.mu.Lock()
	defer s.roots.mu.Unlock()
	if !isStateless(ctx) && offersRoots(ctx) && s.roots.unknown.Swap(false) {
		ctx, cancel := context.WithTimeout(ctx, rootsWait)
		defer cancel()
		if answer, err := s.MCP.RequestRoots(ctx, mcp.ListRootsRequest{}); err == nil {
			s.roots.adopt(s.env, answer.Roots)
		}
	}
	if s.roots.current != nil {
		return s.roots.current
	}
	return s.Tools
}

// askRootsInResult serves the stateless protocol, in which a server sends no requests. It returns a
// result that asks for the roots, or nil if the call can go on. The client repeats the call with its answer.
func (s *Server) askRootsInResult(ctx context.Context, call mcp.CallToolRequest) *mcp.CallToolResult {
	if !isStateless(ctx) || !offersRoots(ctx) || !s.roots.unknown.Load() {
		return nil
	}
	if call.Params.RequestState != rootsQuestion {
		return server.NewInputRequestBuilder(rootsQuestion).Roots(rootsQuestion).ToolResult()
	}
	s.roots.mu.Lock()
	defer s.roots.mu.Unlock()
	s.roots.unknown.Store(false)
	if answer := server.RootsResponse(call.Params.InputResponses, rootsQuestion); answer != nil {
		s.roots.adopt(s.env, answer.Roots)
	}
	return nil
}

func isStateless(ctx context.Context) bool {
	return mcp.IsModernProtocol(server.RequestProtocolVersion(ctx))
}

func offersRoots(ctx context.Context) bool {
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.ClientCapabilities != nil {
		return info.ClientCapabilities.Roots != nil
	}
	session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo)
	return ok && session.GetClientCapabilities().Roots != nil
}

// adopt takes the first root that is a project, just as if the server had been started there.
func (r *roots) adopt(env config.Env, offered []mcp.Root) {
	r.current = nil
	for _, root := range offered {
		env.Dir = localPath(root.URI)
		if !filepath.IsAbs(env.Dir) {
			continue
		}
		candidate := tools.New(env, "")
		project, err := candidate.Project()
		if err != nil {
			continue
		}
		if r.opened[project.Root] == nil {
			r.opened[project.Root] = candidate
		}
		r.current = r.opened[project.Root]
		return
	}
}

// localPath returns the path that a file URI names on this machine, or "".
func localPath(uri string) string {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "file" || u.Host != "" && u.Host != "localhost" {
		return ""
	}
	return filepath.FromSlash(pathname.OfURI(u.Path))
}

func (r *roots) close() (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, opened := range r.opened {
		err = errors.Join(err, opened.Close())
	}
	return err
}
