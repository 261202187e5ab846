package model

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// localServers are the usual addresses of llama.cpp, Ollama and LM Studio. $SMOL_LOCAL_SERVERS replaces them.
const localServers = "http://127.0.0.1:8080,http://127.0.0.1:11434,http://127.0.0.1:1234"

const (
	probeTime      = 2 * time.Second
	assumedContext = 128_000 // where a server does not tell; an overflow still leads to a compaction
)

// Local lists the models of the servers that run on this machine.
func (r *Registry) Local(ctx context.Context) []*Model {
	urls := strings.Split(cmp.Or(r.env.Vars["SMOL_LOCAL_SERVERS"], localServers), ",")
	found := make([][]*Model, len(urls))
	var probes sync.WaitGroup
	for i, address := range urls {
		if address = strings.TrimSpace(address); address == "none" {
			continue
		}
		probes.Go(func() {
			model, err := r.connect(Provider{ID: Local, URL: root(address) + "/v1"})
			if err != nil {
				return
			}
			for _, offer := range model("").offers(ctx) {
				m := model(offer.id)
				m.Server = offer.server
				found[i] = append(found[i], m)
			}
		})
	}
	probes.Wait()
	return slices.Concat(found...)
}

// root is a server's address without the /v1 of its API.
func root(address string) string { return strings.TrimSuffix(strings.TrimRight(address, "/"), "/v1") }

// owners maps what a server puts in a model's owned_by to the server's name.
var owners = map[string]string{"llamacpp": "llama.cpp", "library": "Ollama", "organization_owner": "LM Studio"}

type offer struct{ id, server string }

// offers lists the chat models of m's server.
func (m *Model) offers(ctx context.Context) (all []offer) {
	for _, item := range m.probe(ctx, "/v1/models", nil, probeTime).Get("data").Array() {
		if id := item.Get("id").Str; id != "" && !strings.Contains(id, "embed") {
			all = append(all, offer{id, cmp.Or(owners[item.Get("owned_by").Str], m.url)})
		}
	}
	return all
}

// gauges are where servers tell the window that a model really runs with, which
// is often far below the one that it was trained for. %s is the model.
var gauges = []struct{ path, query string }{
	{"/props?autoload=false&model=%s", "default_generation_settings.n_ctx"}, // llama.cpp
	{"/api/ps", "models.#(model==%s).context_length"},                       // Ollama
	{"/api/v0/models", "data.#(id==%s).loaded_context_length"},              // LM Studio
	{"/v1/models", "data.#(id==%s).[max_model_len,context_length].0"},       // vLLM and gateways
}

// Measure finds the context window if it is not known, and fails if it is too small.
func (m *Model) Measure(ctx context.Context) error {
	size := m.Context()
	if size == 0 {
		size = cmp.Or(m.gauge(ctx), assumedContext)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if size < MinContext { // not kept, since the user may now restart the server
		return fmt.Errorf("%s has a context window of %d tokens, and the agent needs %d. "+
			"Raise it (llama-server -c 32768; OLLAMA_CONTEXT_LENGTH=32768 ollama serve; Context Length in LM Studio) or pick another /model",
			m.Ref(), size, MinContext)
	}
	m.context.Store(int64(size))
	return nil
}

func (m *Model) gauge(ctx context.Context) int {
	if m.api != "chat" {
		return 0
	}
	size, loadable := m.readGauges(ctx)
	if size == 0 && (loadable || m.Provider == Local) {
		// A model has a window only once it is loaded, which the smallest request brings about.
		hello := map[string]any{"model": m.ID, "max_tokens": 1, "messages": []any{map[string]string{"role": "user", "content": "hi"}}}
		m.probe(ctx, "/v1/chat/completions", hello, stall)
		size, _ = m.readGauges(ctx)
	}
	return size
}

func (m *Model) readGauges(ctx context.Context) (size int, loadable bool) {
	for _, g := range gauges {
		doc := m.probe(ctx, strings.Replace(g.path, "%s", url.QueryEscape(m.ID), 1), nil, probeTime)
		for _, id := range []string{m.ID, m.ID + ":latest"} {
			quoted, _ := json.Marshal(id)
			size = cmp.Or(size, int(doc.Get(strings.Replace(g.query, "%s", string(quoted), 1)).Int()))
		}
		if size > 0 {
			break
		}
		loadable = loadable || doc.IsObject() && !doc.Get("error").Exists() && strings.HasPrefix(g.path, "/api/")
	}
	return size, loadable
}

// probe asks m's server for a JSON document, posting body if there is one. Any failure gives an empty document.
func (m *Model) probe(ctx context.Context, path string, body any, limit time.Duration) (doc gjson.Result) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	method, content := http.MethodGet, io.Reader(nil)
	if body != nil {
		data, _ := json.Marshal(body)
		method, content = http.MethodPost, strings.NewReader(string(data))
	}
	request, err := http.NewRequestWithContext(ctx, method, root(m.url)+path, content)
	if err != nil {
		return doc
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+m.key)
	response, err := m.client(nil, nil).Do(request)
	if err != nil {
		return doc
	}
	defer response.Body.Close()
	if data, err := io.ReadAll(io.LimitReader(response.Body, 8<<20)); err == nil && response.StatusCode == http.StatusOK {
		return gjson.ParseBytes(data)
	}
	return doc
}
