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

	// After the end of input, background work gets a moment, for the sake of a
	// search that waits on it, and calls in flight get their time to finish.
	backgroundGrace = time.Second
	drainLimit      = time.Minute
)

// ServeStdio serves one client until its input ends and it has its answers, or until ctx ends.
func (s *Server) ServeStdio(ctx context.Context, stdin io.Reader, stdout io.Writer) error {
	out := &ledger{out: stdout, open: map[string]string{}, settled: make(chan struct{}, 1), listed: s.Start}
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

// ledger is the server's output. It knows which requests are still unanswered.
type ledger struct {
	listed  func()        // called when the tools have been listed
	settled chan struct{} // signalled on each answer

	writing sync.Mutex
	out     io.Writer

	mu   sync.Mutex
	open map[string]string // method by request id
}

// expect notes a message from the client, if it is one that gets an answer.
func (l *ledger) expect(message []byte) {
	id, method := gjson.GetBytes(message, "id"), gjson.GetBytes(message, "method").Str
	if id.Type == gjson.Null || id.Type == gjson.JSON || method == "" || method == "subscriptions/listen" || !gjson.ValidBytes(message) {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.open[id.String()] = method
}

// Write sends one whole message to the client.
func (l *ledger) Write(message []byte) (int, error) {
	l.writing.Lock()
	defer l.writing.Unlock()
	n, err := l.out.Write(message)

	id := gjson.GetBytes(message, "id").String()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open[id] == "tools/list" {
		l.listed()
	}
	delete(l.open, id)
	select {
	case l.settled <- struct{}{}:
	default:
	}
	return n, err
}

// drain waits until every request has its answer, but no longer than limit.
func (l *ledger) drain(limit time.Duration) {
	timeout := time.After(limit)
	for {
		l.mu.Lock()
		waiting := len(l.open)
		l.mu.Unlock()
		if waiting == 0 {
			return
		}
		select {
		case <-l.settled:
		case <-timeout:
			return
		}
	}
}
