package model

import (
	"sync"

	"charm.land/catwalk/pkg/catwalk"
	"charm.land/catwalk/pkg/embedded"
)

// Provider is a service that runs models. In config.json it adds one, or moves a known one to a gateway.
type Provider struct {
	ID      string `json:"-"`
	KeyName string `json:"key"` // the variable that holds its key
	URL     string `json:"url"`
	API     string `json:"api"`     // one of APIs
	Context int    `json:"context"` // for models that the catalogue lacks
}

// hosted lists the providers, in the order in which a default is sought. It
// stands beside the catalogue so that looking for keys does not load that.
var hosted = []Provider{
	{ID: "anthropic", KeyName: "ANTHROPIC_API_KEY", API: "anthropic", URL: "https://api.anthropic.com"},
	{ID: "openai", KeyName: "OPENAI_API_KEY", API: "responses", URL: "https://api.openai.com/v1"},
	{ID: "gemini", KeyName: "GEMINI_API_KEY", API: "gemini", URL: "https://generativelanguage.googleapis.com"},
	{ID: "openrouter", KeyName: "OPENROUTER_API_KEY", API: "openrouter"},
	{ID: "xai", KeyName: "XAI_API_KEY"},
	{ID: "deepseek", KeyName: "DEEPSEEK_API_KEY"},
	{ID: "groq", KeyName: "GROQ_API_KEY"},
	{ID: "cerebras", KeyName: "CEREBRAS_API_KEY"},
	{ID: "moonshot", KeyName: "MOONSHOT_API_KEY"},
	{ID: "kimi-coding", KeyName: "KIMI_CODING_API_KEY", API: "anthropic"},
	{ID: "minimax", KeyName: "MINIMAX_API_KEY", API: "anthropic"},
	{ID: "zai", KeyName: "ZAI_API_KEY"},
	{ID: "zhipu", KeyName: "ZHIPU_API_KEY"},
	{ID: "fireworks", KeyName: "FIREWORKS_API_KEY"},
	{ID: "baseten", KeyName: "BASETEN_API_KEY"},
	{ID: "nebius", KeyName: "NEBIUS_API_KEY"},
	{ID: "chutes", KeyName: "CHUTES_API_KEY"},
	{ID: "venice", KeyName: "VENICE_API_KEY"},
	{ID: "synthetic", KeyName: "SYNTHETIC_API_KEY"},
	{ID: "vercel", KeyName: "AI_GATEWAY_API_KEY"},
	{ID: "opencode-zen", KeyName: "OPENCODE_API_KEY"},
	{ID: "huggingface", KeyName: "HF_TOKEN"},
}

// The providers that are not in the catalogue.
const (
	Local  = "local"  // whichever server on this machine has the model
	Custom = "custom" // the URL given for this run
)

// CustomKey is the variable that holds the key for Custom.
const CustomKey = "SMOL_API_KEY"

var catalogue = sync.OnceValue(func() map[string]catwalk.Provider {
	all := map[string]catwalk.Provider{}
	for _, p := range embedded.GetAll() {
		all[string(p.ID)] = p
	}
	return all
})
