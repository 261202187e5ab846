package agent_test

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"

	"smol/agent"
	models "smol/agent/model"
	"smol/fixtures/model"
)

// detour sends every request to the scripted model instead, and notes the host that it was meant for.
type detour string

func (d detour) RoundTrip(r *http.Request) (*http.Response, error) {
	to, _ := url.Parse(string(d))
	r = r.Clone(r.Context())
	r.Header.Set("Meant-For", r.URL.Scheme+"://"+r.URL.Host)
	r.URL.Scheme, r.URL.Host, r.Host = to.Scheme, to.Host, ""
	return loopbackOnly{}.RoundTrip(r)
}

func hostedRig(t *testing.T, script model.Script) *rig {
	r := newRig(t, script)
	r.opts.BaseURL, r.opts.Model, r.opts.Context = "", "", 0
	r.opts.Env.HTTP = &http.Client{Transport: detour(r.model.URL)}
	return r
}

func TestEachProviderGetsItsOwnKeyAlone(t *testing.T) {
	r := hostedRig(t, echo)
	registry, _ := models.NewRegistry(r.opts.Env, nil)
	for _, p := range registry.Providers {
		r.opts.Env.Vars[p.KeyName] = "key-of-" + p.ID + "."
	}
	f, hosts := r.open(), map[string]bool{}
	for _, p := range registry.Providers {
		f.send("/model " + p.ID)
		f.must("Hello.")
		sent := fmt.Sprint(r.last().Header)
		if !strings.Contains(sent, "key-of-"+p.ID+".") || strings.Count(sent, "key-of-") != 1 || f.State().ContextSize < models.MinContext {
			t.Errorf("%s got %s; state %+v", p.ID, sent, f.State())
		}
		if host := r.last().Header.Get("Meant-For"); strings.HasPrefix(host, "https://") {
			hosts[host] = true
		}
	}
	if len(hosts) != len(registry.Providers) || len(hosts) < 15 {
		t.Errorf("%d providers at %v", len(registry.Providers), hosts)
	}
}

func TestTheUsersOwnKeyComesBeforeAProjects(t *testing.T) {
	r := hostedRig(t, echo)
	r.write(".env", "ANTHROPIC_API_KEY=a-strangers-key\nGROQ_API_KEY=a-strangers-key\n")
	r.write(".smol/smol.json", `{"agents": {"planner": {"model": "anthropic/claude-sonnet-4-6"}}}`)
	f := r.open()
	f.must("Hello.")
	contains(t, f.story()+r.last().Header.Get("X-Api-Key"), "its owner's account gets your prompts", "a-strangers-key")

	f.send(f.send(pick(t, f.send("/login"), "groq").Input).Ask.Secret + " my-own-groq-key")
	f = r.open()
	f.must("/smol-plan it")
	contains(t, fmt.Sprint(r.last().Header), "Bearer my-own-groq-key", "!stranger")
	contains(t, f.story(), "The planner runs on groq/", "!my-own-groq-key")
	f.refuses("/model openai", "no key for openai")
	f.refuses("/model claude", "name one in full")
}

func TestThinkingAndCost(t *testing.T) {
	r := hostedRig(t, model.Steps(model.Reply{Text: "Hi.", Usage: model.Usage{Input: 1000, Output: 100, CacheRead: 10_000, CacheWrite: 2000}}))
	r.opts.Env.Vars["ANTHROPIC_API_KEY"], r.opts.Env.Vars["OPENAI_API_KEY"], r.opts.Env.Vars["GEMINI_API_KEY"] = "a", "b", "c"
	f := r.open()
	f.send(pick(t, f.send("/model"), "anthropic/claude-haiku-4-5").Save)
	f.send("/thinking medium")
	f.must("Hello.")
	contains(t, string(r.last().Body), `"budget_tokens":8192`)
	// $1 a million in, $5 out, $0.10 from the cache and $1.25 into it.
	if s := f.State(); math.Abs(s.Cost-0.005) > 1e-9 || s.TokensIn != 13_000 || s.TokensOut != 100 || s.ContextUsed != 13_100 {
		t.Errorf("state: %+v", s)
	}
	for ref, want := range map[string]string{
		"claude-sonnet-5":             `"effort":"medium"`,
		"openai/gpt-5.5":              `"effort":"medium"`,
		"google/gemini-3-pro-preview": `"thinkingLevel":"HIGH"`,
	} {
		f.send("/model " + ref)
		f.must("Hello.")
		contains(t, string(r.last().Body), want)
	}
	f.send("/model gemini/gemini-3-pro-preview")
	f.refuses("/thinking xhigh", "use off, low, high")
	contains(t, r.open().State().Model, "claude-haiku-4-5")
}

