package ingest

import (
	"slices"
	"time"

	"smol/sessions/store"
)

// Sessions that vanish together were cleaned up, not deleted one by one: manySessions of them, or
// severalSessions if they outnumber what is left.
const (
	manySessions    = 5
	severalSessions = 3
)

// classifyMissing finds the transcripts that have left the stores, which are given by their keys.
func (p *plan) classifyMissing(stores map[string]hostStore, now time.Time) {
	gone := map[string][]*store.Transcript{}
	remaining := map[string]int{}
	for key, t := range p.catalog.BySource {
		switch {
		case t.State == store.Kept || t.State == store.Hidden:
		case p.listed[key] != "":
			remaining[t.StoreKey]++
		default:
			gone[t.StoreKey] = append(gone[t.StoreKey], t)
		}
	}
	for storeKey, all := range gone {
		from, listed := stores[storeKey]
		if !listed { // It cannot be read just now, or is no longer looked at.
			continue
		}
		deleted := p.deletedByUser(from, all, remaining[storeKey], now)
		for _, t := range all {
			if t.Messages == 0 {
				p.stale = append(p.stale, t)
				continue
			}
			missing := *t
			missing.State = store.Kept
			missing.Stamp, missing.Asking = "", ""
			if slices.Contains(deleted, t) {
				missing.State, missing.HiddenAt = store.Hidden, now.UnixMilli()
			}
			p.missing = append(p.missing, missing)
		}
	}
}

// deletedByUser returns those of a store's vanished transcripts for which there is good evidence that
// the user deleted that very session. A subagent's transcript follows its session.
func (p *plan) deletedByUser(from hostStore, gone []*store.Transcript, remaining int, now time.Time) (deleted []*store.Transcript) {
	retention := from.Retention()
	if from.added || remaining == 0 || retention.MaxCount > 0 && remaining+len(gone) >= retention.MaxCount {
		return nil
	}
	expiry := retention.MaxAge - retention.MaxAge/15 // A host may count whole days, or from another moment.
	for _, t := range gone {
		session := p.catalog.SessionOf[t.Number]
		age := now.Sub(time.UnixMilli(min(t.Modified, t.Updated)))
		if session != nil && session.ID == t.ID && (retention.MaxAge == 0 || age < expiry) {
			deleted = append(deleted, t)
		}
	}
	if len(deleted) >= manySessions || len(deleted) >= severalSessions && len(deleted) > remaining {
		return nil
	}
	return deleted
}
