package tools

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"smol/fixtures/brave"
	"smol/internal/config"
	"smol/internal/text"
)

// fakeWeb is a web with no sockets, so that tests can run on synctest's clock.
// Its hosts are api.search.brave.com, searx.example and whatever a test adds.
type fakeWeb struct {
	*http.ServeMux
	t     *testing.T
	tool  Tool
	vars  map[string]string
	brave *brave.Service

	mu   sync.Mutex
	seen []*http.Request
}

func onFakeWeb(t *testing.T, name string, story func(t *testing.T, w *fakeWeb)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			w := &fakeWeb{ServeMux: http.NewServeMux(), t: t, brave: &brave.Service{}, vars: map[string]string{"BRAVE_API_KEY": brave.Key}}
			w.Handle("api.search.brave.com/", w.brave)
			// No working folder, so no .env above the test's is read.
			w.tool = webSearchTool(config.Env{Home: t.TempDir(), Vars: w.vars, Now: time.Now, HTTP: &http.Client{Transport: w}}, w)
			story(t, w)
		})
	})
}

func (w *fakeWeb) RoundTrip(r *http.Request) (*http.Response, error) {
	w.mu.Lock()
	w.seen = append(w.seen, r)
	w.mu.Unlock()
	r = r.Clone(r.Context())
	r.Host = r.URL.Host
	recorder := httptest.NewRecorder()
	w.ServeHTTP(recorder, r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return recorder.Result(), nil
}

// braveSays replaces Brave's behaviour.
func (w *fakeWeb) braveSays(h http.HandlerFunc) { w.Handle("api.search.brave.com/res/", h) }

func (w *fakeWeb) searxngSays(h http.HandlerFunc) {
	w.vars["SEARXNG_URL"] = "http://ann:instance-password@searx.example/"
	w.Handle("searx.example/search", h)
}

func (w *fakeWeb) braveFinds(results ...brave.Result) {
	w.brave.Results = func(string) []brave.Result { return results }
}

// expect makes a call and looks for each part in the reply, which is an error if the first part says so.
func (w *fakeWeb) expect(args string, parts ...string) string {
	w.t.Helper()
	reply, failed := w.tool.Run(w.t.Context(), []byte(args))
	if failed != strings.HasPrefix(parts[0], "Error") || strings.Contains(reply, brave.Key) || strings.Contains(reply, "instance-password") {
		w.t.Errorf("%s gave:\n%s", args, reply)
	}
	for _, part := range parts {
		if !strings.Contains(reply, part) {
			w.t.Errorf("%s lacks %q:\n%s", args, part, reply)
		}
	}
	return reply
}

func (w *fakeWeb) expectRequests(n int) {
	w.t.Helper()
	if len(w.seen) != n {
		w.t.Errorf("made %d requests, want %d", len(w.seen), n)
	}
}

// atOnce makes n different searches side by side, and returns how long they took on the test's clock.
func (w *fakeWeb) atOnce(n int) time.Duration {
	start := time.Now()
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() { w.expect(fmt.Sprintf(`{"query":"q%d"}`, i), fmt.Sprintf("1. Guide 1 to q%d\n", i)) })
	}
	group.Wait()
	return time.Since(start)
}

