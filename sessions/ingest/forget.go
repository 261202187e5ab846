package ingest

import (
	"context"

	"smol/sessions/store"
)

// A Chooser picks sessions from the store once it is up to date.
type Chooser func(*store.Catalog) ([]*store.Session, error)

// Forget erases sessions. They leave no trace in the file's bytes, and are never read again.
func (in *Ingester) Forget(ctx context.Context, choose Chooser) error {
	return in.changeSessions(ctx, choose, func(w *store.Writer, t *store.Transcript) {
		w.Remove(t)
		w.RequestScrub()
		w.Forget(store.Digest(t.Host, t.ID))
		if t.State == store.Live { // The host still has the transcript; with its stamp kept, scans pass over it.
			w.Save(store.Transcript{Number: t.Number, SourceKey: t.SourceKey, StoreKey: t.StoreKey, Stamp: t.Stamp, State: store.Ignored})
		}
	})
}

// Restore shows hidden sessions again, as if their host had expired them.
func (in *Ingester) Restore(ctx context.Context, choose Chooser) error {
	return in.changeSessions(ctx, choose, func(w *store.Writer, t *store.Transcript) {
		if t.State == store.Hidden {
			kept := *t
			kept.State, kept.HiddenAt = store.Kept, 0
			w.Save(kept)
		}
	})
}

// changeSessions calls change for every transcript of the chosen sessions.
func (in *Ingester) changeSessions(ctx context.Context, choose Chooser, change func(*store.Writer, *store.Transcript)) error {
	_, err := in.run(ctx, task{change: func(r *run, catalog *store.Catalog) error {
		sessions, err := choose(catalog)
		if err != nil {
			return err
		}
		chosen := map[*store.Session]bool{}
		for _, s := range sessions {
			chosen[s] = true
		}
		for number, t := range catalog.Transcripts {
			if chosen[catalog.SessionOf[number]] {
				change(r.writer, t)
			}
		}
		return nil
	}})
	return err
}
