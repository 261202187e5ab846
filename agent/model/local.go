package model

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// localServers are the usual addresses of llama.cpp, Ollama and LM Studio. $SMOL_LOCAL_SERVERS replaces them.
const localServers = "http://127.0.0.1:8080,http://127.0.0.1:11434,http://127.0.0.1:1234"

// assumedContext is the window where a server does not tell. An overflow still leads to a compaction.
const assumedContext = 128_000

// Local lists the models of the servers that run on this machine.
func (r *Registry) Local(ctx context.Context) []*Model {
	addresses := strings.Split(cmp.Or(r.env.Vars["SMOL_LOCAL_SERVERS"], localServers), ",")
	found := make([][]*Model, len(addresses))
	var asking sync.WaitGroup
	for i, address := range addresses {
		address = strings.TrimSpace(address)
		if address == "none" {
			continue
		}
		server := account{Provider: Provider{ID: Local, URL: root(address) + "/v1"}, env: r.env}
		asking.Go(func() { found[i] = server.models(ctx) })
	}
	asking.Wait()
	return slices.Concat(found...)
}

// root is a server's address without the /v1 of its API.
func root(address string) string { return strings.TrimSuffix(strings.TrimRight(address, "/"), "/v1") }

// Measure asks the provider about a model that the catalogue lacks, once. It fails if the window is too small.
func (m *Model) Measure(ctx context.Context) error {
	if !m.facts().confirmed {
		m.askAboutItself(ctx)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	size := cmp.Or(m.Context(), assumedContext)
	m.learn(func(f *facts) {
		f.window = size
		f.confirmed = size >= MinContext // the user may now restart the server with a larger window
	})
	if size < MinContext {
		return fmt.Errorf("%s has a context window of %d tokens, and the agent needs %d. Raise it (llama-server -c 32768; "+
			"OLLAMA_CONTEXT_LENGTH=32768 ollama serve; Context Length in LM Studio) or pick another /model",
			m.Ref(), size, MinContext)
	}
	return nil
}

func (m *Model) askAboutItself(ctx context.Context) {
	mayBeLocal := m.api == "chat" && !slices.ContainsFunc(hosted, func(p Provider) bool { return p.ID == m.Provider })
	needsLoading := false
	if mayBeLocal {
		needsLoading = m.probeContext(ctx) || m.Provider == Local
	}
	if m.facts().confirmed {
		return
	}
	for _, entry := range m.list(ctx) {
		if entry.id() == m.ID {
			m.learnFrom(entry)
		}
	}
	if needsLoading && !m.facts().confirmed {
		// A local model has a window only once it is loaded, which the smallest request brings about.
		hello := object{"model": m.ID, "max_tokens": 1, "messages": []object{{"role": "user", "content": "hi"}}}
		m.probe(ctx, m.url+"/chat/completions", hello, maxSilence)
		m.probeContext(ctx)
	}
}

// contextProbes are where local servers tell the window that a model really runs with,
// which is often far below the one that it was trained for. %s is the model.
var contextProbes = []struct {
	path, query   string
	loadsOnDemand bool
}{
	{"/props?autoload=false&model=%s", "default_generation_settings.n_ctx", false}, // llama.cpp
	{"/api/ps", "models.#(model==%s).context_length", true},                        // Ollama
	{"/api/v0/models", "data.#(id==%s).loaded_context_length", true},               // LM Studio
}

// probeContext learns the window from a local server. It reports whether that server loads models on demand.
func (m *Model) probeContext(ctx context.Context) (loadsOnDemand bool) {
	for _, p := range contextProbes {
		doc := m.probe(ctx, root(m.url)+strings.Replace(p.path, "%s", url.QueryEscape(m.ID), 1), nil, probeTime)
		loadsOnDemand = loadsOnDemand || p.loadsOnDemand && doc.IsObject() && !doc.Get("error").Exists()
		for _, id := range []string{m.ID, m.ID + ":latest"} {
			quoted, _ := json.Marshal(id) // a string always encodes
			if size := doc.Get(strings.Replace(p.query, "%s", string(quoted), 1)).Int(); size > 0 {
				m.learn(func(f *facts) { f.window, f.confirmed = int(size), true })
				return loadsOnDemand
			}
		}
	}
	return loadsOnDemand
}
