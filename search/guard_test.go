package search

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"testing"

	"smol/internal/config"
)

// These tests hand addresses to the guard. Nothing is resolved or dialled.

const notPublic = "it is not at a public web address"

func TestGuardAdmitsOnlyPublicWebAddresses(t *testing.T) {
	g := PublicOnly(config.Env{}).(*guard)
	if direct := g.direct.(*http.Transport); direct.DialContext == nil || direct.Proxy != nil {
		t.Fatal("direct requests do not use the guard's dialer")
	}
	for network, addresses := range map[string]map[string]bool{
		"tcp4": {"8.8.8.8:443": true, "8.8.8.8:80": true, "8.8.8.8:22": false, "127.0.0.1:80": false, "0.0.0.0:80": false,
			"10.1.2.3:443": false, "172.16.0.1:80": false, "192.168.1.1:80": false, "169.254.1.1:80": false, "100.64.0.1:80": false},
		"tcp6": {"[2606:4700::1]:443": true, "[::1]:80": false, "[::ffff:10.0.0.1]:80": false, "[fd00::1]:80": false,
			"[fe80::1%eth0]:80": false, "[64:ff9b::a00:1]:80": false, "[2002:a00:1::]:80": false},
	} {
		for address, public := range addresses {
			if err := pageError(g.dialer().Control(network, address, nil)); (err == nil) != public || err != nil && err.Error() != notPublic {
				t.Errorf("%s: %v", address, err)
			}
		}
	}
}

// route is a transport that only reports what it was asked for.
type route string

func (r route) RoundTrip(req *http.Request) (*http.Response, error) {
	return nil, errors.New(string(r) + " " + req.URL.String())
}

func TestGuardChecksBeforeAProxy(t *testing.T) {
	g := PublicOnly(config.Env{Vars: map[string]string{"https_proxy": "http://proxy.example:3128", "NO_PROXY": "near.example"}}).(*guard)
	g.direct, g.proxied = route("direct"), route("proxied")
	g.resolve = func(_ context.Context, _, host string) ([]netip.Addr, error) {
		switch public := netip.MustParseAddr("::ffff:8.8.8.8"); host {
		case "docs.example":
			return []netip.Addr{public}, nil
		case "mixed.example":
			return []netip.Addr{public, netip.MustParseAddr("10.0.0.1")}, nil
		}
		address, err := netip.ParseAddr(host)
		if err != nil {
			err = errors.New("no such host")
		}
		return []netip.Addr{address}, err
	}
	for address, want := range map[string]string{
		"https://docs.example/a":     "proxied https://docs.example/a",
		"http://docs.example/a":      "proxied https://docs.example/a",
		"https://near.example/":      "direct https://near.example/",
		"https://docs.example:8443/": notPublic,
		"https://mixed.example/":     notPublic,
		"http://192.168.1.1/":        notPublic,
		"https://intranet/":          "no such host",
	} {
		req, _ := http.NewRequest(http.MethodGet, address, nil)
		if _, err := g.RoundTrip(req); pageError(err).Error() != want { //nolint:bodyclose // there is never a response
			t.Errorf("%s: %v, want %s", address, err, want)
		}
	}
}
