package model

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"charm.land/catwalk/pkg/catwalk"
	"github.com/tidwall/gjson"
)

// probeTime is how long a server may take over a question about its models.
const probeTime = 2 * time.Second

// otherKinds are parts of the names of models that cannot hold a conversation with tools.
var otherKinds = strings.Fields("embed audio tts transcribe whisper image realtime live moderation guard")

// A listed is one entry of a server's list of models. Each kind of server has its own names for the facts in it.
type listed struct{ gjson.Result }

// list asks m's server for its models.
func (m *Model) list(ctx context.Context) (entries []listed) {
	doc := m.probe(ctx, m.url+"/models"+wires[m.api].listQuery, nil, probeTime)
	for _, entry := range firstOf(doc, "data", "models").Array() {
		entries = append(entries, listed{entry})
	}
	return entries
}

func (l listed) id() string {
	return strings.TrimPrefix(firstOf(l.Result, "id", "name").Str, "models/")
}

// update replaces guesses by what the entry says.
func (l listed) update(f *facts) {
	if f.confirmed {
		return
	}
	window := firstOf(l.Result, "max_input_tokens", "inputTokenLimit", "max_model_len",
		"context_length", "context_window", "max_context_length")
	output := firstOf(l.Result, "max_tokens", "outputTokenLimit", "top_provider.max_completion_tokens")
	f.window = cmp.Or(int(window.Int()), f.window)
	f.maxOutput = cmp.Or(int(output.Int()), f.maxOutput)
	f.confirmed = window.Int() > 0

	if efforts := l.Get("capabilities.effort"); efforts.Exists() { // Anthropic
		f.levels = slices.DeleteFunc(slices.Clone(Levels), func(level string) bool {
			return !efforts.Get(level + ".supported").Bool()
		})
	}
	if modalities := l.Get("architecture.input_modalities"); modalities.Exists() { // OpenRouter
		f.images = strings.Contains(modalities.Raw, `"image"`)
	}
}

// price reads OpenRouter's prices, which are for one token. A router's is negative, since it depends on the route.
func (l listed) price() price {
	perMillion := func(name string) float64 { return l.Get("pricing."+name).Float() * 1e6 }
	if !l.Get("pricing.prompt").Exists() || perMillion("prompt") < 0 {
		return price{}
	}
	in := perMillion("prompt")
	return price{
		known: true, in: in, out: perMillion("completion"),
		cacheRead: cmp.Or(perMillion("input_cache_read"), in), cacheWrite: cmp.Or(perMillion("input_cache_write"), in),
	}
}

func (m *Model) learnFrom(entry listed) {
	m.learn(func(f *facts) {
		entry.update(f)
		if m.Provider == openRouter && !f.price.known {
			f.price = entry.price()
		}
	})
}

// owners maps what a local server puts in a model's owned_by to the server's name.
var owners = map[string]string{"llamacpp": "llama.cpp", "library": "Ollama", "organization_owner": "LM Studio"}

// models returns the account's models: those of the catalogue, then those that only the server lists.
func (a account) models(ctx context.Context) (all []*Model) {
	page := a.page()
	for _, entry := range page {
		all = append(all, a.model(entry.ID))
	}
	for _, entry := range a.model("").list(ctx) {
		if !entry.isNewChatModel(page) {
			continue
		}
		m := a.model(entry.id())
		if a.isHosted() {
			m.learnFrom(entry)
		} else { // its window is measured when it is used, since it may depend on how it is loaded
			m.Server = cmp.Or(owners[entry.Get("owned_by").Str], m.url)
		}
		all = append(all, m)
	}
	if len(all) == 0 && a.isHosted() {
		return []*Model{a.model(a.defaultModel)}
	}
	return all
}

// isNewChatModel reports whether the entry is missing from the catalogue's page, and yet of its kind.
func (l listed) isNewChatModel(page []catwalk.Model) bool {
	id := l.id()
	if page == nil {
		return id != "" && !strings.Contains(id, "embed")
	}
	if mentions(id, otherKinds...) || slices.ContainsFunc(page, func(m catwalk.Model) bool { return m.ID == id }) {
		return false
	}
	if parameters := l.Get("supported_parameters"); parameters.Exists() { // OpenRouter
		return strings.Contains(parameters.Raw, `"tools"`)
	}
	_, related := nearestRelative(page, id)
	return related
}

// firstOf returns the first of the paths that has a value in doc.
func firstOf(doc gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if value := doc.Get(path); value.Type != gjson.Null {
			return value
		}
	}
	return gjson.Result{}
}
