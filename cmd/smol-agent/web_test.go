//go:build unix

package main

import (
	"errors"
	"net"
	"os"
	"strconv"
	"strings"
	"testing"

	"smol/fixtures/chromium"
)

func TestWebServesUntilInterruptedAndASecondRunJoins(t *testing.T) {
	d := newDesk(t, nil)
	port, err := chromium.FreePort()
	if err != nil {
		t.Fatal(err)
	}
	first := d.agent("--web", port)
	link, err := chromium.Serve(first)
	if err != nil {
		t.Fatal(err)
	}
	start, place, _ := strings.Cut(link, "&")
	d.holds(start, "http://127.0.0.1:"+port+"/#token="+d.get(".smol/agent/web/"+port+".token"))

	d.put("blog/post.md", "")
	second := d.bare("--web")
	second.Dir = d.home.Dir + "/blog"
	if out, _ := d.run(second, 0); !strings.Contains(out, start+"&w=") || strings.Contains(out, place[:12]) {
		t.Errorf("after %s the second run printed:\n%s", link, out)
	}
	if err := errors.Join(first.Process.Signal(os.Interrupt), first.Wait()); err != nil {
		t.Error(err)
	}
}

func TestWebSaysWhyItCannotStart(t *testing.T) {
	d := newDesk(t, nil)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	port := strconv.Itoa(taken.Addr().(*net.TCPAddr).Port)
	for word, why := range map[string]string{
		port: "is free: smol-agent --web ", "70000": "a port from 1 to 65535", "hello": "a port from 1 to 65535",
	} {
		_, stderr := d.run(d.agent("--web", word), 1)
		d.holds(stderr, why)
	}
}
