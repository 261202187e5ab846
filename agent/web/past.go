package web

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"smol/agent"
	"smol/internal/mcpclient"
)

// Forget erases a session from the archive. The smol server offers no such call, so that no model can make it.
type Forget func(ctx context.Context, id string) error

// past is a smol server for the view of all hosts' sessions, which needs neither a session nor a workspace.
type past struct {
	opts  agent.Options
	erase Forget

	mu     sync.Mutex
	client *client.Client // nil until the view is first opened
	server io.Closer
}

// readPast returns the text of the resource that r names.
func (s *Server) readPast(ctx context.Context, r request) (any, error) {
	connection, err := s.past.connect(s.life)
	if err != nil {
		return nil, err
	}
	result, err := connection.ReadResource(ctx, mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: r.Text}})
	if err != nil {
		return nil, err
	}
	contents, _ := result.Contents[0].(mcp.TextResourceContents) // Each of smol's resources is one text.
	return contents.Text, nil
}

func (p *past) connect(life context.Context) (*client.Client, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.opts.Server == nil:
		return nil, errors.New("the past needs the smol server; start without --no-smol")
	case p.client != nil, life.Err() != nil:
		return p.client, life.Err()
	}
	server, closer := p.opts.Server(p.opts.Env)
	connection, _ := client.NewInProcessClient(server) // It cannot fail.
	if _, err := mcpclient.Initialize(life, life, connection, "smol-agent"); err != nil {
		return nil, errors.Join(err, closer.Close())
	}
	p.client, p.server = connection, closer
	return connection, nil
}

// forget runs to its end even if the page leaves.
func (p *past) forget(ctx context.Context, r request) (any, error) {
	if p.erase == nil {
		return nil, errors.New("this server cannot forget; run smol sessions forget")
	}
	return nil, p.erase(context.WithoutCancel(ctx), r.Session)
}

func (p *past) close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.client == nil {
		return nil
	}
	err := errors.Join(p.client.Close(), p.server.Close())
	p.client = nil
	return err
}
