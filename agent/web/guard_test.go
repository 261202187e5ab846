package web_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestOnlyOurPageWithTheTokenGetsIn(t *testing.T) {
	c := newClient(t)
	body := fmt.Sprintf(`{"workspace":%q}`, c.workspace)
	for _, test := range []struct {
		name, token string
		headers     []string
		refusal     int
	}{
		{"our page", c.token, []string{"Origin", c.origin, "Sec-Fetch-Site", "same-origin"}, 0},
		{"no token", "", []string{"Origin", c.origin}, 401},
		{"a part of the token", c.token[:20], nil, 401},
		{"the token as a cookie", "", []string{"Cookie", "token=" + c.token}, 401},
		{"another local port", c.token, []string{"Origin", fmt.Sprint("http://127.0.0.1:", c.port+1)}, 403},
		{"another site", c.token, []string{"Origin", "https://shop.example"}, 403},
		{"a sandboxed frame", c.token, []string{"Origin", "null"}, 403},
		{"a request with no origin from another port", c.token, []string{"Sec-Fetch-Site", "same-site"}, 403},
		{"a name that resolves to us", c.token, []string{"Host", fmt.Sprint("shop.example:", c.port)}, 403},
	} {
		check := func(path string, got, allowed int) {
			if test.refusal != 0 {
				allowed = test.refusal
			}
			if got != allowed {
				t.Errorf("%s, %s: status %d, want %d", test.name, path, got, allowed)
			}
		}
		status, _, _ := c.request("POST", "/api/tree", body, append(test.headers, "Authorization", "Bearer "+test.token)...)
		check("a call", status, 200)
		status, _, _ = c.request("POST", "/api/forget", "{}", append(test.headers, "Authorization", "Bearer "+test.token)...)
		check("forgetting", status, 400) // It names no session.
		for _, socket := range []string{"overview", "events", "terminal", "changes"} {
			status, _, _ := c.request("GET", "/api/"+socket, "", slices.Concat(test.headers, []string{
				"Connection", "Upgrade", "Upgrade", "websocket", "Sec-WebSocket-Version", "13",
				"Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA==", "Sec-WebSocket-Protocol", "smol, " + test.token,
			})...)
			check(socket, status, 101)
		}
	}
}

func TestThePageOpensByALinkAndNoOtherWay(t *testing.T) {
	c := newClient(t)
	status, header, page := c.request("GET", "/", "", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document")
	if status != 200 || !strings.Contains(page, "page.js") || strings.Contains(page, c.token) || header.Get("Set-Cookie") != "" {
		t.Errorf("the page: %d %v\n%s", status, header, page)
	}
	for _, rule := range []string{"default-src 'none'", "script-src 'self';", "frame-ancestors 'none'"} {
		if policy := header.Get("Content-Security-Policy"); !strings.Contains(policy, rule) {
			t.Errorf("%s is not in %s", rule, policy)
		}
	}
	for _, headers := range [][]string{{"Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "iframe"}, {"Host", "shop.example"}} {
		if status, _, _ := c.request("GET", "/", "", headers...); status != 403 {
			t.Errorf("%v: status %d", headers, status)
		}
	}
}