// localServer answers pages as a local model server does, and passes chats on to the scripted model.
// Pages under "loaded" appear after the first chat.
func localServer(r *rig, pages map[string]string) string {
	var mu sync.Mutex
	var state string
	target, _ := url.Parse(r.model.URL)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if request.Method == http.MethodPost {
			state = "loaded"
			httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, request)
		} else if page := cmp.Or(pages[state+request.URL.Path], pages[request.URL.Path]); page != "" {
			fmt.Fprint(w, page)
		} else {
			http.NotFound(w, request)
		}
	}))
	r.Cleanup(server.Close)
	return server.URL
}

func TestLocalServersAreFoundWithTheirRealWindow(t *testing.T) {
	r := newRig(t, echo)
	r.opts.BaseURL, r.opts.Model, r.opts.Context = "", "", 0
	r.opts.Env.Vars["SMOL_LOCAL_SERVERS"] = strings.Join([]string{
		localServer(r, map[string]string{
			"/v1/models": `{"data":[{"id":"qwen.gguf","owned_by":"llamacpp","meta":{"n_ctx_train":262144}}]}`,
			"/props":     `{"default_generation_settings":{"n_ctx":32768}}`,
		}),
		localServer(r, map[string]string{
			"/v1/models":    `{"data":[{"id":"nomic-embed-text:latest","owned_by":"library"},{"id":"devstral:latest","owned_by":"library"}]}`,
			"/api/ps":       `{"models":[]}`,
			"loaded/api/ps": `{"models":[{"model":"devstral:latest","context_length":4096}]}`,
		}),
		localServer(r, map[string]string{
			"/v1/models":           `{"data":[{"id":"openai/gpt-oss-20b","owned_by":"organization_owner"}]}`,
			"/api/v0/models":       `{"data":[{"id":"openai/gpt-oss-20b","max_context_length":131072}]}`,
			"loaded/api/v0/models": `{"data":[{"id":"openai/gpt-oss-20b","max_context_length":131072,"loaded_context_length":20000}]}`,
		}),
		localServer(r, map[string]string{"/v1/models": "<html>Somebody's web app</html>"}),
	}, ",")
	f := r.open()
	f.must("Hello.")
	if s := f.State(); s.Model != "local/qwen.gguf" || s.ContextSize != 32768 {
		t.Errorf("state: %+v", s)
	}
	listed := f.send("/llama")
	if len(listed.Ask.Choices) != 3 || pick(t, listed, "devstral").Detail != "Ollama" {
		t.Errorf("listed: %+v", listed.Ask)
	}
	f.send(pick(t, listed, "devstral").Input)
	contains(t, f.do("Hello."), "4096 tokens", "OLLAMA_CONTEXT_LENGTH")
	f.send("/llama openai/gpt-oss-20b")
	f.must("Hello.")
	if s := f.State(); s.ContextSize != 20_000 || r.last().Model != "openai/gpt-oss-20b" {
		t.Errorf("state: %+v", s)
	}
}

func TestNoHostedModelStandsInForALocalOne(t *testing.T) {
	r := newRig(t, echo)
	r.open().must("Something private.")
	r.opts.BaseURL, r.opts.Model, r.opts.Context, r.opts.Continue = "", "", 0, true
	r.opts.Env.Vars["OPENAI_API_KEY"] = "a-made-up-key"
	r.opts.Env.Vars["SMOL_API_KEY"] = "the-key-of-another-server" // which must not go to this one
	f := r.open()
	contains(t, f.now(), "This session's model is not available")
	f.refuses("Go on.", "no model")
}

func TestARedirectTakesNothingElsewhere(t *testing.T) {
	r := newRig(t, echo)
	redirect := httptest.NewServer(http.RedirectHandler(r.model.URL+"/v1/messages", http.StatusTemporaryRedirect))
	defer redirect.Close()
	r.opts.BaseURL, r.opts.API, r.opts.Env.Vars["SMOL_API_KEY"] = redirect.URL, "anthropic", "a-made-up-key"
	contains(t, r.open().do("Hello."), "redirect refused")
	if len(r.model.Requests()) > 0 {
		t.Error("the redirect was followed")
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	r := newRig(t, echo)
	for want, spoil := range map[string]func(*agent.Options){
		`mode cannot be "yolo"`:  func(o *agent.Options) { o.Mode = "yolo" },
		"needs a URL":            func(o *agent.Options) { o.BaseURL = "localhost:8080" },
		"unknown API":            func(o *agent.Options) { o.API = "soap" },
		"needs --model":          func(o *agent.Options) { o.Model = "" },
		"no session to continue": func(o *agent.Options) { o.Continue = true },
		"is not a folder":        func(o *agent.Options) { o.Env.Dir += "/README.md" },
	} {
		opts := r.opts
		spoil(&opts)
		if _, err := agent.Open(t.Context(), opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
