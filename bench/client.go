package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"time"

	"github.com/tidwall/gjson"
)

// hello is the parameters of initialize.
const hello = `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"0"}}`

// stdioServer is a running MCP server, ours or a peer's, behind a client too thin to colour a timing.
type stdioServer struct {
	ready time.Duration // from the spawn to the reply to tools/list
	list  gjson.Result  // that reply

	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	lastID int64
}

// spawn starts cmd, makes the handshake and lists the tools.
func spawn(cmd *exec.Cmd) (*stdioServer, error) {
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	s := &stdioServer{cmd: cmd, in: in, out: bufio.NewReader(out)}
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	if err := s.initialize(); err != nil {
		s.close()
		return nil, fmt.Errorf("%s: %w", cmd, err)
	}
	s.ready = time.Since(began)
	return s, nil
}

func (s *stdioServer) initialize() error {
	if _, err := s.request("initialize", json.RawMessage(hello)); err != nil {
		return err
	}
	if _, err := io.WriteString(s.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n"); err != nil {
		return err
	}
	list, err := s.request("tools/list", struct{}{})
	s.list = list
	return err
}

// request returns the whole reply.
func (s *stdioServer) request(method string, params any) (gjson.Result, error) {
	s.lastID++
	message := map[string]any{"jsonrpc": "2.0", "id": s.lastID, "method": method, "params": params}
	if err := json.NewEncoder(s.in).Encode(message); err != nil {
		return gjson.Result{}, err
	}
	for {
		line, err := s.out.ReadString('\n')
		if err != nil {
			return gjson.Result{}, fmt.Errorf("the server ended during %s: %w", method, err)
		}
		reply := gjson.Parse(line)
		if reply.Get("id").Int() != s.lastID || reply.Get("method").Exists() {
			continue
		}
		if failure := reply.Get("error"); failure.Exists() {
			return reply, fmt.Errorf("%s: %s", method, failure)
		}
		return reply, nil
	}
}

// arguments are those of a tool call.
type arguments = map[string]any

// A caller returns the text of a tool's reply. A failed call is an error, so that none is timed by mistake.
type caller interface {
	call(tool string, args arguments) (string, error)
}

func (s *stdioServer) call(tool string, args arguments) (string, error) {
	return callThrough(s.request, tool, args)
}

func callThrough(request func(string, any) (gjson.Result, error), tool string, args arguments) (string, error) {
	reply, err := request("tools/call", map[string]any{"name": tool, "arguments": args})
	content := reply.Get("result.content.0.text").Str
	if reply.Get("result.isError").Bool() {
		return content, fmt.Errorf("%s: %s", tool, content)
	}
	return content, err
}

func (s *stdioServer) peakMB() float64 { return peakMB(s.cmd.Process.Pid) }

// close ends the server's input, and the server too if that does not.
func (s *stdioServer) close() {
	_ = s.in.Close()
	defer time.AfterFunc(5*time.Second, func() { _ = s.cmd.Process.Kill() }).Stop()
	_ = s.cmd.Wait()
}
