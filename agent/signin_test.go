package agent_test

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"sync/atomic"
	"testing"

	"smol/agent"
)

// An openRouter stands in for the service's sign-in, and passes chats on to the scripted model.
type openRouter struct {
	*rig
	challenge atomic.Value
}

func newOpenRouter(t *testing.T) *openRouter {
	service := &openRouter{rig: hostedRig(t, echo)}
	scripted, _ := url.Parse(service.model.URL)
	mux := http.NewServeMux()
	mux.Handle("/", httputil.NewSingleHostReverseProxy(scripted))
	mux.HandleFunc("POST /api/v1/auth/keys", func(w http.ResponseWriter, request *http.Request) {
		var proof map[string]string
		_ = json.NewDecoder(request.Body).Decode(&proof)
		sum := sha256.Sum256([]byte(proof["code_verifier"]))
		if proof["code"] != "granted" || proof["code_challenge_method"] != "S256" || len(proof["code_verifier"]) < 43 ||
			base64.RawURLEncoding.EncodeToString(sum[:]) != service.challenge.Load() {
			http.Error(w, `{"error":{"message":"Invalid code or code_verifier"}}`, http.StatusForbidden)
			return
		}
		fmt.Fprint(w, `{"key":"a-key-from-the-browser"}`)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	service.opts.Env.HTTP = &http.Client{Transport: detour(server.URL)}
	return service
}

// begin starts a sign-in, and returns where the service would send the browser afterwards.
func (o *openRouter) begin(f *front) (callback string) {
	f.send("/login openrouter")
	link, err := url.Parse(regexp.MustCompile(`https://openrouter\.ai/auth\?\S+`).FindString(f.until(agent.Output).Text))
	if err != nil || link.Query().Get("code_challenge_method") != "S256" {
		o.Fatalf("the link is %v: %v", link, err)
	}
	o.challenge.Store(link.Query().Get("code_challenge"))
	return link.Query().Get("callback_url")
}

func browse(address string) string {
	response, err := (&http.Client{Transport: loopbackOnly{}}).Get(address)
	if err != nil {
		return "no answer"
	}
	defer response.Body.Close()
	page, _ := io.ReadAll(response.Body)
	return string(page)
}

func TestOpenRouterSignsInThroughTheBrowser(t *testing.T) {
	o := newOpenRouter(t)
	f := o.open()
	callback := o.begin(f)
	contains(t, browse(callback+"x?code=granted"), "404") // another page does not know the path
	contains(t, browse(callback+"?code=granted"), "You are signed in", "!a-key")
	f.until(agent.Done)
	f.must("Hello.")
	contains(t, o.last().Header.Get("Authorization")+o.read("~/.smol/agent/auth.json"), "Bearer a-key-from-the-browser", `"openrouter"`)
	contains(t, f.story(), "Saved the key", "!a-key-from")
	contains(t, browse(callback), "no answer")
}

func TestASignInThatFailsSavesNothing(t *testing.T) {
	o := newOpenRouter(t)
	f := o.open()
	for query, why := range map[string]string{"?code=stale": "Invalid code", "?error=access_denied": "declined"} {
		contains(t, browse(o.begin(f)+query), why)
		contains(t, f.until(agent.Done).Error, why, "nothing was saved")
	}
	callback := o.begin(f)
	f.Abort()
	f.until(agent.Done)
	contains(t, browse(callback+"?code=granted")+o.read("~/.smol/agent/auth.json"), "no answer", "!openrouter")

	f.send(f.send("/login openrouter key").Ask.Secret + " a-pasted-key")
	contains(t, o.read("~/.smol/agent/auth.json"), "a-pasted-key")
}
