package mcp

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/server"
	"github.com/tidwall/gjson"
)

const (
	workers = 16 // calls that run at once

	// backgroundGrace is how long background work goes on after the end of input. A search may be waiting for it.
	backgroundGrace = time.Second
	// drainLimit is how long calls in flight get to finish after the end of input.
	drainLimit = time.Minute
)

// ServeStdio serves one client until its input ends and it has its answers, or until ctx ends.
func (s *Server) ServeStdio(ctx context.Context, stdin io.Reader, stdout io.Writer) error {
	s.followRoots()
	out := &pendingRequests{out: stdout, open: map[string]string{}, settled: make(chan struct{}, 1), listed: s.Start}
	requests, feed := io.Pipe()
	go func() {
		err := eachLine(stdin, out, func(line []byte) error {
			out.expect(line)
			_, err := feed.Write(line)
			return err
		})
		// mcp-go cancels the calls in flight when it sees the end, so hold that back.
		time.AfterFunc(backgroundGrace, s.stop)
		out.drain(drainLimit)
		feed.CloseWithError(err)
	}()

	stdio := server.NewStdioServer(s.MCP)
	server.WithWorkerPoolSize(workers)(stdio)
	if err := stdio.Listen(ctx, requests, out); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// pendingRequests is the server's output, which keeps track of the requests that are still unanswered.
type pendingRequests struct {
	listed  func()        // called when the tools have been listed
	settled chan struct{} // signalled on each answer

	writing sync.Mutex
	out     io.Writer

	mu   sync.Mutex
	open map[string]string // method by request id
}

// expect notes a message from the client, if it is one that gets an answer.
func (p *pendingRequests) expect(message []byte) {
	id, method := gjson.GetBytes(message, "id"), gjson.GetBytes(message, "method").Str
	isRequest := id.Type != gjson.Null && id.Type != gjson.JSON && method != ""
	if !isRequest || method == "subscriptions/listen" || !gjson.ValidBytes(message) {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.open[id.String()] = method
}

// Write sends one whole message to the client.
func (p *pendingRequests) Write(message []byte) (int, error) {
	p.writing.Lock()
	defer p.writing.Unlock()
	n, err := p.out.Write(message)

	if gjson.GetBytes(message, "method").Exists() {
		return n, err // the server's own request may have the id of one of the client's
	}
	id := gjson.GetBytes(message, "id").String()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.open[id] == "tools/list" {
		p.listed()
	}
	delete(p.open, id)
	select {
	case p.settled <- struct{}{}:
	default:
	}
	return n, err
}

// drain waits until every request has its answer, but no longer than limit.
func (p *pendingRequests) drain(limit time.Duration) {
	timeout := time.After(limit)
	for {
		p.mu.Lock()
		waiting := len(p.open)
		p.mu.Unlock()
		if waiting == 0 {
			return
		}
		select {
		case <-p.settled:
		case <-timeout:
			return
		}
	}
}
