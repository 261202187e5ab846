//go:build hosts

package install_test

import (
	"bufio"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
)

// TestConformance runs those of the protocol's own scenarios that need none of
// the suite's fixture tools. The suite sends no token, so a proxy adds it.
func TestConformance(t *testing.T) {
	m := newMachine(t)
	m.home.Env = append(m.home.Env, "SMOL_TOKEN=made-up")
	server := m.home.Command(t.Context(), m.dir, program, "serve", "--http", "0")
	notices, err := server.StderrPipe()
	m.check(err)
	m.check(server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the test's context ends it
	line, err := bufio.NewReader(notices).ReadString('\n')
	m.check(err)
	target, err := url.Parse(strings.TrimSuffix(strings.TrimPrefix(line, "Serving "), "/mcp\n"))
	m.check(err)
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Host = r.In.Host
		r.Out.Header.Set("Authorization", "Bearer made-up")
	}})
	defer proxy.Close()

	suite := filepath.Join(modules, "@modelcontextprotocol", "conformance", "dist", "index.js")
	for _, scenario := range []string{
		"server-initialize", "ping", "tools-list", "resources-list", "prompts-list", "server-sse-multiple-streams", "dns-rebinding-protection",
	} {
		m.contains(m.run("node", suite, "server", "--url", proxy.URL+"/mcp", "--scenario", scenario), "0 failed")
	}
}
