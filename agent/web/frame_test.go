//go:build browser

package web_test

import (
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/coder/websocket"

	"smol/fixtures/chromium"
)

// A devServer serves an app that may be cached for a day, and swaps its module when told to, as Vite does.
// The app reports its state to the window around it.
type devServer struct {
	http.ServeMux
	version atomic.Int32
	updates chan struct{}
}

func newDevServer() *devServer {
	d := &devServer{updates: make(chan struct{})}
	d.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "max-age=86400")
		fmt.Fprint(w, `<!doctype html><h1>The shop</h1><script type="module">
			import {version} from "/app.js";
			const report = state => parent.postMessage({state}, "*");
			const hot = new WebSocket("ws://" + location.host + "/hot");
			hot.onopen = () => report("loaded " + version + " at " + location.pathname);
			hot.onmessage = async ({data}) => report("swapped " + (await import("/app.js?t=" + data)).version);
			onmessage = ({data}) => data.visit ? location.assign(data.visit) : data.route && history.pushState(null, "", data.route);
		</script>`)
	})
	d.Handle("/old", http.RedirectHandler("/cart", http.StatusFound))
	d.HandleFunc("/app.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "max-age=86400")
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprintf(w, "export const version = %d", d.version.Load())
	})
	d.HandleFunc("/hot", func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil) // which refuses another origin
		if err != nil {
			return
		}
		ctx := conn.CloseRead(r.Context())
		select {
		case <-d.updates:
			_ = conn.Write(ctx, websocket.MessageText, fmt.Append(nil, d.version.Add(1)))
			<-ctx.Done()
		case <-ctx.Done():
		}
	})
	return d
}

func TestADevServerWithHotReloadInThePanel(t *testing.T) {
	w := newWindow(t, nil).open()
	port, err := chromium.FreePort()
	w.must(err)
	w.until(`onmessage = ({data}) => window.state = data.state ?? window.state`)
	w.click("Open the panel", "Browser", "Address")
	w.keys(port + kb.Enter)
	w.see(".panel", "Nothing answers at localhost:"+port)

	listener, err := net.Listen("tcp", "127.0.0.1:"+port)
	w.must(err)
	defer listener.Close()
	app := newDevServer()
	go http.Serve(listener, app) //nolint:errcheck // it ends with the listener
	w.until(`window.state === "loaded 0 at /"`)
	app.updates <- struct{}{}
	w.until(`window.state === "swapped 1"`)

	w.until(`(frames[0].postMessage({visit: "/old"}, "*"), true)`)
	w.until(`window.state === "loaded 1 at /cart"`)
	w.see("[aria-label=Address]", "http://localhost:"+port+"/cart")
	w.until(`(frames[0].postMessage({route: "/pay?step=2"}, "*"), true)`)
	w.see("[aria-label=Address]", "http://localhost:"+port+"/pay?step=2")

	app.version.Add(1)
	w.click("Load the page again")
	w.until(`window.state === "loaded 2 at /pay"`)
	w.click("Direct")
	w.see("iframe[src^='http://localhost:"+port+"/pay']", "")
}
