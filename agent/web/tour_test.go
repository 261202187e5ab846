//go:build browser

package web_test

import (
	_ "embed"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/rogpeppe/go-internal/txtar"

	"smol/fixtures/chromium"
	"smol/fixtures/model"
)

var pictures = flag.String("pictures", "", "save screenshots in this folder; docs/images has session-light.png and past-light.png")

// faintText is a function that lists the visible text whose contrast with its background is too low for WCAG AA.
//
//go:embed testdata/contrast.js
var faintText string

// picture looks at a view in a narrow, a dark and a light window.
func (w *window) picture(name string) {
	w.Helper()
	for _, look := range []struct {
		name, scheme string
		width        int64
	}{{"narrow", "light", 390}, {"dark", "dark", 1440}, {"light", "light", 1440}} {
		_, err := chromedp.Call(w.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: look.scheme}},
		})
		w.must(err)
		w.do(chromedp.EmulateViewport(look.width, 900))
		w.until(`await new Promise(requestAnimationFrame) && document.documentElement.style.colorScheme === "` + look.scheme + `"`)
		w.look(name + "-" + look.name)
	}
}

// look checks that the view fits, that its text can be read and that its controls have names.
func (w *window) look(name string) {
	w.Helper()
	w.until(`[...document.querySelectorAll("html, .app, .log, .hits, dialog")].every(e => e.scrollWidth <= e.clientWidth)`)
	w.until(`[...document.querySelectorAll("button, input:enabled, select, textarea")].every(e => e.ariaLabel || e.textContent)`)
	faint, err := chromium.Until[string](w.ctx, faintText)
	w.check(err)
	if faint != "" {
		w.Errorf("%s has text with a contrast below 4.5:1: %s", name, faint)
	}
	if *pictures != "" {
		png, err := chromedp.Run(w.ctx, chromedp.CaptureScreenshot())
		w.must(err)
		w.must(os.WriteFile(filepath.Join(*pictures, name+".png"), png, 0o644))
	}
}

func TestATourOfEveryView(t *testing.T) {
	story, err := txtar.ParseFile("../../cmd/smol/demo/shop.txtar")
	if err != nil {
		t.Fatal(err)
	}
	tour, err := txtar.ParseFile("testdata/tour.txtar")
	if err != nil {
		t.Fatal(err)
	}
	w := newWindow(t, byPrompt(map[string][]model.Reply{
		"Plan": {
			model.Use("smol_plan", args{"action": "save", "topic": "Exact prices", "content": "# Exact prices\n\n" +
				"- [x] Reproduce the missing cent in a test\n- [x] Find where prices are rounded\n" +
				"- [ ] Round each line in `Total`\n- [ ] Show the same sum at checkout\n"}),
			model.Say("The plan has **four** tasks:\n\n| Task | File |\n|---|---|\n" +
				"| Round each line | `cart/cart.go` |\n| Show the same sum | `web/checkout.ts` |\n\n" +
				"## Open questions\n\n1. Should a refund round the same way?\n2. See [the rounding rules](https://docs.example/rounding).\n\n" +
				"```go\n// Round first.\ncents += int(math.Round(item.Price * 100))\n```"),
		},
		"The receipt": {
			{Reasoning: "The total and the lines are rounded apart.", Calls: []model.Call{
				model.NewCall("smol_codemap", args{"action": "find", "query": "cart total"}), model.NewCall("read", args{"path": "cart/cart.go"}),
			}},
			{Text: "`Total` rounds the sum once, but the receipt rounds every line. " +
				"So three items at 0.335 print as 1.02 and are charged as 1.01.", Calls: []model.Call{
				model.NewCall("edit", args{
					"path":       "cart/cart.go",
					"old_string": "\tsum := 0.0\n\tfor _, item := range items {\n\t\tsum += item.Price\n\t}\n\treturn int(math.Round(sum * 100))",
					"new_string": "\tcents := 0\n\tfor _, item := range items {\n\t\tcents += int(math.Round(item.Price * 100))\n\t}\n\treturn cents",
				}),
			}},
			asking("go test ./cart"),
			model.Use("memory", args{"action": "add", "content": "Round each line to cents before summing."}),
			model.Say("Fixed: each line is now rounded to cents **before** the sum, and the tests pass. " +
				"I saved the rule, so later sessions start with it."),
		},
	}))
	for _, file := range append(story.Files, tour.Files...) {
		w.write(filepath.Join("shop", file.Name), string(file.Data))
	}
	w.open().picture("welcome")
	w.keys("/")
	w.see(".options", "/smol-plan")
	w.picture("commands")
	w.keys(kb.Backspace + "Plan the move to exact prices" + kb.Enter)
	w.see(".log table", "web/checkout.ts")
	w.see(".code .syntax-constant", "100")
	w.see(".code pre", "// Round first.\ncents += int(math.Round(item.Price * 100))")
	w.see("header .chip", "2/4")
	w.picture("markdown")
	w.click("Mode: edit")
	w.see("dialog", "bypass")
	w.picture("question")
	w.click("Close", "New session")
	w.see("h1", "New session")
	w.say("The receipt is a cent more than we charge. Fix it.")
	w.see(".approval", "go test")
	w.picture("approval")
	w.click("Allow once")
	w.see(".log", "Fixed")
	w.see(".tool:has(.success)", "go test")
	w.click("Open cart/cart.go")
	w.see(".cm-content", "return cents")
	w.see(".cm-content .syntax-keyword", "return")
	w.click("Files", "Open every folder", "Message")
	w.picture("session")

	w.click("Terminal")
	w.see(".xterm-rows", "$")
	w.keys("git status --short; ls" + kb.Enter)
	w.see(".xterm-rows", "?? cart/")
	w.picture("terminal")
	w.click("Browser")
	w.picture("frame")
	w.click("What it knows")
	for _, known := range []string{
		"2 of 4 tasks", "Round each line to cents before summing.", "40 of 2,200 characters",
		"Tag, build and publish", "Never store a price as a float",
	} {
		w.see(".knowledge", known)
	}
	w.picture("knowledge")
	w.click("Editor")
	w.append("cart/cart.go", "// Mine")
	w.keys("b", kb.ModifierCtrl, kb.ModifierShift)
	w.write("shop/cart/cart.go", "package cart\n")
	w.click("Save")
	w.see("dialog", "changed on disk")
	w.picture("conflict")
	w.click("Use the version on disk")
	w.gone(".unsaved")
	w.do(chromedp.EmulateViewport(400, 900))
	w.click("Open the sidebar")
	w.stop()
	w.see(".toast", "Reconnecting")
	w.picture("offline")
	w.serve("shop")
	w.see("h2", "smol has a new link")
	w.picture("locked")
}
