package mcp

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/server"
)

// drainHTTP is how long calls in flight get to finish when the server stops.
const drainHTTP = time.Second

// ListenHTTP serves streamable HTTP at addr until ctx ends, and tells the user
// where on notices. An address that names no host is on loopback.
func (s *Server) ListenHTTP(ctx context.Context, addr string, notices io.Writer) error {
	if !strings.Contains(addr, ":") {
		addr = ":" + addr
	}
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return fmt.Errorf("%w; write it as PORT or HOST:PORT", err)
	}
	token, err := bearerToken(ctx, s.env)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	if err != nil {
		return fmt.Errorf("%w; choose another PORT or HOST:PORT", err)
	}
	local := listener.Addr().(*net.TCPAddr).IP.IsLoopback()
	fmt.Fprintf(notices, "Serving http://%s/mcp\nClients send \"Authorization: Bearer TOKEN\", with the token from %s.\n",
		listener.Addr(), token.Source)
	if !local {
		fmt.Fprintln(notices, "Other machines can reach this address, and the traffic is not encrypted.")
	}

	routes := http.NewServeMux()
	routes.Handle("/mcp", server.NewStreamableHTTPServer(s.MCP, server.WithMaxRequestBodyBytes(MaxRequest),
		server.WithDisableLocalhostProtection(true))) // guard checks Host, on every interface
	web := &http.Server{
		Handler:           guard{next: routes, token: token.Value, name: host, local: local},
		ReadHeaderTimeout: 10 * time.Second,
	}
	s.Start()
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), drainHTTP)
	defer cancel()
	if err := web.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return web.Close() // a client's event stream never ends by itself
}

// guard admits a request only if it has the token, names this server as its Host, and comes from no other site's page.
type guard struct {
	next  http.Handler
	token string
	name  string // the host that the user asked to listen at
	local bool   // whether that is loopback
}

func (g guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch origin := r.Header.Get("Origin"); {
	case !g.answersTo((&url.URL{Host: r.Host}).Hostname()):
		http.Error(w, "This server does not answer to that Host. Use the address that it listens at.", http.StatusForbidden)
	case origin != "" && !strings.EqualFold(origin, "http://"+r.Host):
		http.Error(w, "Pages from another origin may not use this server.", http.StatusForbidden)
	case !g.hasToken(r):
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, `Send "Authorization: Bearer TOKEN". The server said where its token is when it started.`, http.StatusUnauthorized)
	default:
		g.next.ServeHTTP(w, r)
	}
}

func (g guard) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(strings.TrimSpace(token)), []byte(g.token)) == 1
}

// answersTo refuses every name that a stranger's DNS could point here.
func (g guard) answersTo(host string) bool {
	if ip := net.ParseIP(host); ip != nil {
		return ip.IsLoopback() || !g.local
	}
	return strings.EqualFold(host, "localhost") || host != "" && strings.EqualFold(host, g.name)
}
