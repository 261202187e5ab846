//go:build !windows

package main

import (
	"image/color"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"slices"
	"strings"

	"smol/fixtures/model"
	"smol/fixtures/terminal"
)

// The keys, as a terminal sends them.
const (
	enter  = "\r"
	escape = "\x1b[27u" // a bare escape would join the next key if the program is slow to read
	up     = "\x1b[A"
	down   = "\x1b[B"
	ctrlC  = "\x03"
	ctrlD  = "\x04"
	ctrlO  = "\x0f"
	ctrlS  = "\x13"
)

func pasted(s string) string { return "\x1b[200~" + s + "\x1b[201~" }

// idle is what the empty editor says when the agent is not working.
const idle = "Ask anything"

// A window is the program in a pseudo-terminal.
type window struct {
	*desk
	*terminal.Terminal
}

func (d *desk) open(cmd *exec.Cmd, width int, background color.Color) window {
	d.Helper()
	t, err := terminal.Start(cmd, width, 30, background)
	if err != nil {
		d.Fatal(err)
	}
	d.Cleanup(t.Close)
	return window{d, t}
}

// terminal opens the program on the scripted model, and waits until it is ready.
func (d *desk) terminal() window {
	d.Helper()
	w := d.open(d.agent(), 80, color.Black)
	w.see("/hotkeys")
	return w
}

// press types keys, and waits until the screen shows all that is wanted.
func (w window) press(keys string, wants ...string) {
	w.Helper()
	if err := w.Type(keys); err != nil {
		w.Fatal(err)
	}
	w.see(wants...)
}

// see waits until the screen holds every text, but none that is given after a "-".
func (w window) see(wants ...string) {
	w.Helper()
	_, err := w.Wait(func(screen string) bool {
		return !slices.ContainsFunc(wants, func(want string) bool {
			text, absent := strings.CutPrefix(want, "-")
			return strings.Contains(screen, text) == absent
		})
	})
	if err != nil {
		w.Fatalf("waiting for %q: %v", wants, err)
	}
}

func (w window) resize(width, height int) {
	w.Helper()
	if err := w.Resize(width, height); err != nil {
		w.Fatal(err)
	}
}

func (w window) quit() {
	w.Helper()
	w.press(ctrlD)
	if err := w.Exit(); err != nil {
		w.Fatal(err)
	}
}

// serveLocally offers the scripted model under two names, as a local server does.
func (d *desk) serveLocally() {
	target, _ := url.Parse(d.model.URL)
	mux := http.NewServeMux()
	mux.Handle("POST /", httputil.NewSingleHostReverseProxy(target))
	mux.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"data":[{"id":"small","context_length":100000},{"id":"large","context_length":200000}]}`)
	})
	server := httptest.NewServer(mux)
	d.Cleanup(server.Close)
	d.home.Env = append(d.home.Env, "SMOL_LOCAL_SERVERS="+server.URL)
}

// lastPrompt is the latest thing that the user said, without a reminder that was joined to it.
func lastPrompt(r model.Request) string {
	for _, m := range slices.Backward(r.Messages) {
		if said, _, _ := strings.Cut(m.Text, "smol reminder"); m.Role == "user" && said != "" {
			return strings.TrimSpace(said)
		}
	}
	return ""
}

// byPrompt answers a prompt with its steps, and any other by repeating its start.
func byPrompt(steps map[string][]model.Reply) model.Script {
	return func(r model.Request) model.Reply {
		prompt := lastPrompt(r)
		if replies := steps[prompt]; replies != nil {
			return model.Steps(replies...)(r)
		}
		first, _, _ := strings.Cut(prompt, "\n")
		return model.Say(r.Model + " heard " + first)
	}
}

func (d *desk) lastRequest() model.Request {
	all := d.model.Requests()
	return all[len(all)-1]
}
