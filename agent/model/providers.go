package model

import (
	"cmp"
	"strings"

	"charm.land/catwalk/pkg/catwalk"
)

// Provider is a service that runs models. In config.json it adds one, or moves a known one to a gateway.
type Provider struct {
	ID      string `json:"-"`
	KeyName string `json:"key"` // the variable that holds its key
	URL     string `json:"url"`
	API     string `json:"api"`     // one of APIs; empty for chat
	Context int    `json:"context"` // the window of all its models, if not their own

	defaultModel string            // empty for a provider of the user's own
	uncatalogued bool              // the models on its page of the catalogue are gone, so only it can list them
	commonKey    bool              // its variable is often set for other programs
	apiByFamily  map[string]string // for the families that it serves on another API
	dialect      dialect
}

// A dialect is how a provider's chat wire differs from OpenAI's.
type dialect struct {
	thinkingSwitch  bool // thinking is switched by a field of that name, and a level is only for a model that has levels
	reasoningObject bool // the level goes into an object named reasoning
	cacheMarks      bool // Claude gets Anthropic's cache marks
	needsReasoning  bool // DeepSeek and Kimi are refused a call without reasoning_content
	refusesContent  bool // reasoning_content is refused, even the model's own
}

// hosted lists the providers, in the order in which a default is sought. It stands beside
// the catalogue so that looking for keys does not load that. An empty URL is the catalogue's.
var hosted = []Provider{
	{
		ID: "anthropic", KeyName: "ANTHROPIC_API_KEY", defaultModel: "claude-sonnet-4-6",
		API: "anthropic", URL: "https://api.anthropic.com",
	},
	{
		ID: "openai", KeyName: "OPENAI_API_KEY", defaultModel: "gpt-5.6-sol",
		API: "responses", URL: "https://api.openai.com/v1",
	},
	{
		ID: "gemini", KeyName: "GEMINI_API_KEY", defaultModel: "gemini-3.1-pro-preview-customtools",
		API: "gemini", URL: "https://generativelanguage.googleapis.com",
	},
	{
		ID: openRouter, KeyName: "OPENROUTER_API_KEY", defaultModel: "anthropic/claude-sonnet-4.6",
		dialect: dialect{reasoningObject: true, cacheMarks: true},
	},
	{ID: "xai", KeyName: "XAI_API_KEY", defaultModel: "grok-4.5"},
	{
		ID: "deepseek", KeyName: "DEEPSEEK_API_KEY", defaultModel: "deepseek-v4-pro",
		dialect: dialect{thinkingSwitch: true, needsReasoning: true},
	},
	{
		ID: "groq", KeyName: "GROQ_API_KEY", defaultModel: "openai/gpt-oss-120b",
		uncatalogued: true, dialect: dialect{refusesContent: true},
	},
	{ID: "cerebras", KeyName: "CEREBRAS_API_KEY", defaultModel: "gpt-oss-120b", dialect: dialect{refusesContent: true}},
	{
		ID: "moonshot", KeyName: "MOONSHOT_API_KEY", defaultModel: "kimi-k3",
		dialect: dialect{thinkingSwitch: true, needsReasoning: true},
	},
	{ID: "kimi-coding", KeyName: "KIMI_CODING_API_KEY", defaultModel: "kimi-for-coding", API: "anthropic"},
	{ID: "minimax", KeyName: "MINIMAX_API_KEY", defaultModel: "MiniMax-M2.7", API: "anthropic"},
	{ID: "zai", KeyName: "ZAI_API_KEY", defaultModel: "glm-5.3", dialect: dialect{thinkingSwitch: true}},
	{ID: "zhipu", KeyName: "ZHIPU_API_KEY", defaultModel: "glm-5.3", dialect: dialect{thinkingSwitch: true}},
	{ID: "fireworks", KeyName: "FIREWORKS_API_KEY", defaultModel: "accounts/fireworks/models/kimi-k3"},
	{ID: "baseten", KeyName: "BASETEN_API_KEY", defaultModel: "moonshotai/Kimi-K3"},
	{ID: "nebius", KeyName: "NEBIUS_API_KEY", defaultModel: "moonshotai/Kimi-K2.5"},
	{ID: "chutes", KeyName: "CHUTES_API_KEY", defaultModel: "moonshotai/Kimi-K2.6-TEE"},
	{ID: "venice", KeyName: "VENICE_API_KEY", defaultModel: "claude-fable-5", dialect: dialect{cacheMarks: true}},
	{ID: "synthetic", KeyName: "SYNTHETIC_API_KEY", defaultModel: "syn:large:text"},
	{
		ID: "vercel", KeyName: "AI_GATEWAY_API_KEY", defaultModel: "anthropic/claude-sonnet-4.6",
		apiByFamily: map[string]string{"claude": "anthropic"},
	},
	{
		ID: "opencode-zen", KeyName: "OPENCODE_API_KEY", defaultModel: "claude-sonnet-4-6",
		dialect: dialect{needsReasoning: true},
		apiByFamily: map[string]string{
			"claude": "anthropic", "gemini": "gemini", "gpt": "responses", "grok": "responses", "muse": "responses",
		},
	},
	{ID: "huggingface", KeyName: "HF_TOKEN", defaultModel: "moonshotai/Kimi-K2.7-Code", commonKey: true},
}

