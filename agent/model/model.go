// Package model finds language models and talks to them: hosted providers from
// the catwalk catalogue, servers on this machine, and any compatible URL. A key
// is sent to its own provider and nowhere else.
//
// A request runs one way:
//
//	Ask ─▶ turns ─▶ wire.send ─▶ events ─▶ wire.read ─▶ draft ─▶ history.Message
//
// A wire is one provider API, and has a file of its own. What a provider sent
// beside the text is kept with each block, and goes back to the same model unchanged.
package model

import (
	"cmp"
	"net/http"
	"slices"
	"sync"

	"smol/agent/history"
)

// MinContext is the smallest context window that the agent works in, in tokens.
const MinContext = 16_000

// Levels are the thinking levels, lowest first. A model has some of them.
var Levels = []string{"off", "minimal", "low", "medium", "high", "xhigh", "max"}

// Model is one model of one provider. It is safe for concurrent use.
type Model struct {
	Provider string
	ID       string
	Server   string // for a local model, the program that serves it
	Borrowed string // the project's .env file that its key comes from, if it does

	api      string
	url, key string
	dialect  dialect
	http     *http.Client

	mu    sync.Mutex
	known facts
}

// Ref is the name by which a model is chosen.
func (m *Model) Ref() string { return m.Provider + "/" + m.ID }

// facts returns what is known of the model now.
func (m *Model) facts() facts {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.known
}

func (m *Model) learn(change func(*facts)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change(&m.known)
}

// Context is the size of the context window in tokens, or 0 until Measure has found it.
func (m *Model) Context() int { return m.facts().window }

// Price is the cost of a million tokens read and written, in US dollars. Both are 0 unless it is Priced.
func (m *Model) Price() (in, out float64) {
	price := m.facts().price
	return price.in, price.out
}

// Priced reports whether the model's price is known.
func (m *Model) Priced() bool { return m.facts().price.known }

// Levels are the thinking levels that the model has.
func (m *Model) Levels() []string {
	known := m.facts()
	switch {
	case !known.thinks:
		return Levels[:1]
	case len(known.levels) == 0:
		return []string{"off", "low", "medium", "high"}
	}
	return slices.DeleteFunc(slices.Clone(Levels), func(level string) bool {
		return level != "off" && !slices.Contains(known.levels, level)
	})
}

// Level is the model's nearest level at or above wanted; if none is wanted, its usual one.
func (m *Model) Level(wanted string) string {
	rank := slices.Index(Levels, cmp.Or(wanted, m.facts().usualLevel))
	levels := m.Levels()
	for _, level := range levels {
		if slices.Index(Levels, level) >= rank {
			return level
		}
	}
	return levels[len(levels)-1]
}

// effort is the level to ask a provider for: one of the Levels, "none" to switch thinking off, or "" to
// leave it to the provider. A model that cannot stop thinking is asked for its lowest level in place of off.
func (m *Model) effort(wanted string) string {
	known := m.facts()
	switch level := m.Level(wanted); {
	case level != "off":
		return level
	case !known.thinks || known.refusesOff:
		return ""
	case known.canStopThinking:
		return "none"
	case len(known.levels) > 0:
		return m.Level("minimal")
	}
	return ""
}

// bill fills in the total and, unless the provider has told it, the cost.
func (m *Model) bill(u *history.Usage) {
	u.Total = u.Input + u.Output + u.CacheRead + u.CacheWrite
	if u.Cost.Total > 0 {
		return
	}
	price := m.facts().price
	input := float64(u.Input)*price.in + float64(u.CacheRead)*price.cacheRead + float64(u.CacheWrite)*price.cacheWrite
	output := float64(u.Output) * price.out
	if price.longAbove > 0 && u.Total-u.Output > price.longAbove {
		input *= 2
		output *= 1.5
	}
	u.Cost.Total = (input + output) / 1e6
	u.Cost.Unknown = !price.known && u.Total > 0
}
