package ingest

import (
	"context"

	"smol/sessions/store"
)

// A Chooser picks sessions from the store once it is up to date.
type Chooser func(*store.Catalog) ([]*store.Session, error)

// Forget erases sessions. They leave no trace in the file's bytes, and are never read again.
func (in *Ingester) Forget(ctx context.Context, choose Chooser) error {
	return in.changeSessions(ctx, choose, func(w *store.Writer, t *store.Transcript, chosen bool) {
		switch {
		case chosen:
			erase(w, t)
			w.Forget(store.Digest(t.Host, t.ID))
		case t.Messages == 0 && t.State == store.Live: // It may still name what is being forgotten.
			erase(w, t)
		}
	})
}

// erase removes a transcript for good. Until the store is scrubbed, its bytes may still lie in the file.
func erase(w *store.Writer, t *store.Transcript) {
	w.Remove(t)
	w.RequestScrub()
	if t.State == store.Live {
		w.Save(store.Transcript{Number: t.Number, SourceKey: t.SourceKey, StoreKey: t.StoreKey, Stamp: t.Stamp, State: store.Ignored})
	}
}

// Restore shows hidden sessions again, as if their host had expired them.
func (in *Ingester) Restore(ctx context.Context, choose Chooser) error {
	return in.changeSessions(ctx, choose, func(w *store.Writer, t *store.Transcript, chosen bool) {
		if chosen && t.State == store.Hidden {
			kept := *t
			kept.State, kept.HiddenAt = store.Kept, 0
			w.Save(kept)
		}
	})
}

// changeSessions calls change for every transcript, unless no session is chosen.
func (in *Ingester) changeSessions(ctx context.Context, choose Chooser, change func(*store.Writer, *store.Transcript, bool)) error {
	_, err := in.run(ctx, task{change: func(r *run, catalog *store.Catalog) error {
		sessions, err := choose(catalog)
		if err != nil || len(sessions) == 0 {
			return err
		}
		chosen := map[*store.Session]bool{}
		for _, s := range sessions {
			chosen[s] = true
		}
		for number, t := range catalog.Transcripts {
			change(r.writer, t, chosen[catalog.SessionOf[number]])
		}
		return nil
	}})
	return err
}
