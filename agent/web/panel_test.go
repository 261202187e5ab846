//go:build browser

package web_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"smol/fixtures/model"
)

func (w *window) append(path, text string) {
	w.Helper()
	w.see(".cm-content[aria-label='"+path+"']", "")
	w.click(path)
	w.keys(kb.End, kb.ModifierCtrl)
	w.keys(text)
	w.see(".unsaved", "")
}

// reloadUnsaved reloads although the browser warns of unsaved text.
func (w *window) reloadUnsaved() {
	w.Helper()
	listening, stop := context.WithCancel(w.ctx)
	defer stop()
	w.must(chromedp.Listen(listening, func(event any) {
		if _, ok := event.(*page.EventJavascriptDialogOpening); ok {
			accept := page.HandleJavaScriptDialogParams{Accept: true}
			go chromedp.Call(w.ctx, page.HandleJavaScriptDialog, accept) //nolint:errcheck // the reload fails if it does
		}
	}))
	w.do(chromedp.Reload())
}

func TestEditSaveAndConflict(t *testing.T) {
	w := newWindow(t, model.Steps(
		model.Use("read", args{"path": "notes/list.txt"}),
		model.Use("write", args{"path": "notes/list.txt", "content": "by the agent\n"}), model.Say("Done.")))
	w.write("shop/notes/list.txt", "one\r\n")
	w.write("shop/logo.png", "\x89PNG\x00")
	w.open().click("Files", "logo.png")
	w.see(".toast", "logo.png is binary")
	w.gone(".panel")
	w.until(`!performance.getEntriesByType("resource").some(({name}) => /codemirror|xterm/.test(name))`)

	w.click("Dismiss", "Open every folder", "list.txt")
	w.append("notes/list.txt", "two"+kb.Enter)
	w.keys("s", kb.ModifierCtrl)
	w.gone(".unsaved")
	w.holds("shop/notes/list.txt", "one\r\ntwo\r\n")

	w.append("notes/list.txt", "mine")
	w.write("shop/notes/list.txt", "theirs\n")
	w.keys("s", kb.ModifierCtrl)
	w.see("dialog", "notes/list.txt changed on disk")
	w.see("dialog del", "theirs")
	w.see("dialog ins", "mine")
	w.click("Cancel")
	w.holds("shop/notes/list.txt", "theirs\n")

	w.reloadUnsaved()
	w.see(".cm-content", "mine")
	w.see("button[title=Mode]", "")
	w.click("Save", "Overwrite")
	w.gone(".unsaved")
	w.holds("shop/notes/list.txt", "one\r\ntwo\r\nmine")

	w.append("notes/list.txt", "!")
	w.write("shop/notes/list.txt", "read again\n")
	w.click("Read the file again", "Discard")
	w.see(".cm-content", "read again")
	w.say("Change it")
	w.see(".cm-content", "by the agent")
}

func TestTheTreeByMouseAndKeyboard(t *testing.T) {
	w := newWindow(t, model.Steps(model.Say("Hello.")))
	for i := range 500 {
		w.write(fmt.Sprintf("shop/src/file%03d.go", i), "package src")
	}
	w.open().click("Files", "src")
	w.keys(kb.ArrowDown + kb.ArrowDown + "+")
	w.see("#composer", "src/file001.go ")
	w.focused("#composer")
	w.write("shop/src/early.go", "package src")
	w.click("Sessions", "Files")
	w.see(".tree", "early.go") // the folder is still open, and the kept listing has been replaced
	w.write("shop/zebra.txt", "stripes")
	w.click("Read the tree again", "src")
	w.see(".tree", "zebra.txt")
	w.keys(kb.ArrowRight + kb.End + kb.Enter)
	w.see(".cm-content", "stripes")
	w.click("zebra.txt")
	w.until(`!document.querySelector(".tree").innerText.includes("file001")`)
	w.until(`(document.querySelector("[aria-label='Put zebra.txt in the message']").focus(), true)`)
	w.click("Put zebra.txt in the message")
	w.see("#composer", "src/file001.go zebra.txt ")
}

func TestTheFocusIsNeverLeftInWhatWasHidden(t *testing.T) {
	w := newWindow(t, nil).open()
	w.keys("b", kb.ModifierCtrl, kb.ModifierShift)
	w.focused(".panel [role=tab]")
	w.keys(kb.Tab + kb.Tab + kb.Enter) // closes the panel
	w.focused("#composer")
	w.do(chromedp.EmulateViewport(400, 900))
	w.click("Open the sidebar")
	w.focused(".sidebar [role=tab]")
	w.keys(kb.Escape)
	w.gone(".sidebar")
	w.focused("#composer")
}

func TestATerminalCommand(t *testing.T) {
	w := newWindow(t, model.Steps(model.Say("Hello."))).open()
	w.click("Open the panel", "Terminal")
	w.see(".xterm-rows", "$")
	w.keys("echo $((6*7)) | tee answer.txt" + kb.Enter)
	w.see(".xterm-rows", "42")
	w.do(chromedp.Reload())
	w.see(".xterm-rows", "42")
	w.holds("shop/answer.txt", "42\n")
	w.keys("exit" + kb.Enter)
	w.click("Start another")
	w.until(`document.querySelector(".xterm-rows").innerText.trim() === "$"`)
}

func TestTheFramedAppCannotReachUs(t *testing.T) {
	w := newWindow(t, model.Steps(model.Say("Hello."))).open()
	origin, token, _ := strings.Cut(strings.Split(w.link, "&")[0], "/#token=")
	// The app is even given the token.
	app := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(reply, `<!doctype html><script type="module">
			const tries = {
				parent: async () => parent.localStorage.token,
				storage: async () => localStorage.token.length + document.cookie,
				call: () => fetch("%[1]s/api/ping", {method: "POST", body: "{}", headers: {Authorization: "Bearer %[2]s"}}),
				file: () => fetch("%[1]s/page.js", {mode: "no-cors"}),
				socket: () => new Promise((onopen, onerror) =>
				Object.assign(new WebSocket("%[1]s/api/overview", ["smol", "%[2]s"]), {onopen, onerror})),
				own: () => fetch("/"),
			};
			const worked = await Promise.all(Object.entries(tries).map(([name, attempt]) => attempt().then(() => name, () => "")));
			parent.postMessage(worked.join(""), "*");
		</script>`, origin, token)
	}))
	defer app.Close()
	w.until(`onmessage = ({data}) => data.smolPath || (window.worked = data)`) // The frame also reports its address.
	w.click("Open the panel", "Browser", "Address")
	w.keys(origin + kb.Enter)
	w.see(".toast", "smol's own address")
	w.keys("a", kb.ModifierCtrl)
	w.keys(app.URL + kb.Enter)
	w.until(`window.worked === "own"`)
}

func TestThePickerOutsideAProjectAndInstalling(t *testing.T) {
	w := newWindow(t, nil)
	w.flags = w.flags[:2]
	w.serve("")
	w.visit(w.link)
	w.click("Open this folder")
	w.see("dialog", "~ is no project")
	w.picture("picker")
	w.click("shop", "Open this folder")
	w.see(".log", "First, a model")
	w.picture("no-model")
	faults, err := chromedp.Call(w.ctx, page.GetInstallabilityErrors, struct{}{})
	w.must(err)
	for _, fault := range faults.InstallabilityErrors {
		t.Errorf("the page cannot be installed: %+v", fault)
	}
}
