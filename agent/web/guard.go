package web

import (
	"crypto/subtle"
	"net/http"
	"strings"
)

// policy lets the page run its own scripts and talk to its own server, and never
// turn a string into markup. The editor and the terminal write style sheets, so
// styles may be inline; no source is allowed that a style could fetch from.
const policy = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self'; " +
	"connect-src 'self'; manifest-src 'self'; frame-src http: https:; frame-ancestors 'none'; " +
	"base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

var headers = map[string]string{
	"Content-Security-Policy":      policy,
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Referrer-Policy":              "no-referrer",
	"X-Content-Type-Options":       "nosniff",
	"X-Dns-Prefetch-Control":       "off", // else a link in an answer is looked up unclicked
	"Cache-Control":                "no-store",
}

// guard refuses other hosts and origins, and calls without the token. The page's
// own files need none: the token arrives in a fragment, which only a script can read.
func (s *Server) guard(next http.Handler) http.Handler {
	own := strings.TrimSuffix(s.address, ":80") // as browsers write it
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range headers {
			w.Header().Set(name, value)
		}
		switch {
		case r.Host != own && r.Host != strings.Replace(own, "127.0.0.1", "localhost", 1):
			http.Error(w, "This server answers only as "+own+".", http.StatusForbidden)
		case foreign(r):
			http.Error(w, "This server answers only its own page.", http.StatusForbidden)
		case strings.HasPrefix(r.URL.Path, "/api/") && !s.hasToken(r):
			const why = "The token is missing or old. Open the link that smol-agent --web printed."
			http.Error(w, why, http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// foreign reports whether another origin's page made r, other than by a link to ours.
// Images, scripts and frames send no Origin, so Sec-Fetch-Site counts too.
func foreign(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host {
		return true
	}
	site := r.Header.Get("Sec-Fetch-Site")
	link := r.URL.Path == "/" && r.Header.Get("Sec-Fetch-Dest") == "document"
	return (site == "cross-site" || site == "same-site") && !link
}

func (s *Server) hasToken(r *http.Request) bool {
	return subtle.ConstantTimeCompare([]byte(tokenOf(r)), []byte(s.token)) == 1
}

// tokenOf reads a bearer token. A page cannot set headers on a socket,
// so there it offers the token as a second subprotocol.
func tokenOf(r *http.Request) string {
	if token, ok := strings.CutPrefix(r.Header.Get("Sec-WebSocket-Protocol"), protocol+","); ok {
		return strings.TrimSpace(token)
	}
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}
