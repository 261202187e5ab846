package model

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"charm.land/catwalk/pkg/catwalk"
	"charm.land/catwalk/pkg/embedded"
)

// facts are what is known of a model: from the catalogue, a relative there, its provider, or its refusals.
type facts struct {
	window    int  // tokens
	maxOutput int  // tokens; 0 if unknown
	confirmed bool // the window is the model's own, and neither a relative's nor missing
	images    bool
	price     price

	thinks          bool
	levels          []string // as the provider names them; none if it takes a budget, or is unknown
	usualLevel      string
	canStopThinking bool

	// Learned from refusals.
	refusesOff           bool
	refusesUsage         bool  // the field stream_options
	needsReasoning       bool  // on every message that has calls
	reasoningRefusedUpTo int64 // the time of the latest message whose reasoning is left out
}

// price is in US dollars for a million tokens.
type price struct {
	known                          bool
	in, out, cacheRead, cacheWrite float64
	longAbove                      int // a prompt of more tokens doubles the price of input, and adds half to that of output
}

var catalogue = sync.OnceValue(func() map[string]catwalk.Provider {
	all := map[string]catwalk.Provider{}
	for _, p := range embedded.GetAll() {
		all[string(p.ID)] = p
	}
	return all
})

// lookUp finds a model on its provider's page of the catalogue, or else takes after its nearest relative there.
func lookUp(page []catwalk.Model, id string) facts {
	i := slices.IndexFunc(page, func(entry catwalk.Model) bool { return entry.ID == id })
	if i < 0 { // Claude's names also work without their date
		i = slices.IndexFunc(page, func(entry catwalk.Model) bool { return strings.HasPrefix(entry.ID, id+"-202") })
	}
	if i >= 0 {
		return factsOf(page[i])
	}
	return takeAfter(page, id)
}

// takeAfter returns what a model that is not on the page probably has in common with its nearest relative there.
func takeAfter(page []catwalk.Model, id string) facts {
	relative, found := nearestRelative(page, id)
	if !found {
		return facts{thinks: true, images: true}
	}
	guess := factsOf(relative)
	guess.confirmed = false
	guess.price = price{}
	guess.images = true // a refusal corrects this, but nothing would correct the opposite
	// Newer models tend to lose the lowest levels.
	guess.canStopThinking = false
	guess.levels = slices.DeleteFunc(slices.Clone(guess.levels), func(level string) bool {
		return level == "none" || level == "minimal"
	})
	return guess
}

func factsOf(entry catwalk.Model) facts {
	return facts{
		window: int(entry.ContextWindow), maxOutput: int(entry.DefaultMaxTokens), confirmed: true,
		images: entry.SupportsImages, price: priceOf(entry),
		thinks: entry.CanReason, levels: entry.ReasoningLevels, usualLevel: entry.DefaultReasoningEffort,
		canStopThinking: slices.Contains(entry.ReasoningLevels, "none"),
	}
}

// priceOf sorts out the catalogue's two cache prices, which are not in the same
// order for every model: reading is the one below the input price.
func priceOf(entry catwalk.Model) price {
	p := price{known: true, in: entry.CostPer1MIn, out: entry.CostPer1MOut, cacheRead: entry.CostPer1MIn}
	p.cacheWrite = max(p.in, entry.CostPer1MInCached)
	for _, cached := range []float64{entry.CostPer1MInCached, entry.CostPer1MOutCached} {
		if cached > 0 {
			p.cacheRead = min(p.cacheRead, cached)
		}
	}
	return p
}

// A correction adds what the catalogue does not say, or says wrongly, for the models whose provider/id matches.
type correction struct {
	ref   *regexp.Regexp
	apply func(*facts)
}

// longPrompt is the size above which OpenAI charges more for the whole request.
const longPrompt = 272_000

var corrections = sync.OnceValue(func() []correction {
	return []correction{
		{
			regexp.MustCompile(`claude-(3|[a-z]+-4|(opus|sonnet)-5$)`),
			func(f *facts) { f.canStopThinking = true },
		},
		{
			// These think unless they are told not to.
			regexp.MustCompile(`^(deepseek/|gemini/gemini-2\.5-flash|moonshot/kimi-k2\.[56]|` +
				`(zai|zhipu)/glm-(4|5(\.[12])?(-|$)))`),
			func(f *facts) {
				f.canStopThinking = true
				f.usualLevel = "medium"
			},
		},
		{
			regexp.MustCompile(`^(moonshot/kimi-k3|(zai|zhipu)/glm-5\.[2-9])`),
			func(f *facts) {
				f.levels = []string{"low", "high", "max"}
				f.usualLevel = "high"
			},
		},
		{
			// The window ends where the higher price begins, unless the user sets a larger one.
			regexp.MustCompile(`^openai/gpt-(5\.[4-9]|[6-9])`),
			func(f *facts) {
				if f.window > 1_000_000 {
					f.window = longPrompt
					f.price.longAbove = longPrompt
				}
			},
		},
	}
})

func (f *facts) correct(ref string) {
	for _, c := range corrections() {
		if c.ref.MatchString(ref) {
			c.apply(f)
		}
	}
}
