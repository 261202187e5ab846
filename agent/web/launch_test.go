package web_test

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"smol/agent"
	"smol/agent/web"
)

func TestASecondRunJoinsWithItsOwnFolderAndMode(t *testing.T) {
	c := newClient(t)
	first, port := c.workspace, c.port
	c.repository("blog")
	c.write("blog/posts/one.md", "")
	c.follow(web.Join(t.Context(), c.opts.Env, 0, web.Launch{Dir: c.path("blog/posts"), Mode: agent.ReadOnly}))
	var paths []string
	c.must(c.call("tree", args{}, &paths))
	if c.workspace == first || c.port != port || fmt.Sprint(paths) != "[README.md posts/one.md]" {
		t.Errorf("workspace %s on port %d has %q", c.workspace, c.port, paths)
	}
	c.refuses(c.call("read", args{"path": "README.md"}, nil), "read-only mode")

	c.session = "" // a new session, as after a reload
	c.must(c.call("open", args{}, &c.session))
	c.refuses(c.call("read", args{"path": "README.md"}, nil), "read-only mode")

	for why, launch := range map[string]web.Launch{
		"no session":         {Dir: c.path("blog"), Resume: "0123abcd"},
		"another --base-url": {Dir: c.path("blog"), BaseURL: c.origin},
		"not a folder":       {Dir: c.path("gone")},
	} {
		_, err := web.Join(t.Context(), c.opts.Env, port, launch)
		c.refuses(err, why)
	}
	if link, err := web.Join(t.Context(), c.opts.Env, port, web.Launch{Dir: c.dir}); !strings.HasSuffix(link, "&pick") {
		t.Errorf("from the home folder: %s, %v", link, err)
	}
}

func TestTheTokenIsPrivateAndEndsWithItsServer(t *testing.T) {
	c := newClient(t)
	name := fmt.Sprintf(".smol/agent/web/%d.token", c.port)
	c.holds(name, c.token)
	if info, err := os.Stat(c.path(name)); err != nil || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the token's file: %v, %v", info, err)
	}
	c.must(c.server.Close())
	if _, err := os.Stat(c.path(name)); err == nil {
		t.Error("the token's file stays")
	}
	c.write(name, c.token) // as after a crash
	if _, err := web.Join(t.Context(), c.opts.Env, 0, web.LaunchOf(c.opts)); !errors.Is(err, web.ErrNotRunning) {
		t.Errorf("joining a dead server: %v", err)
	}
}

func TestATakenPortNamesAFreeOne(t *testing.T) {
	c := newClient(t)
	_, err := web.Start(t.Context(), c.opts, c.port, nil)
	c.refuses(err, fmt.Sprintf("port %d is taken, and ", c.port))
	c.holds(fmt.Sprintf(".smol/agent/web/%d.token", c.port), c.token)
}
