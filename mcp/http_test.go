package mcp

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"smol/internal/config"
)

// listen serves HTTP on a free port until the test ends, and returns its URL.
func listen(t *testing.T, env config.Env) string {
	s := New(env, Options{})
	notices, w := io.Pipe()
	done := make(chan error, 1)
	go func() {
		done <- s.ListenHTTP(t.Context(), "0", w)
		w.Close()
	}()
	t.Cleanup(func() {
		if err := <-done; err != nil {
			t.Error(err)
		}
		s.Close()
	})
	line, _ := bufio.NewReader(notices).ReadString('\n')
	url := strings.TrimSpace(strings.TrimPrefix(line, "Serving "))
	if !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Fatalf("not on loopback: %q", line)
	}
	return url
}

func httpEnv(t *testing.T, vars map[string]string) config.Env {
	return config.Env{Home: t.TempDir(), Dir: t.TempDir(), Vars: vars, Now: time.Now}
}

func TestHTTPAdmitsOnlyItsOwnClients(t *testing.T) {
	url := listen(t, httpEnv(t, map[string]string{"SMOL_TOKEN": "right"}))
	const hello = `{"jsonrpc":"2.0","id":1,"method":"initialize",` +
		`"params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"0"}}}`
	for _, c := range []struct {
		method, token, host, origin string
		want                        int
	}{
		{"POST", "Bearer right", "", "", 200},
		{"POST", "bearer right", "localhost:1", "http://localhost:1", 200},
		{"POST", "", "", "", 401},
		{"POST", "Bearer ", "", "", 401},
		{"POST", "Bearer wrong", "", "", 401},
		{"GET", "", "", "", 401},
		{"POST", "Bearer right", "evil.example", "", 403},
		{"POST", "Bearer right", "evil.example", "http://evil.example", 403},
		{"POST", "Bearer right", "", "null", 403},
		{"POST", "Bearer right", "localhost:1", "http://localhost:2", 403},
		{"GET", "Bearer right", "", "http://evil.example", 403},
	} {
		request, _ := http.NewRequest(c.method, url, strings.NewReader(hello))
		request.Host = c.host
		request.Header = http.Header{"Authorization": {c.token}, "Origin": {c.origin}, "Content-Type": {"application/json"}}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if response.StatusCode != c.want {
			t.Errorf("%+v: got %d", c, response.StatusCode)
		}
	}
}

func TestHTTPBeyondLoopbackAnswersToAddressesAndItsOwnName(t *testing.T) {
	for host, want := range map[string]bool{"192.0.2.7": true, "Box.example": true, "localhost": true, "evil.example": false, "": false} {
		if got := (guard{name: "box.example"}).answersTo(host); got != want {
			t.Errorf("%q: got %v", host, got)
		}
	}
}

func TestHTTPServesBothErasWithTheTokenThatItKeeps(t *testing.T) {
	env := httpEnv(t, nil)
	url := listen(t, env)
	token, err := bearerToken(t.Context(), env)
	if err != nil || len(token.Value) < 26 {
		t.Fatalf("got %+v, %v", token, err)
	}
	for _, version := range []string{"2025-06-18", "2026-07-28"} {
		c, err := client.NewStreamableHttpClient(url, transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + token.Value}))
		if err != nil {
			t.Fatal(err)
		}
		hello, err := c.Initialize(t.Context(), mcp.InitializeRequest{Params: mcp.InitializeParams{ProtocolVersion: version}})
		if err != nil || hello.ProtocolVersion != version {
			t.Fatalf("%s: got %+v, %v", version, hello, err)
		}
		read := mcp.CallToolParams{Name: "memory", Arguments: map[string]any{"action": "read"}}
		result, err := c.CallTool(t.Context(), mcp.CallToolRequest{Params: read})
		if err != nil || result.IsError {
			t.Errorf("%s: got %+v, %v", version, result, err)
		}
		c.Close()
	}

	if runtime.GOOS != "windows" {
		if err := os.Chmod(token.Source, 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := bearerToken(context.Background(), env); err == nil {
			t.Error("a token that others can read was accepted")
		}
	}
}
