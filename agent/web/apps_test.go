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
	for sent, seen := range map[string]string{origin: app.URL, origin + "0": origin + "0", "https://shop.example": "https://shop.example"} {
		// Under the app's name even a call with the token goes to the app, and never to the page's server.
		_, _, text := c.request("POST", "/api/ping", "{}", "Host", host, "Origin", sent, "Authorization", "Bearer "+c.token)
		if want := "the app's /api/ping, asked by " + seen; text != want {
			t.Errorf("got %q, want %q", text, want)
		}
	}
	status, _, text := c.request("POST", "/api/ping", "{}", "Origin", origin, "Authorization", "Bearer "+c.token)
	if status != http.StatusForbidden || !strings.Contains(text, "only its own page") {
		t.Errorf("a call from the app's origin: status %d, %s", status, text)
	}
}
