// Package model finds language models and talks to them: hosted providers from
// the catwalk catalogue, servers on this machine, and any compatible URL. A key
// is sent to its own provider and nowhere else.
package model

import (
	"cmp"
	"net/http"
	"slices"
	"sync/atomic"

	"charm.land/catwalk/pkg/catwalk"

	"smol/agent/history"
)

// MinContext is the smallest context window that the agent works in, in tokens.
const MinContext = 16_000

// Levels are the thinking levels, lowest first. A model has some of them.
var Levels = []string{"off", "minimal", "low", "medium", "high", "xhigh", "max"}

// Model is one model of one provider.
type Model struct {
	Provider string
	ID       string
	Server   string // for a local model, the program that serves it
	Borrowed string // the project's .env file that its key comes from, if it does

	spec     catwalk.Model
	api      string
	url, key string
	http     *http.Client
	context  atomic.Int64
}

// Ref is the name by which a model is chosen.
func (m *Model) Ref() string { return m.Provider + "/" + m.ID }

// Context is the size of the context window in tokens, or 0 until Measure has found it.
func (m *Model) Context() int { return int(m.context.Load()) }

// Price is the cost of a million tokens read and written, in US dollars.
func (m *Model) Price() (in, out float64) { return m.spec.CostPer1MIn, m.spec.CostPer1MOut }

// Levels are the thinking levels that the model has.
func (m *Model) Levels() []string {
	switch {
	case !m.spec.CanReason:
		return Levels[:1]
	case len(m.spec.ReasoningLevels) == 0:
		return []string{"off", "low", "medium", "high"}
	}
	return slices.DeleteFunc(slices.Clone(Levels), func(level string) bool {
		return level != "off" && !slices.Contains(m.spec.ReasoningLevels, level)
	})
}

// Level is the model's nearest level at or above wanted; if none is wanted, its usual one.
func (m *Model) Level(wanted string) string {
	rank, levels := slices.Index(Levels, cmp.Or(wanted, m.spec.DefaultReasoningEffort)), m.Levels()
	for _, level := range levels {
		if slices.Index(Levels, level) >= rank {
			return level
		}
	}
	return levels[len(levels)-1]
}

// bill fills in the total and the cost. The catalogue's two cache prices are
// not in the same order for every model: reading is the one below the input price.
func (m *Model) bill(u *history.Usage) {
	in, out := m.Price()
	read, write := in, max(in, m.spec.CostPer1MInCached)
	for _, price := range []float64{m.spec.CostPer1MInCached, m.spec.CostPer1MOutCached} {
		if price > 0 {
			read = min(read, price)
		}
	}
	u.Total = u.Input + u.Output + u.CacheRead + u.CacheWrite
	u.Cost.Total = (float64(u.Input)*in + float64(u.Output)*out + float64(u.CacheRead)*read + float64(u.CacheWrite)*write) / 1e6
}
