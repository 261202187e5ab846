package model

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"charm.land/fantasy"
	"charm.land/fantasy/providers/anthropic"
	"charm.land/fantasy/providers/google"
	"charm.land/fantasy/providers/openai"
	"charm.land/fantasy/providers/openaicompat"
	"charm.land/fantasy/providers/openrouter"
)

// A wire is one provider API: how to connect, and how to ask for a thinking level.
type wire struct {
	open    func(url, key string, client *http.Client) (fantasy.Provider, error)
	options func(m *Model, r Request) fantasy.ProviderOptionsData
}

// budgets are the levels for models that take thinking as a number of tokens.
var budgets = map[string]int{"low": 2048, "medium": 8192, "high": 24576}

// APIs are the wire formats that work at any URL.
var APIs = []string{"chat", "responses", "anthropic", "gemini"}

var wires = map[string]wire{
	"anthropic": {
		func(url, key string, client *http.Client) (fantasy.Provider, error) {
			return anthropic.New(anthropic.WithBaseURL(root(url)), anthropic.WithAPIKey(key), anthropic.WithHTTPClient(client))
		},
		func(m *Model, r Request) fantasy.ProviderOptionsData {
			var o anthropic.ProviderOptions
			if budget := min(budgets[r.Thinking], r.MaxOutput*3/4); r.Thinking != "off" && adaptive(m) {
				o.Effort = new(anthropic.Effort(r.Thinking))
			} else if budget >= 1024 { // the least that the API takes
				o.Thinking = &anthropic.ThinkingProviderOption{BudgetTokens: int64(budget)}
			}
			return &o
		},
	},
	"responses": {
		func(url, key string, client *http.Client) (fantasy.Provider, error) {
			return openai.New(openai.WithBaseURL(url), openai.WithAPIKey(key), openai.WithHTTPClient(client),
				openai.WithUseResponsesAPI(), openai.WithResponsesAPIFunc(func(string) bool { return true }))
		},
		func(m *Model, r Request) fantasy.ProviderOptionsData {
			o := openai.ResponsesProviderOptions{Store: new(false), PromptCacheKey: &r.Session, ReasoningEffort: effort(m, r)}
			if m.spec.CanReason {
				o.Include = []openai.IncludeType{openai.IncludeReasoningEncryptedContent}
			}
			if r.Thinking != "off" {
				o.ReasoningSummary = new("auto")
			}
			return &o
		},
	},
	"chat": {
		func(url, key string, client *http.Client) (fantasy.Provider, error) {
			return openaicompat.New(openaicompat.WithBaseURL(url), openaicompat.WithAPIKey(key), openaicompat.WithHTTPClient(client))
		},
		func(m *Model, r Request) fantasy.ProviderOptionsData {
			return &openaicompat.ProviderOptions{ReasoningEffort: effort(m, r)}
		},
	},
	"gemini": {
		func(url, key string, client *http.Client) (fantasy.Provider, error) {
			return google.New(google.WithBaseURL(strings.TrimSuffix(url, "/v1beta")), google.WithGeminiAPIKey(key), google.WithHTTPClient(client))
		},
		func(m *Model, r Request) fantasy.ProviderOptionsData {
			thinking := &google.ThinkingConfig{IncludeThoughts: new(true)}
			switch {
			case r.Thinking == "off":
				thinking = nil
			case len(m.spec.ReasoningLevels) > 0:
				thinking.ThinkingLevel = new(strings.ToUpper(r.Thinking))
			default:
				thinking.ThinkingBudget = new(int64(budgets[r.Thinking]))
			}
			return &google.ProviderOptions{ThinkingConfig: thinking}
		},
	},
	"openrouter": {
		func(_, key string, client *http.Client) (fantasy.Provider, error) {
			return openrouter.New(openrouter.WithAPIKey(key), openrouter.WithHTTPClient(client))
		},
		func(_ *Model, r Request) fantasy.ProviderOptionsData {
			var o openrouter.ProviderOptions
			if r.Thinking != "off" {
				o.Reasoning = &openrouter.ReasoningOptions{Effort: new(openrouter.ReasoningEffort(r.Thinking))}
			}
			return &o
		},
	},
}

// adaptive reports whether a model on Anthropic's wire takes a level and no budget. Claude does from 4.6
// on, whatever the catalogue says: that lists levels for Opus 4.5, and lacks the latest models.
func adaptive(m *Model) bool {
	if !strings.Contains(m.ID, "claude-") {
		return len(m.spec.ReasoningLevels) > 0
	}
	return !regexp.MustCompile(`claude-(3|[a-z]+-4([-.][015])?(-\d{8}|$))`).MatchString(m.ID)
}

// effort is the level in OpenAI's terms. Only some models can be told not to think; the others are told nothing.
func effort(m *Model, r Request) *openai.ReasoningEffort {
	switch {
	case r.Thinking != "off":
		return new(openai.ReasoningEffort(r.Thinking))
	case slices.Contains(m.spec.ReasoningLevels, "none"):
		return new(openai.ReasoningEffortNone)
	}
	return nil
}
