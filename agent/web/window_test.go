//go:build browser

package web_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"smol/fixtures/chromium"
	"smol/fixtures/isolate"
	"smol/fixtures/model"
)

var program = flag.String("program", "", "the smol-agent to test, instead of a new build")

func TestMain(m *testing.M) {
	if err := isolate.Network(); err != nil {
		log.Fatal(err)
	}
	flag.Parse()
	if *program == "" {
		scratch, err := os.MkdirTemp("", "smol-web-")
		if err != nil {
			log.Fatal(err)
		}
		defer os.RemoveAll(scratch)
		*program = filepath.Join(scratch, "smol-agent")
		if out, err := exec.Command("go", "build", "-o", *program, "smol/cmd/smol-agent").CombinedOutput(); err != nil {
			log.Fatalf("%v\n%s", err, out)
		}
	}
	m.Run()
}

// A window is Chromium, beside the real smol-agent --web and a scripted model.
type window struct {
	home
	ctx   context.Context
	model *model.Server
	flags []string
	link  string // what the latest start printed
	stop  func() // is Ctrl+C for it
	close func() // closes a window that another made
}

func newWindow(t *testing.T, script model.Script) *window {
	w := &window{home: newHome(t), model: model.Start(script)}
	t.Cleanup(w.model.Close)
	port, err := chromium.FreePort()
	w.must(err)
	w.flags = []string{"--web", port, "--base-url", w.model.URL + "/v1", "--model", "local-coder", "--context", "100000"}
	ctx, stop, err := chromium.Start(context.Background(), t.TempDir())
	t.Cleanup(stop)
	w.must(err)
	w.ctx = ctx
	return w
}

func (w *window) command(dir string, flags ...string) *exec.Cmd {
	home, err := isolate.NewHome(w.dir)
	w.must(err)
	home.Env = append(home.Env, "SMOL_LOCAL_SERVERS=none", "PS1=$ ")
	if cache, err := exec.Command("go", "env", "GOCACHE").Output(); err == nil { // the tour runs go test
		home.Env = append(home.Env, "GOCACHE="+strings.TrimSpace(string(cache)))
	}
	return home.Command(context.Background(), w.path(dir), *program, flags...)
}

// serve starts the program in a folder of the home.
func (w *window) serve(dir string) {
	w.Helper()
	cmd := w.command(dir, w.flags...)
	link, err := chromium.Serve(cmd)
	w.must(err)
	w.link, w.stop = link, sync.OnceFunc(func() { w.must(errors.Join(cmd.Process.Signal(os.Interrupt), cmd.Wait())) })
	w.Cleanup(w.stop)
}

// open starts the program in ~/shop and follows its link.
func (w *window) open() *window {
	w.Helper()
	w.serve("shop")
	w.visit(w.link)
	w.see("h1", "New session")
	return w
}

// another opens a second window at this one's address.
func (w *window) another() *window {
	w.Helper()
	address, err := chromium.Until[string](w.ctx, `() => location.hash.includes("s=") && location.href`)
	w.check(err)
	other := *w
	other.ctx, other.close, err = chromium.NewWindow(w.ctx)
	w.Cleanup(other.close)
	w.must(err)
	other.visit(address)
	other.see("button[title=Mode]", "")
	return &other
}

// restart stops the program, starts it in a folder, and gives the window the new link.
func (w *window) restart(dir string) {
	w.Helper()
	w.stop()
	w.serve(dir)
	w.see("h2", "smol has a new link")
	w.paste(w.link)
	w.gone(".locked")
}

// session returns the id in the window's address, once the window shows that session.
func (w *window) session() string {
	w.Helper()
	w.see("button[title=Mode]", "")
	id, err := chromium.Until[string](w.ctx, `() => new URLSearchParams(location.hash).get("s")`)
	w.check(err)
	return id
}

// answered waits until the agent has said something and is idle.
func (w *window) answered(text string) {
	w.Helper()
	w.see(".log", text)
	w.gone("[aria-label=Stop]")
}

// check fails with what the window shows.
func (w *window) check(err error) {
	w.Helper()
	if err != nil {
		text, _ := chromium.Until[string](w.ctx, `() => document.body.innerText`)
		w.Fatalf("%v\nThe window shows:\n%s", err, text)
	}
}

func (w *window) do(steps ...chromedp.Action[chromedp.Void]) {
	w.Helper()
	w.check(chromedp.Do(w.ctx, steps...))
}

// visit does not wait for a load, since a new fragment causes none.
func (w *window) visit(link string) {
	w.Helper()
	_, err := chromedp.Run(w.ctx, chromedp.Evaluate[bool](`!!(location.href = "`+link+`")`))
	w.check(err)
}

func (w *window) see(selector, text string) {
	w.Helper()
	w.check(chromium.See(w.ctx, selector, text))
}

// until waits for a JavaScript expression to be true.
func (w *window) until(expression string) {
	w.Helper()
	_, err := chromium.Until[bool](w.ctx, "async () => !!("+expression+")")
	w.check(err)
}

func (w *window) gone(selector string) {
	w.Helper()
	w.until("![...document.querySelectorAll(`" + selector + "`)].some(e => e.checkVisibility())")
}

func (w *window) click(names ...string) {
	w.Helper()
	for _, name := range names {
		w.check(chromium.Click(w.ctx, name))
	}
}

func (w *window) keys(keys string, modifiers ...kb.Modifier) {
	w.Helper()
	w.check(chromium.Type(w.ctx, keys, modifiers...))
}

// paste puts text, all at once, in the field that has the focus.
func (w *window) paste(text string) {
	w.Helper()
	w.until(fmt.Sprintf(`document.execCommand("insertText", false, %q)`, text))
}

func (w *window) focused(selector string) {
	w.Helper()
	w.until("document.activeElement.matches(`" + selector + "`)")
}

func (w *window) say(text string) {
	w.Helper()
	w.see("button[title=Mode]", "")
	w.click("Message")
	w.keys(text + kb.Enter)
}

// byPrompt answers each prompt that holds a key by that key's steps.
func byPrompt(stories map[string][]model.Reply) model.Script {
	return func(r model.Request) model.Reply {
		for _, message := range slices.Backward(r.Messages) {
			for key, steps := range stories {
				if message.Role == "user" && strings.Contains(message.Text, key) {
					return model.Steps(steps...)(r)
				}
			}
		}
		return model.Say("Hello.")
	}
}

func asking(command string) model.Reply {
	return model.Use("bash", args{"command": command, "unsandboxed": true})
}
