package ingest

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"smol/internal/secrets"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

// needsRewriting reports whether the archive's text must be brought up to date even if its source is gone.
func needsRewriting(t *store.Transcript) bool {
	return t.State != store.Ignored && (t.LacksRefs || t.SecretsVersion < secrets.Version)
}

// isOutdated reports whether reading a source from its beginning would give more, or keep out more.
func isOutdated(t *store.Transcript, source transcript.Source) bool {
	return t.State != store.Ignored && t.ReaderVersion < source.Store.Version || needsRewriting(t)
}

// chooseUpgrades plans for outdated transcripts of about so many messages, the latest first. Text of
// format 1 is always chosen, since it cannot be searched before, and so is what costs nothing.
func (p *plan) chooseUpgrades(messages int) {
	var outdated []*store.Transcript
	for number, t := range p.catalog.Transcripts {
		if p.rereads[number] != nil || needsRewriting(t) {
			outdated = append(outdated, t)
		}
		if t.Unindexed {
			p.unindexed = append(p.unindexed, t)
		}
	}
	slices.SortFunc(outdated, func(a, b *store.Transcript) int { return cmp.Compare(b.Number, a.Number) })
	for _, t := range outdated {
		urgent := t.LacksRefs || t.Messages == 0 && needsRewriting(t)
		if messages <= 0 && !urgent {
			p.postponed++
			continue
		}
		messages -= t.Messages
		p.upgrades = append(p.upgrades, t)
		if j := p.rereads[t.Number]; j != nil {
			p.jobs = append(p.jobs, j)
		}
	}
}

// reindex indexes the text that the index lacks, but for that of format 1, which is upgraded instead.
func (r *run) reindex(ctx context.Context) error {
	var jobs []*job
	for _, t := range r.plan.unindexed {
		if !t.LacksRefs {
			jobs = append(jobs, &job{old: t, kind: indexJob})
		}
	}
	if len(jobs) == 0 {
		return nil
	}
	slices.SortFunc(jobs, func(a, b *job) int { return cmp.Compare(a.old.Number, b.old.Number) }) // FTS5 is quickest in this order.
	if err := r.ingest(ctx, jobs); err != nil {
		return err
	}
	problems := r.plan.problems
	err := r.rescan(ctx)
	for _, problem := range problems {
		r.plan.addProblem(problem)
	}
	return err
}

// upgradeKept rewrites from the archive's own text the chosen transcripts that could not be read again.
func (r *run) upgradeKept(ctx context.Context) error {
	catalog, err := r.ingester.store.Catalog(ctx)
	if err != nil {
		return err
	}
	var jobs []*job
	for _, chosen := range slices.Backward(r.plan.upgrades) {
		if t := catalog.Transcripts[chosen.Number]; t != nil && needsRewriting(t) {
			r.plan.settings.projects.observe(t.Project)
			jobs = append(jobs, &job{old: t, kind: rewriteJob})
		}
	}
	return r.ingest(ctx, jobs)
}

// readArchived takes the job's messages from the archive. It first makes sure that they can all be read:
// a damaged transcript must fail before any of it is written, so that the others go on.
func (b *builder) readArchived(ctx context.Context) error {
	if err := b.run.writer.EachMessage(ctx, b.job.old, func(store.Message) {}); err != nil {
		return err
	}
	if b.job.kind == indexJob {
		return b.run.writer.EachMessage(ctx, b.job.old, b.encode)
	}
	return b.replay(ctx)
}

// replay sends the builder the archive's own copy of its transcript. The parts of a long message are
// joined first, since a secret may lie across two.
func (b *builder) replay(ctx context.Context) error {
	old := b.job.old
	b.useKeysOf(old.Project)
	var whole transcript.Message
	var parts []string
	flush := func() {
		if len(parts) == 0 {
			return
		}
		whole.Text = strings.Join(parts, "")
		if old.LacksRefs {
			whole.Refs = transcript.RefsOfText(whole.Kind, whole.Text)
		}
		b.append(b.cleaner.message(whole))
	}
	err := b.run.writer.EachMessage(ctx, old, func(m store.Message) {
		if !m.Continued {
			flush()
			whole, parts = m.Message, parts[:0]
		}
		parts = append(parts, m.Text)
	})
	flush()
	return err
}

// replayed describes a transcript after replay.
func (b *builder) replayed() *store.Transcript {
	t := *b.job.old
	t.Title = b.cleaner.line(t.Title)
	t.Totals = b.totals
	t.SecretsVersion = secrets.Version
	t.LacksRefs, t.Unindexed = false, false
	return &t
}