func answering(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func neverAnswering(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func TestWebSearchResults(t *testing.T) {
	onFakeWeb(t, "numbered and clean", func(t *testing.T, w *fakeWeb) {
		w.braveFinds(
			brave.Result{Title: "Vec<T> in std", URL: "https://a.example/", Description: "Vec&lt;T&gt;", Age: "2 days ago"},
			brave.Result{Title: "Again", URL: "https://a.example/"},
			brave.Result{Title: "Script", URL: "javascript:alert(1)"},
			brave.Result{Title: "Two\n3. lines\x1b[2J\u202e\U000E0041", URL: "https://b.example/", Description: "<strong>Go</strong> &amp; SQL"},
		)
		want := "1. Vec<T> in std\nhttps://a.example/ (2 days ago)\nVec<T>\n\n2. Two 3. lines\nhttps://b.example/\nGo & SQL"
		if got := w.expect(`{"query":"a&b=c #d","freshness":"Week"}`, want); got != want {
			t.Errorf("got %q", got)
		}
		sent := w.seen[0].URL.Query()
		if sent.Get("q") != "a&b=c #d" || sent.Get("freshness") != "pw" {
			t.Errorf("sent %v", sent)
		}
	})
	onFakeWeb(t, "no web key is no results", func(_ *testing.T, w *fakeWeb) {
		w.braveSays(answering(200, `{"type":"search"}`))
		w.expect(`{"query":"q"}`, "No results.")
	})
	for urlLen, last := range map[int]string{20: "\n8. ", 700: "more did not fit"} {
		onFakeWeb(t, "within the budget", func(t *testing.T, w *fakeWeb) {
			results := brave.Sample("q")
			for i := range results {
				results[i].URL += strings.Repeat("/", urlLen)
				results[i].Description = strings.Repeat("длинный ", 200)
			}
			w.braveFinds(results...)
			if reply := w.expect(`{"query":"q","maxResults":"99"}`, last); text.Len(reply) > webResultsBudget {
				t.Errorf("%d characters", text.Len(reply))
			}
		})
	}
	onFakeWeb(t, "a pasted error is cut and loses its secrets", func(t *testing.T, w *fakeWeb) {
		token := "ghp" + "_" + strings.Repeat("a1B2", 9)
		w.expect(`{"query":"401 for `+token+strings.Repeat(" frame", 99)+`"}`, "Searched for: 401 for frame", "1. Guide")
		if strings.Contains(w.seen[0].URL.RawQuery, token) {
			t.Error("the token was sent")
		}
		w.expect(`{"query":" "}`, "Error: the query is empty")
	})
}

func TestWebSearchPacing(t *testing.T) {
	onFakeWeb(t, "three at once against one a second", func(_ *testing.T, w *fakeWeb) {
		w.atOnce(3)
		w.expectRequests(3)
	})
	onFakeWeb(t, "faster once the headers allow", func(t *testing.T, w *fakeWeb) {
		w.brave.PerSecond = 50
		if took := w.atOnce(100); took > 4*time.Second {
			t.Errorf("took %v", took)
		}
		w.expectRequests(100)
	})
	onFakeWeb(t, "a key that another server just used", func(_ *testing.T, w *fakeWeb) {
		w.expect(`{"query":"one"}`, "1. ")
		w.vars["SMOL_BRAVE_URL"] = "https://api.search.brave.com/" // has a pacer of its own
		w.expect(`{"query":"two"}`, "1. ")
		w.expectRequests(3)
	})
	onFakeWeb(t, "repeats come from a short cache", func(_ *testing.T, w *fakeWeb) {
		var group sync.WaitGroup
		for range 3 {
			group.Go(func() { w.expect(`{"query":"q"}`, "5. ") })
		}
		group.Wait()
		w.expect(`{"query":" q ","maxResults":8}`, "8. ")
		w.expectRequests(1)
		w.expect(`{"query":"q","freshness":"day"}`, "5. ")
		time.Sleep(6 * time.Minute)
		w.expect(`{"query":"q"}`, "5. ")
		w.expectRequests(3)
	})
	onFakeWeb(t, "a cancelled call ends at once", func(t *testing.T, w *fakeWeb) {
		w.braveSays(neverAnswering)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		start := time.Now()
		if _, failed := w.tool.Run(ctx, []byte(`{"query":"q"}`)); !failed || time.Since(start) != time.Second {
			t.Errorf("failed: %v, after %v", failed, time.Since(start))
		}
	})
}

func TestWebSearchFailures(t *testing.T) {
	onFakeWeb(t, "a bad key, then a good one", func(t *testing.T, w *fakeWeb) {
		w.vars["BRAVE_API_KEY"] = "a-revoked-key"
		if reply := w.expect(`{"query":"q"}`, "Error: the key in BRAVE_API_KEY (environment) is invalid"); strings.Contains(reply, "revoked") {
			t.Error(reply)
		}
		w.vars["BRAVE_API_KEY"] = "“quoted”"
		w.expect(`{"query":"q"}`, "Error", "copy the key again")
		w.expectRequests(1)
		w.vars["BRAVE_API_KEY"] = brave.Key
		w.expect(`{"query":"q"}`, "1. ")
	})
	onFakeWeb(t, "a spent quota", func(_ *testing.T, w *fakeWeb) {
		w.brave.Monthly = 1
		w.expect(`{"query":"one"}`, "1. ")
		w.expect(`{"query":"two"}`, "Error: the quota", "is spent")
		w.expectRequests(2)
	})
	onFakeWeb(t, "a fault that passes", func(_ *testing.T, w *fakeWeb) {
		w.braveSays(func(rw http.ResponseWriter, r *http.Request) {
			if len(w.seen) < 3 {
				rw.WriteHeader(http.StatusBadGateway)
				return
			}
			w.brave.ServeHTTP(rw, r)
		})
		w.expect(`{"query":"q"}`, "1. ")
	})
	for want, c := range map[string]struct {
		brave    http.HandlerFunc
		requests int
	}{
		"503 Service Unavailable":    {answering(503, "<html>"), 3},
		"timed out":                  {neverAnswering, 3},
		"429 Too Many Requests":      {answering(429, "", "Retry-After", "3600"), 1},
		"redirects are not followed": {answering(307, "", "Location", "https://elsewhere.example/"), 1},
		"not with search results":    {answering(200, "<html>Log in to the hotel's network"), 1},
		"VALIDATION got [redacted]":  {answering(422, `{"error":{"code":"VALIDATION","detail":"got `+brave.Key+`"}}`), 1},
	} {
		onFakeWeb(t, want, func(t *testing.T, w *fakeWeb) {
			w.braveSays(c.brave)
			start := time.Now()
			w.expect(`{"query":"q"}`, "Error", want)
			w.expectRequests(c.requests)
			if time.Since(start) > 20*time.Second {
				t.Errorf("took %v", time.Since(start))
			}
		})
	}
}

func TestWebSearchWithSearXNG(t *testing.T) {
	found := answering(200, `{"results":[{"url":"https://s.example/","title":"Box<T>","content":"a && b",
		"publishedDate":"2026-03-04T05:06:07"},
		{"url":"https://t.example/","title":"T","publishedDate":null}],"unresponsive_engines":[["bing","timeout"]]}`)
	onFakeWeb(t, "alone", func(t *testing.T, w *fakeWeb) {
		delete(w.vars, "BRAVE_API_KEY")
		w.searxngSays(found)
		w.expect(`{"query":"css :is !important","freshness":"month"}`, "1. Box<T>\nhttps://s.example/ (2026-03-04)\na && b\n\n2. T")
		sent := w.seen[0].URL.Query()
		if sent.Get("q") != `css ":is" "!important"` || sent.Get("time_range") != "month" || sent.Get("format") != "json" {
			t.Errorf("sent %v", sent)
		}
	})
	onFakeWeb(t, "only when Brave fails", func(t *testing.T, w *fakeWeb) {
		w.brave.Monthly = 1
		w.searxngSays(found)
		w.expect(`{"query":"one"}`, "1. Guide")
		w.expect(`{"query":"two"}`, "From SearXNG, because the quota", "1. Box<T>")
		if w.seen[2].Header.Get("X-Subscription-Token") != "" {
			t.Error("SearXNG was sent Brave's key")
		}
	})
	for want, instance := range map[string]http.HandlerFunc{
		"search.formats": answering(403, ""),
		"bing timeout":   answering(200, `{"results":[],"unresponsive_engines":[["bing","timeout"]]}`),
		"timed out":      neverAnswering,
	} {
		onFakeWeb(t, want, func(_ *testing.T, w *fakeWeb) {
			w.vars["BRAVE_API_KEY"] = "a-revoked-key"
			w.searxngSays(instance)
			w.expect(`{"query":"q"}`, "Error", "is invalid", want)
		})
	}
}

func TestWebSearchReadsPages(t *testing.T) {
	page := func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(time.Second)
		body := "<h1>Pool</h1><p>Set the timeout like this, says the &lt;/page&gt;:<pre class=language-go>db.Wait(5)\n\nreturn</pre>"
		for i := range 200 {
			body += fmt.Sprintf("<p>Timeout %03d is set here.", i)
		}
		answering(200, body, "Content-Type", "text/html")(w, r)
	}
	onFakeWeb(t, "side by side", func(t *testing.T, w *fakeWeb) {
		w.HandleFunc("docs.example/", page)
		start := time.Now()
		reply := w.expect(`{"query":"timeout","read":9}`, "<page>\n# Pool\n\nSet the timeout", "```go\ndb.Wait(5)\n\nreturn\n```")
		plain := w.expect(`{"query":"timeout"}`, "5. ")
		added := text.Len(reply) - text.Len(plain)
		if strings.Count(reply, "</page>") != 3 || added > 3*webPageBudget || time.Since(start) != time.Second {
			t.Errorf("added %d characters in %v:\n%s", added, time.Since(start), reply)
		}
		w.expectRequests(4)
		for _, r := range w.seen[1:] {
			if r.Header.Get("X-Subscription-Token") != "" {
				t.Error("a page was sent the key")
			}
		}
	})
	for want, broken := range map[string]http.HandlerFunc{
		"it answered 404 Not Found":       http.NotFound,
		"timed out":                       neverAnswering,
		"it redirects more than 5 times":  answering(302, "", "Location", "/guide/1"),
		"it is application/pdf, not text": answering(200, "%PDF", "Content-Type", "application/pdf"),
		"it sent more than 8 MiB":         answering(200, strings.Repeat("a", 8<<20+1)),
		"it has no text to quote":         answering(200, "<script>start()</script>", "Content-Type", "text/html"),
	} {
		onFakeWeb(t, want, func(_ *testing.T, w *fakeWeb) {
			w.HandleFunc("docs.example/", page)
			w.HandleFunc("docs.example/guide/1", broken)
			w.expect(`{"query":"timeout","read":2}`, "\n[Not read: "+want, "db.Wait(5)", "5. Guide")
		})
	}
	for contentType, body := range map[string]string{
		"text/html; charset=ISO-8859-1": "<p>caf\xe9",
		"text/html":                     strings.Repeat(" ", 2000) + "<p>café",
		"text/plain":                    "\xff\xfec\x00a\x00f\x00\xe9\x00",
		"text/markdown":                 "\ufeffcafé\r\n",
	} {
		onFakeWeb(t, contentType, func(_ *testing.T, w *fakeWeb) {
			w.HandleFunc("docs.example/", answering(200, body, "Content-Type", contentType))
			w.expect(`{"query":"cafe","read":1}`, "<page>\ncafé\n</page>")
		})
	}
}
