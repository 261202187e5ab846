package search

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"

	"code.dny.dev/ssrf"
	"golang.org/x/net/http/httpproxy"

	"smol/internal/config"
)

// guard is a transport that reaches only ports 80 and 443 of public addresses.
type guard struct {
	rules   *ssrf.Guardian
	proxy   func(*url.URL) (*url.URL, error)
	resolve func(ctx context.Context, network, host string) ([]netip.Addr, error)
	direct  http.RoundTripper
	proxied http.RoundTripper
}

// PublicOnly returns the transport for pages that strangers chose. It checks
// the address of each connection as it is made, so neither a redirect nor a
// name can lead into the user's network. It obeys the environment's proxy.
func PublicOnly(env config.Env) http.RoundTripper {
	either := func(upper, lower string) string { return cmp.Or(env.Vars[upper], env.Vars[lower]) }
	proxies := httpproxy.Config{
		HTTPProxy:  either("HTTP_PROXY", "http_proxy"),
		HTTPSProxy: either("HTTPS_PROXY", "https_proxy"),
		NoProxy:    either("NO_PROXY", "no_proxy"),
	}
	g := &guard{rules: ssrf.New(), proxy: proxies.ProxyFunc(), resolve: net.DefaultResolver.LookupNetIP}
	transport := func() *http.Transport {
		return &http.Transport{
			ForceAttemptHTTP2:      true,
			IdleConnTimeout:        time.Minute,
			TLSHandshakeTimeout:    pageDeadline,
			MaxResponseHeaderBytes: 1 << 20,
		}
	}
	direct, proxied := transport(), transport()
	direct.DialContext = g.dialer().DialContext
	proxied.Proxy = func(req *http.Request) (*url.URL, error) { return g.proxyFor(req.URL) }
	g.direct, g.proxied = direct, proxied
	return g
}

func (g *guard) dialer() *net.Dialer {
	return &net.Dialer{Control: g.rules.Safe, Timeout: pageDeadline}
}

// proxyFor returns the proxy for u in either scheme, or nil.
func (g *guard) proxyFor(u *url.URL) (*url.URL, error) {
	secure, secureErr := g.proxy(&url.URL{Scheme: "https", Host: u.Host})
	plain, plainErr := g.proxy(&url.URL{Scheme: "http", Host: u.Host})
	return cmp.Or(secure, plain), cmp.Or(secureErr, plainErr)
}

// RoundTrip checks a proxied request beforehand, since the dialer would see
// only the proxy. The proxy resolves the name again and may get a private address,
// so the request goes over HTTPS: a private host has no certificate for that name.
func (g *guard) RoundTrip(req *http.Request) (*http.Response, error) {
	proxy, err := g.proxyFor(req.URL)
	if err != nil {
		return nil, err
	}
	if proxy == nil {
		return g.direct.RoundTrip(req)
	}
	if port := req.URL.Port(); port != "" && port != "443" {
		return nil, fmt.Errorf("%w %s", ssrf.ErrProhibitedPort, port)
	}
	addresses, err := g.resolve(req.Context(), "ip", req.URL.Hostname())
	if err != nil {
		return nil, err
	}
	for _, address := range addresses {
		if err := g.rules.SafeAddr(address.Unmap()); err != nil {
			return nil, err
		}
	}
	req = req.Clone(req.Context())
	req.URL.Scheme = "https"
	return g.proxied.RoundTrip(req)
}
