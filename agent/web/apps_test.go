package web_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestOnlyAnAppThatThePanelShowsIsPassedOn(t *testing.T) {
	c := newClient(t)
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "the app's %s, asked by %s", r.URL.Path, r.Header.Get("Origin"))
	}))
	defer app.Close()
	port := app.Listener.Addr().(*net.TCPAddr).Port
	host := fmt.Sprintf("%d.localhost:%d", port, c.port)
	if status, _, _ := c.request("GET", "/", "", "Host", host); status != http.StatusForbidden {
		t.Errorf("before the panel asked for the app: status %d", status)
	}
	c.refuses(c.call("app", args{"text": "shop.example", "port": port}, nil), "no app on this machine")
	c.refuses(c.call("app", args{"text": "127.0.0.1", "port": c.port}, nil), "no app on this machine")

	var origin string
	c.must(c.call("app", args{"text": "127.0.0.1", "port": port}, &origin))
	const refusal = "This address answers only the app's own pages.\n"
	for sent, want := range map[string]string{
		origin: "the app's /api/ping, asked by " + app.URL, origin + "0": refusal, "https://shop.example": refusal,
	} {
		// Under the app's name even a call with the token goes to the app, and never to the page's server.
		_, _, text := c.request("POST", "/api/ping", "{}", "Host", host, "Origin", sent, "Authorization", "Bearer "+c.token)
		if text != want {
			t.Errorf("got %q, want %q", text, want)
		}
	}
	status, _, _ := c.request("GET", "/app.js", "", "Host", host, "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Mode", "no-cors")
	if status != http.StatusForbidden {
		t.Errorf("another site's script element: status %d", status)
	}
	status, header, _ := c.request("GET", "/", "", "Host", host, "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Mode", "navigate")
	if framing := header.Get("Content-Security-Policy"); status != http.StatusOK || !strings.Contains(framing, "ancestors 'self' "+c.origin) {
		t.Errorf("a frame: status %d, policy %q", status, framing)
	}
	status, _, text := c.request("POST", "/api/ping", "{}", "Origin", origin, "Authorization", "Bearer "+c.token)
	if status != http.StatusForbidden || !strings.Contains(text, "only its own page") {
		t.Errorf("a call from the app's origin: status %d, %s", status, text)
	}
}
