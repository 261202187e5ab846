package agent_test

import (
	"bytes"
	"fmt"
	"math"
	"net/http"
	"os"
	"strings"
	"testing"

	models "smol/agent/model"
	"smol/fixtures/model"
)

// These tests are about models that the catalogue lacks or describes wrongly.

// listing has every provider answer the question for its models with one of these pages.
func (r *rig) listing(pages map[string]string) {
	r.opts.Env.HTTP = &http.Client{Transport: detour(localServer(r, pages))}
}

func TestANewModelTakesAfterItsNearestRelative(t *testing.T) {
	r := providersRig(t, echo)
	r.opts.Thinking = "max"
	f := r.open()
	for _, c := range []struct {
		ref    string
		window int
		sent   []string
	}{
		{"anthropic/claude-opus-5-5", 1_000_000, []string{`"effort":"max"`, `"max_tokens":128000`, `"display":"summarized"`}},
		{"anthropic/claude-haiku-5-5", 1_000_000, []string{`"effort":"max"`, "adaptive"}},
		{"openai/gpt-6-sol", 272_000, []string{`"effort":"max"`, "reasoning.encrypted_content"}},
		{"gemini/gemini-3.8-flash", 1_048_576, []string{`"thinkingLevel":"HIGH"`}},
		{"gemini/gemini-4-argon", 1_048_576, []string{`"thinkingLevel":"HIGH"`}},
		{"moonshot/kimi-k3.1-pro", 1_048_576, []string{`"reasoning_effort":"max"`}},
		{"openrouter/anthropic/claude-sonnet-5.6", 1_000_000, []string{`"reasoning":{"effort":`}},
		{"openai/unheard-of", 128_000, []string{`"effort":"high"`}},
	} {
		f.send("/model " + c.ref)
		f.must("Hello.")
		contains(t, c.ref+string(r.last().Body), c.sent...)
		if s := f.State(); s.ContextSize != c.window || s.Cost != 0 || !s.CostUnknown {
			t.Errorf("%s: %+v", c.ref, s)
		}
	}
}

func TestTheProviderIsAskedAboutANewModel(t *testing.T) {
	r := providersRig(t, model.Steps(model.Reply{Text: "Hi.", Usage: model.Usage{Input: 1000, Output: 100}}))
	r.listing(map[string]string{
		"/v1/models": `{"data":[{"id":"claude-opus-5-5","max_input_tokens":2000000,"max_tokens":64000,"capabilities":{"effort":
			{"supported":true,"low":{"supported":true},"high":{"supported":true},"max":{"supported":false}}}}]}`,
		"/v1beta/models": `{"models":[{"name":"models/gemini-4-argon","inputTokenLimit":500000,"outputTokenLimit":32768},
			{"name":"models/gemini-embedding-2"}]}`,
		"/api/v1/models": `{"data":[{"id":"acme/novel-1","context_length":300000,"supported_parameters":["tools"],
			"pricing":{"prompt":"0.000002","completion":"0.00001"}}]}`,
	})
	r.opts.Thinking = "max"
	f := r.open()
	for _, c := range []struct {
		ref, sent string
		window    int
	}{
		{"openrouter/acme/novel-1", `"effort":"high"`, 300_000},
		{"anthropic/claude-opus-5-5", `"max_tokens":64000 "effort":"high"`, 2_000_000},
		{"gemini/gemini-4-argon", `"maxOutputTokens":32768`, 500_000},
	} {
		f.send("/model " + c.ref)
		f.must("Hello.")
		contains(t, string(r.last().Body), strings.Fields(c.sent)...)
		if s := f.State(); s.ContextSize != c.window || math.Abs(s.Cost-0.003) > 1e-9 { // only OpenRouter tells a price
			t.Errorf("%s: %+v", c.ref, s)
		}
	}
	offered := f.send("/model")
	contains(t, pick(t, offered, "anthropic/claude-opus-5-5").Detail, "2000k context, price unknown")
	contains(t, pick(t, offered, "gemini/gemini-4-argon").Detail, "500k context")
	contains(t, pick(t, offered, "acme/novel-1").Detail, "300k context, $2 in, $10 out")
	contains(t, pick(t, offered, "groq/").Label, "gpt-oss-120b")
	f.refuses("/model gemini-embedding", "no available model")
}

func TestOffAsksForAsLittleThinkingAsTheModelAllows(t *testing.T) {
	r := providersRig(t, echo)
	r.opts.Thinking = "off"
	f := r.open()
	for ref, want := range map[string]string{
		"anthropic/claude-sonnet-5":              `"thinking":{"type":"disabled"}`,
		"anthropic/claude-fable-5":               `"effort":"low"`,
		"anthropic/claude-opus-5-5":              `"effort":"low"`,
		"vercel/anthropic/claude-fable-5":        `"effort":"low"`,
		"openai/gpt-5.6-sol":                     `"effort":"none"`,
		"openai/gpt-6.1-sol":                     `"effort":"low"`,
		"openai/gpt-4.1":                         "!reasoning",
		"gemini/gemini-2.5-flash":                `"thinkingBudget":0`,
		"gemini/gemini-3.6-flash":                `"thinkingLevel":"MINIMAL"`,
		"gemini/gemini-3.8-flash":                `"thinkingLevel":"LOW"`,
		"deepseek/deepseek-v4-pro":               `"thinking":{"type":"disabled"}`,
		"moonshot/kimi-k3":                       `"reasoning_effort":"low"`,
		"zai/glm-5.3":                            `"reasoning_effort":"low"`,
		"openrouter/anthropic/claude-sonnet-4.6": `"reasoning":{"effort":"none"}`,
	} {
		f.send("/model " + ref)
		f.must("Hello.")
		contains(t, ref+r.sent(`@this.{thinking,output_config,reasoning,reasoning_effort,generationConfig}`), want)
	}
}

