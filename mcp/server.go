// Package mcp serves the tools, the workflow's prompts and the resources over
// the Model Context Protocol, in both its eras. Making a server reads the memory
// files and nothing else, so that the handshake is answered at once.
package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"strings"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"smol/internal/config"
	"smol/internal/text"
	"smol/tools"
)

// maxInstructions is the most characters of instructions that every host shows whole.
const maxInstructions = 4000

// introduction is the first line of the instructions. Some hosts show no more than its first 250 characters.
const introduction = "smol remembers across sessions: session_search recalls past work and errors, smol_codemap finds code, " +
	"memory, smol_wiki and skill_manage keep what you learn, smol_plan tracks tasks, web_search reads the web."

// Options are the choices of `smol serve`.
type Options struct {
	Project    string // the project's folder; found from the working folder if empty
	NoSnapshot bool   // the host gets the snapshot another way
	// HookHasRun, with NoSnapshot, reports whether that other way has worked. If it has
	// not, a tool's reply carries the snapshot. Nil means that it needs no check.
	HookHasRun func() bool
}

// Server is an MCP server that offers smol.
type Server struct {
	MCP   *server.MCPServer
	Tools *tools.Tools // for the project that the server was started in

	env        config.Env
	roots      roots
	snapshot   pendingSnapshot
	start      func()
	stop       context.CancelFunc
	background sync.WaitGroup
}

// New returns a server. Close it when done.
func New(env config.Env, opts Options) *Server {
	s := &Server{env: env, Tools: openTools(env, opts.Project)}
	s.snapshot.opts = opts
	// Reading the memory takes about as long as adding the tools, so the two run side by side.
	instructions := make(chan string, 1)
	go func() { instructions <- s.instructions(opts) }()
	s.MCP = server.NewMCPServer("smol", config.Version,
		// The list never changes, but with nothing to listen for mcp-go would end
		// Claude Code's subscription before acknowledging it, which delays the tools.
		server.WithToolCapabilities(true),
		server.WithPromptCapabilities(false),
		server.WithResourceCapabilities(false, false),
		server.WithResourceRecovery(),
	)
	for i, tool := range s.Tools.List {
		s.MCP.AddTool(describe(tool), s.handle(i))
		for j := range tool.Resources {
			s.addResource(func(t *tools.Tools) tools.Resource { return t.List[i].Resources[j] })
		}
	}
	s.addWorkflow()
	server.WithInstructions(<-instructions)(s.MCP)

	ctx, stop := context.WithCancel(context.Background())
	s.stop = stop
	s.start = sync.OnceFunc(func() { s.runBackground(ctx) })
	return s
}

// openTools takes the project from the working folder if folder is a placeholder,
// such as ${workspaceFolder}, that the host has not filled in.
func openTools(env config.Env, folder string) *tools.Tools {
	if strings.HasPrefix(folder, "${") {
		here := tools.New(env, "")
		if _, err := here.Project(); err == nil {
			return here
		}
	}
	return tools.New(env, folder)
}

// Start begins the tools' background work, such as a first index. ServeStdio
// calls it once the tools are listed; any other user of the server calls it itself.
func (s *Server) Start() { s.start() }

// Close ends the background work and releases what the tools opened.
func (s *Server) Close() error {
	s.stop()
	s.background.Wait()
	return errors.Join(s.Tools.Close(), s.roots.close())
}

func (s *Server) runBackground(ctx context.Context) {
	for _, tool := range s.Tools.List {
		if tool.Start == nil {
			continue
		}
		s.background.Go(func() {
			defer func() {
				if r := recover(); r != nil {
					log.Printf("smol: background work of %s stopped: %v", tool.Name, r)
				}
			}()
			tool.Start(ctx)
		})
	}
}

func (s *Server) instructions(opts Options) string {
	if opts.NoSnapshot && opts.HookHasRun != nil {
		return introduction + "\n" + missingSnapshotHint
	}
	if opts.NoSnapshot {
		return introduction
	}
	const head = introduction + "\n\n"
	return head + s.Tools.Snapshot(maxInstructions-text.Len(head))
}

func describe(tool tools.Tool) mcp.Tool {
	schema, _ := json.Marshal(tool.Schema()) // strings and maps of them always encode
	described := mcp.NewToolWithRawSchema(tool.Name, tool.Description, schema)
	described.Annotations = mcp.ToolAnnotation{
		ReadOnlyHint:    &tool.ReadOnly,
		DestructiveHint: new(false), // every write can be undone
		IdempotentHint:  &tool.Idempotent,
		OpenWorldHint:   &tool.OpenWorld,
	}
	// Without this, Claude Code hides the tool until the model searches for it.
	meta := map[string]any{"anthropic/alwaysLoad": true}
	if tool.ReadActions != nil {
		meta["smol/reads"] = tool.ReadActions
	}
	described.Meta = mcp.NewMetaFromMap(meta)
	return described
}
