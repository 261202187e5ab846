package web

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"time"
)

// A page can neither empty the cache of a frame from another origin nor ask it where it is. So the panel shows an app
// on this machine through the server, as http://3000.localhost:PORT, which is an origin apart from the page's own.

// followPath is where a framed app finds the script that reports its address.
const followPath = "/__smol/follow.js"

const dialLimit = 5 * time.Second

// apps are the user's own apps that the panel has shown. No other port can be reached through the server.
type apps struct {
	proxies   sync.Map // from the host that the browser names to its http.Handler
	transport http.Transport
}

// admitApp returns the origin at which the panel can show the app on a port of this machine, or "" if none answers there.
func (s *Server) admitApp(ctx context.Context, r request) (any, error) {
	if int(r.Port) == s.port || r.Text != "localhost" && r.Text != "127.0.0.1" && r.Text != "[::1]" {
		return nil, fmt.Errorf("%s:%d is no app on this machine", r.Text, r.Port)
	}
	app := &url.URL{Scheme: "http", Host: fmt.Sprintf("%s:%d", r.Text, r.Port)}
	dialer := net.Dialer{Timeout: dialLimit}
	conn, err := dialer.DialContext(ctx, "tcp", app.Host)
	if err != nil {
		return "", nil //nolint:nilerr // The app may be starting, and the page asks again.
	}
	shown := &url.URL{Scheme: "http", Host: strings.TrimSuffix(fmt.Sprintf("%d.localhost:%d", r.Port, s.port), ":80")}
	s.apps.proxies.Store(shown.Host, s.apps.proxy(app, shown))
	return shown.String(), conn.Close()
}

// withApps passes a request for an admitted app on to it, and any other to next.
func (s *Server) withApps(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch proxy, isApp := s.apps.proxies.Load(r.Host); {
		case !isApp:
			next.ServeHTTP(w, r)
		case foreign(r) && !isVisit(r):
			http.Error(w, "This address answers only the app's own pages.", http.StatusForbidden)
		case r.URL.Path == followPath:
			http.ServeFileFS(w, r, bundle, "dist/follow.js")
		default:
			proxy.(http.Handler).ServeHTTP(w, r)
		}
	})
}

// isVisit reports whether a request only opens a page. That is how the panel, which is of another site, gets in.
func isVisit(r *http.Request) bool {
	return r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Mode") == "navigate"
}

// proxy shows an app at another origin, uncached, and framed by the panel alone. Sockets pass too, so hot reload works.
func (a *apps) proxy(app, shown *url.URL) http.Handler {
	framing := fmt.Sprintf("frame-ancestors 'self' http://127.0.0.1:%[1]s http://localhost:%[1]s", cmp.Or(shown.Port(), "80"))
	return &httputil.ReverseProxy{
		Transport: &a.transport, FlushInterval: -1,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(app)
			r.Out.URL.RawQuery = r.In.URL.RawQuery
			moveOrigin(r.Out.Header, "Origin", shown, app)
			moveOrigin(r.Out.Header, "Referer", shown, app)
			for _, name := range []string{"Accept-Encoding", "If-Modified-Since", "If-None-Match"} {
				r.Out.Header.Del(name)
			}
		},
		ModifyResponse: func(response *http.Response) error {
			moveOrigin(response.Header, "Location", app, shown)
			response.Header.Set("Cache-Control", "no-store")
			response.Header.Add("Content-Security-Policy", framing)
			addFollowScript(response)
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			http.Error(w, fmt.Sprintf("%s does not answer: %v", app.Host, err), http.StatusBadGateway)
		},
	}
}

// moveOrigin changes the origin of the address in a header, if that is from.
func moveOrigin(header http.Header, name string, from, to *url.URL) {
	rest, found := strings.CutPrefix(header.Get(name), from.String())
	if found && (rest == "" || rest[0] == '/') {
		header.Set(name, to.String()+rest)
	}
}

// addFollowScript adds the script to a framed page. It goes at the very end, so that the page still streams.
func addFollowScript(response *http.Response) {
	isFramed := response.Request.Header.Get("Sec-Fetch-Dest") == "iframe"
	isPlainHTML := strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") && response.Header.Get("Content-Encoding") == ""
	if !isFramed || !isPlainHTML {
		return
	}
	script := strings.NewReader(`<script type="module" src="` + followPath + `"></script>`)
	response.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(response.Body, script), response.Body}
	response.Header.Del("Content-Length")
}
