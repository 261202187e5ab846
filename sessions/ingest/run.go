package ingest

import (
	"context"

	"smol/internal/keys"
	"smol/sessions/store"
)

// A run is one round of ingesting, under the store's lock.
type run struct {
	task      task
	ingester  *Ingester
	plan      *plan
	writer    *store.Writer
	keys      *knownKeys
	forgotten map[string]bool
	idle      chan struct{} // holds a token once the writer has had to wait for the readers
	read      int
	setAside  bool // a transcript was replaced, and its new version is still to be read
}

func (in *Ingester) run(ctx context.Context, t task) (Report, error) {
	select {
	case in.running <- struct{}{}:
		defer func() { <-in.running }()
	case <-ctx.Done():
		return Report{}, ctx.Err()
	}
	p, err := in.scan(ctx, t.upgrade)
	if err != nil {
		return Report{}, err
	}
	r := &run{task: t, ingester: in, plan: p}
	defer func() { r.plan.close() }()
	if t.change != nil || t.rebuild || !p.idle() || !hasSummary(in.env) && len(p.catalog.Sessions) > 0 {
		err = r.execute(ctx)
	}
	r.plan.settings.projects.save(ctx)
	report := r.plan.report()
	report.Read = r.read
	return report, err
}

func (r *run) execute(ctx context.Context) (err error) {
	r.writer, err = r.ingester.store.Write(ctx)
	if err != nil {
		return err
	}
	defer r.writer.Close()
	if r.task.rebuild {
		r.writer.ResetIndex()
		if err := r.writer.Commit(); err != nil {
			return err
		}
	}
	steps := []func(context.Context) error{r.prepare, r.dropSummary, r.reindex, r.readSources, r.upgradeKept, r.cleanUp, r.summarise}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// prepare loads what only a run that writes needs, now that no other process can change it.
func (r *run) prepare(ctx context.Context) (err error) {
	r.keys = &knownKeys{env: r.ingester.env, own: keys.Redactor(r.ingester.env)}
	r.forgotten, err = r.writer.Forgotten()
	if err != nil {
		return err
	}
	current, err := r.ingester.store.Catalog(ctx)
	if err == nil && current != r.plan.catalog { // Another process wrote meanwhile.
		return r.rescan(ctx)
	}
	return err
}

func (r *run) rescan(ctx context.Context) error {
	r.plan.settings.projects.save(ctx)
	p, err := r.ingester.scan(ctx, r.task.upgrade)
	if err != nil {
		return err
	}
	r.plan.close()
	r.plan = p
	return nil
}

// readSources takes in the plan's jobs. Only then does it note which transcripts have gone, since one
// that was begun anew is a sign that its whole store was cleared.
func (r *run) readSources(ctx context.Context) error {
	if err := r.ingest(ctx, r.plan.jobs); err != nil {
		return err
	}
	if r.setAside {
		if err := r.rescan(ctx); err != nil {
			return err
		}
		if err := r.ingest(ctx, r.plan.jobs); err != nil {
			return err
		}
	}
	for _, t := range r.plan.missing {
		r.writer.Save(t)
	}
	for _, t := range r.plan.stale {
		r.writer.Remove(t)
	}
	return r.writer.Commit()
}

// cleanUp drops the copies of what has moved, now that every transcript has been seen, and scrubs the file.
func (r *run) cleanUp(ctx context.Context) error {
	catalog, err := r.ingester.store.Catalog(ctx)
	if err != nil {
		return err
	}
	for _, t := range catalog.Moved {
		r.writer.Remove(t)
	}
	if r.task.change != nil {
		r.writer.Fail(r.task.change(r, catalog))
	}
	if err := r.writer.Commit(); err != nil {
		return err
	}
	catalog, err = r.ingester.store.Catalog(ctx)
	// Scrubbing rewrites the whole file, so an upgrade does it once, after its last step.
	if err != nil || !catalog.NeedsScrub || r.plan.postponed > 0 && r.task.change == nil {
		return err
	}
	return r.writer.Scrub(ctx)
}
