package web_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/coder/websocket"

	"smol/agent"
	"smol/agent/web"
)

// A client calls a server in this process as the page does.
type client struct {
	home
	server                            *web.Server
	opts                              agent.Options
	origin, token, workspace, session string
	port                              int
}

func newClient(t *testing.T) *client {
	t.Parallel()
	c := &client{home: newHome(t)}
	c.opts.Env = agent.Env{
		Home: c.dir, Dir: c.path("shop"), Now: time.Now, HTTP: &http.Client{},
		Vars: map[string]string{"HOME": c.dir, "PATH": os.Getenv("PATH"), "SMOL_LOCAL_SERVERS": "none"},
	}
	var err error
	c.server, err = web.Start(t.Context(), c.opts, 0, nil)
	c.must(err)
	t.Cleanup(func() { c.must(c.server.Close()) })
	c.follow(c.server.Launch(t.Context(), web.LaunchOf(c.opts)))
	return c
}

// follow goes where a link leads.
func (c *client) follow(link string, err error) {
	c.Helper()
	c.must(err)
	address, err := url.Parse(link)
	c.must(err)
	fragment, err := url.ParseQuery(address.Fragment)
	c.must(err)
	c.port, _ = strconv.Atoi(address.Port())
	c.origin, c.token, c.workspace, c.session = "http://"+address.Host, fragment.Get("token"), fragment.Get("w"), fragment.Get("s")
	c.must(c.call("open", args{}, &c.session))
}

func (c *client) request(method, path, body string, headers ...string) (int, http.Header, string) {
	c.Helper()
	request, err := http.NewRequestWithContext(c.Context(), method, c.origin+path, bytes.NewBufferString(body))
	c.must(err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := c.opts.Env.HTTP.Do(request)
	c.must(err)
	defer response.Body.Close()
	if response.StatusCode == http.StatusSwitchingProtocols {
		return response.StatusCode, response.Header, ""
	}
	text, err := io.ReadAll(response.Body)
	c.must(err)
	return response.StatusCode, response.Header, string(text)
}

func (c *client) call(name string, with args, result any) error {
	c.Helper()
	with["workspace"], with["session"] = c.workspace, c.session
	body, _ := json.Marshal(with)
	status, _, text := c.request("POST", "/api/"+name, string(body), "Authorization", "Bearer "+c.token)
	if status != http.StatusOK {
		return errors.New(text)
	}
	return json.Unmarshal([]byte(text), result)
}

// dial opens a socket, and returns it with a context that ends if a test hangs on it.
func (c *client) dial(name string) (context.Context, *websocket.Conn) {
	c.Helper()
	ctx, cancel := context.WithTimeout(c.Context(), time.Minute)
	c.Cleanup(cancel)
	address := c.origin + "/api/" + name + "?workspace=" + c.workspace + "&session=" + c.session
	options := &websocket.DialOptions{Subprotocols: []string{"smol", c.token}}
	conn, _, err := websocket.Dial(ctx, address, options) //nolint:bodyclose // the socket owns it
	c.must(err)
	conn.SetReadLimit(-1)
	c.Cleanup(func() { _ = conn.CloseNow() })
	return ctx, conn
}
