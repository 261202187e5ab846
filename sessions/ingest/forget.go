package ingest

import (
	"context"

	"smol/sessions/store"
)

// Forget brings the store up to date, and erases the sessions that choose picks from it. They leave
// no trace in the file's bytes, and are never read again.
func (in *Ingester) Forget(ctx context.Context, choose func(*store.Catalog) ([]*store.Session, error)) error {
	_, err := in.run(ctx, nil, func(r *run, catalog *store.Catalog) error {
		sessions, err := choose(catalog)
		if err != nil {
			return err
		}
		chosen := map[*store.Session]bool{}
		for _, s := range sessions {
			chosen[s] = true
		}
		for number, t := range catalog.Transcripts {
			switch {
			case chosen[catalog.SessionOf[number]]:
				r.erase(t)
				r.writer.Forget(store.Digest(t.Host, t.ID))
			case t.Messages == 0 && t.State == store.Live: // It may still name what is being forgotten.
				r.erase(t)
			}
		}
		return nil
	})
	return err
}

// erase removes a transcript for good. Until the store is scrubbed, its bytes may still lie in the file.
func (r *run) erase(t *store.Transcript) {
	r.writer.Remove(t)
	r.writer.RequestScrub()
	if t.State == store.Live {
		r.writer.Save(store.Transcript{
			Number: t.Number, SourceKey: t.SourceKey, StoreKey: t.StoreKey, Stamp: t.Stamp + r.plan.exclusions, State: store.Ignored,
		})
	}
}
