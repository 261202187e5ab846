package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"

	"github.com/tidwall/gjson"
)

// httpServer is a running `smol serve --http`.
type httpServer struct {
	cmd          *exec.Cmd
	url, session string
}

func spawnHTTP(cmd *exec.Cmd) (*httpServer, error) {
	cmd.Env = append(cmd.Env, "SMOL_TOKEN=benchmark-token")
	notices, err := cmd.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	s := &httpServer{cmd: cmd}
	if _, err = fmt.Fscanf(bufio.NewReader(notices), "Serving %s", &s.url); err == nil {
		_, err = s.request("initialize", json.RawMessage(hello))
	}
	if err != nil {
		s.close()
		return nil, fmt.Errorf("%s: %w", cmd, err)
	}
	return s, nil
}

func (s *httpServer) request(method string, params any) (gjson.Result, error) {
	body, err := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
	if err != nil {
		return gjson.Result{}, err
	}
	request, err := http.NewRequest(http.MethodPost, s.url, bytes.NewReader(body))
	if err != nil {
		return gjson.Result{}, err
	}
	request.Header = http.Header{
		"Authorization": {"Bearer benchmark-token"}, "Mcp-Session-Id": {s.session},
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	if s.session == "" {
		s.session = response.Header.Get("Mcp-Session-Id")
	}
	if body, err = io.ReadAll(response.Body); err == nil && !gjson.GetBytes(body, "result").Exists() {
		err = fmt.Errorf("%s: %s: %s", method, response.Status, body)
	}
	return gjson.ParseBytes(body), err
}

func (s *httpServer) call(tool string, args arguments) (string, error) {
	return callThrough(s.request, tool, args)
}

func (s *httpServer) close() {
	_ = s.cmd.Process.Signal(os.Interrupt)
	_ = s.cmd.Wait()
}