func TestAServerThatRefusesOffIsToldNothing(t *testing.T) {
	r := providersRig(t, func(q model.Request) model.Reply {
		if bytes.Contains(q.Body, []byte(`"disabled"`)) {
			return model.Reply{Status: 400, Error: "thinking cannot be disabled for this model"}
		}
		return echo(q)
	})
	r.opts.Model, r.opts.Thinking = "deepseek", "off"
	f := r.open()
	f.must("One.")
	f.must("Two.")
	r.asked(3)
}

func TestLevelsThatAProviderLacksAreNotSent(t *testing.T) {
	r := providersRig(t, echo)
	for _, r.opts.Thinking = range []string{"", "medium", "xhigh"} {
		for _, r.opts.Model = range []string{"moonshot", "zai"} {
			r.open().must("Hello.")
			contains(t, r.sent("reasoning_effort"), map[string]string{"": "high", "medium": "high", "xhigh": "max"}[r.opts.Thinking], "!xhigh")
		}
	}
}

func TestClaudeIsCachedBehindEveryGateway(t *testing.T) {
	r := providersRig(t, model.Steps(thoughtfulRead, model.Say("Done.")))
	for _, r.opts.Model = range []string{"openrouter", "venice", "vercel", "opencode-zen"} {
		r.open().must("Look.")
		if marks := bytes.Count(r.last().Body, []byte("cache_control")); marks != 3 {
			t.Errorf("%s got %d cache marks", r.opts.Model, marks)
		}
	}
}

func TestZenServesEachFamilyOnItsOwnWire(t *testing.T) {
	r := providersRig(t, echo)
	f := r.open()
	for id, path := range map[string]string{
		"claude-opus-5": "/zen/v1/messages", "gpt-5.5": "/zen/v1/responses", "deepseek-v4-pro": "/zen/v1/chat/completions",
		"gemini-3.5-flash": "/zen/v1/models/gemini-3.5-flash:streamGenerateContent",
	} {
		f.send("/model opencode-zen/" + id)
		f.must("Hello.")
		if r.last().Path != path {
			t.Errorf("%s was asked at %s", id, r.last().Path)
		}
	}
}

func TestAModelThatIsGoneSaysHowToChooseAnother(t *testing.T) {
	r := providersRig(t, inTurn(
		model.Reply{Status: 404, Error: "The model `x` does not exist or you do not have access to it."},
		model.Reply{Status: 400, Error: "The model `x` has been decommissioned and is no longer supported."},
	))
	r.opts.Model = "groq"
	f := r.open()
	contains(t, f.do("One."), "groq/openai/gpt-oss-120b: 404", "Choose another with /model")
	contains(t, f.do("Two."), "Choose another with /model")
}

func TestALocalServerComesBeforeAHuggingFaceToken(t *testing.T) {
	r := hostedRig(t, echo)
	r.opts.Env.Vars["HF_TOKEN"] = "set-for-downloads"
	contains(t, r.open().State().Model, "huggingface/")
	r.opts.Env.HTTP = &http.Client{Transport: loopbackOnly{}}
	r.opts.Env.Vars["SMOL_LOCAL_SERVERS"] = localServer(r, map[string]string{"/v1/models": `{"data":[{"id":"qwen"}]}`})
	contains(t, r.open().State().Model, "local/qwen")
}

func TestOpenAIsCacheWritesAndLongPromptsAreBilled(t *testing.T) {
	r := providersRig(t, inTurn(
		model.Reply{Text: "Short.", Usage: model.Usage{Input: 1000, CacheWrite: 10_000, Output: 100}},
		model.Reply{Text: "Long.", Usage: model.Usage{Input: 300_000, Output: 1000}},
	))
	r.opts.Model = "openai/gpt-5.6-sol"
	f := r.open()
	// $5 a million in, $6.25 into the cache and $30 out; above 272,000 tokens, $10 in and $45 out.
	for _, want := range []float64{0.0705, 0.0705 + 3.045} {
		f.must("Hello.")
		if s := f.State(); math.Abs(s.Cost-want) > 1e-9 || s.CostUnknown || s.ContextSize != 272_000 {
			t.Errorf("want the cost %v: %+v", want, s)
		}
	}
}

func TestTheManualListsEachProvidersDefault(t *testing.T) {
	r := hostedRig(t, echo)
	manual, err := os.ReadFile("../docs/models.md")
	if err != nil {
		t.Fatal(err)
	}
	registry, _ := models.NewRegistry(r.opts.Env, nil)
	for _, p := range registry.Providers {
		r.opts.Env.Vars[p.KeyName] = "k"
		m, err := registry.Find(t.Context(), p.ID)
		if err != nil {
			t.Fatal(err)
		}
		contains(t, string(manual), fmt.Sprintf("| `%s` | `%s` | `%s` |", p.ID, p.KeyName, m.ID))
		if !m.Priced() && p.ID != "groq" && p.ID != "huggingface" { // the catalogue has no model of theirs that is still served
			t.Errorf("%s is not in the catalogue", m.Ref())
		}
	}
}