const openRouter = "openrouter"

// The providers that are not in the catalogue.
const (
	Local  = "local"  // whichever server on this machine has the model
	Custom = "custom" // the URL given for this run
)

// CustomKey is the variable that holds the key for Custom.
const CustomKey = "SMOL_API_KEY"

func (p Provider) isHosted() bool { return p.defaultModel != "" }

func (p Provider) needsKey() bool { return p.KeyName != "" && p.ID != Custom }

// page returns p's models in the catalogue.
func (p Provider) page() []catwalk.Model {
	if !p.isHosted() || p.uncatalogued {
		return nil
	}
	return catalogue()[p.ID].Models
}

func (p Provider) apiFor(id string) string {
	if p.API == "" && p.apiByFamily != nil {
		return cmp.Or(p.apiByFamily[parseName(id).family()], "chat")
	}
	return cmp.Or(p.API, "chat")
}

// address is the URL that a wire's paths are appended to. It ends in the API's version.
func (p Provider) address(api string) string {
	address := p.URL
	if address == "" {
		address = catalogue()[p.ID].APIEndpoint
	}
	address = strings.TrimRight(address, "/")
	bareHost := strings.Count(address, "/") == 2
	switch {
	case strings.HasSuffix(address, "/v1"), strings.HasSuffix(address, "/v1beta"):
		return address
	case api == "gemini":
		return address + "/v1beta"
	case api == "anthropic", bareHost:
		return address + "/v1"
	}
	return address
}

// makersName turns a gateway's anthropic/claude-opus-4.6 into claude-opus-4-6.
func makersName(id string) string {
	if name, isClaude := strings.CutPrefix(id, "anthropic/"); isClaude {
		return strings.ReplaceAll(name, ".", "-")
	}
	return id
}

// factsAbout returns what is known of one of p's models without asking.
func (p Provider) factsAbout(id string) facts {
	known := lookUp(p.page(), id)
	switch maker := wires[p.apiFor(id)].maker; {
	case maker == "":
	case !p.isHosted(): // probably a gateway to that maker
		known = takeAfter(catalogue()[maker].Models, id)
	case p.apiByFamily != nil: // the catalogue has the levels of the gateway's chat wire
		if original := lookUp(catalogue()[maker].Models, makersName(id)); original.window > 0 {
			known.levels, known.canStopThinking = original.levels, original.canStopThinking
		}
	}
	if known.window > 0 {
		known.correct(p.ID + "/" + id)
	}
	if p.ID == Local {
		known.price.known = true
	}
	if p.Context > 0 {
		known.window = p.Context
		known.confirmed = true
	}
	return known
}
