package ingest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"hash/crc32"
	"path/filepath"
	"strings"
	"sync"

	"smol/internal/secrets"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

// A part is some of what must be written for one transcript.
type part struct {
	from  int // the number of the first message that this read replaces
	batch store.Batch

	// The last part has these too.
	transcript        *store.Transcript
	bookmark, skipped string
}

// A bookmark is where the next read of a transcript begins.
type bookmark struct {
	Cursor transcript.Cursor
	Totals store.Totals
}

var errIgnored = errors.New("forgotten or excluded")

// An excludedError is errIgnored with the digest of the exclusion that caused it, and the folder that it covers.
type excludedError struct{ rule, folder string }

func (excludedError) Error() string { return errIgnored.Error() }
func (excludedError) Unwrap() error { return errIgnored }

// A builder turns what is new in one transcript into parts. It is the transcript.Sink of one read.
type builder struct {
	job     *job
	run     *run
	cleaner cleaner
	encoder *store.Encoder
	stop    context.CancelCauseFunc
	stopped <-chan struct{}

	cursor   transcript.Cursor
	totals   store.Totals
	from     int
	bookmark string
	overlap  overlap

	folder    string           // the latest whose keys the cleaner was given
	pastMarks func() pastMarks // read on first use
}

// build reads the job's transcript and sends its parts to the job.
func (r *run) build(ctx context.Context, j *job, encoder *store.Encoder) (err error) {
	defer func() {
		if fault := recover(); fault != nil { // One strange file must not end the server.
			err = transcript.FaultError(fault)
		}
	}()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	b := &builder{job: j, run: r, cleaner: cleaner{r.keys.own, r.keys.own}, encoder: encoder, stop: stop, stopped: ctx.Done()}
	b.pastMarks = sync.OnceValue(func() pastMarks { return b.loadMarks(ctx) })
	b.Restart()
	if j.kind == readJob {
		err = b.read(ctx)
	} else {
		err = b.readArchived(ctx)
	}
	if err := cmp.Or(context.Cause(ctx), err); err != nil {
		return err
	}
	skipped, _ := json.Marshal(b.cleaner.counts(b.cursor.Skipped)) // It holds only strings and numbers.
	t := b.describe()
	if t.Messages == 0 { // No session lists it, so Forget could not reach what it names.
		t.ID, t.Parent = "", ""
		t.Project, t.Title = "", ""
		b.bookmark = ""
	}
	b.send(part{batch: encoder.Finish(t), transcript: t, bookmark: b.bookmark, skipped: string(skipped)})
	return context.Cause(ctx)
}

func (b *builder) read(ctx context.Context) error {
	if old := b.job.old; old != nil && old.State != store.Ignored && !isOutdated(old, b.job.source) {
		if err := b.resume(); err != nil {
			return err
		}
	}
	if err := b.job.source.Read(ctx, &b.cursor, b); err != nil {
		return err
	}
	return b.loss(ctx)
}

// resume goes on from the bookmark, if there is one.
func (b *builder) resume() error {
	saved, err := b.run.writer.Bookmark(b.job.old.Number)
	if err != nil || len(saved) == 0 {
		return err
	}
	var mark bookmark
	if err := json.Unmarshal(saved, &mark); err != nil {
		return err
	}
	b.cursor, b.totals = mark.Cursor, mark.Totals
	b.from = b.totals.Messages + 1
	return b.encoder.Resume(b.run.writer, b.job.old, b.totals.Messages)
}

func (b *builder) Restart() {
	b.encoder.Reset(b.job.kind == indexJob)
	b.totals = store.Totals{}
	b.from = 1
}

func (b *builder) Settle(cursor transcript.Cursor) {
	cursor.Title, cursor.Branch = b.cleaner.line(cursor.Title), b.cleaner.text(cursor.Branch)
	cursor.Skipped = b.cleaner.counts(cursor.Skipped)
	mark, _ := json.Marshal(bookmark{cursor, b.totals}) // It holds only strings and numbers.
	b.bookmark = b.cleaner.own.Mask(string(mark))
}

func (b *builder) Add(m transcript.Message) {
	if b.totals.Messages == 0 && !b.wanted(m.Time) { // Reading on would be wasted.
		return
	}
	m = b.clean(m)
	b.append(m)
	if b.job.old != nil {
		b.overlap.add(b.job.old, m, b.totals.Messages)
	}
}

// append encodes a clean message, a long one under several numbers.
func (b *builder) append(m transcript.Message) {
	if m.Text == "" && m.Refs == nil {
		return
	}
	count(&b.totals, m)
	next, rest := store.Message{Message: m}, m.Text
	for b.totals.Messages < store.MaxMessages {
		cut := splitPoint(rest)
		next.Text, rest = rest[:cut], rest[cut:]
		b.encode(next)
		if rest == "" {
			break
		}
		next.Continued, next.Refs = true, nil
	}
}

func (b *builder) encode(m store.Message) {
	b.totals.Messages++
	if b.totals.Messages <= store.LineageMessages {
		b.totals.Lineage = crc32.Update(b.totals.Lineage, crc32.IEEETable, []byte(m.Text))
	}
	b.encoder.Add(m)
	if b.encoder.Full() {
		b.send(part{batch: b.encoder.Take()})
	}
}

// wanted stops the read of a transcript that is forgotten or excluded, as far as is known by now.
func (b *builder) wanted(started int64) bool {
	t, forgotten := b.describe(), b.run.forgotten
	if forgotten[t.SourceKey] || forgotten[store.Digest(t.Host, t.ID)] || forgotten[store.Digest(t.Host, t.Parent)] {
		b.stop(errIgnored)
		return false
	}
	settings := b.run.plan.settings
	settings.projects.observe(t.Project)
	if rule := settings.excludedBy(t.Project, started); rule != nil {
		b.stop(excludedError{rule.digest, t.Project})
		return false
	}
	return true
}

func (b *builder) send(p part) {
	if b.job.kind == readJob && !b.wanted(b.totals.Started) {
		return
	}
	p.from = b.from
	select {
	case b.job.parts <- p:
	case <-b.stopped:
	}
}

func (b *builder) describe() *store.Transcript {
	switch b.job.kind {
	case rewriteJob:
		return b.replayed()
	case indexJob:
		t := *b.job.old
		t.Unindexed = false
		return &t
	}
	source := b.job.source
	return &store.Transcript{
		Host:    source.Store.Host.Name,
		ID:      oneLine(b.cleaner.name(cmp.Or(b.cursor.ID, filepath.Base(source.Name)))),
		Parent:  oneLine(b.cleaner.name(b.cursor.Parent)),
		Project: b.cleaner.name(b.cursor.Project),
		Title:   b.cleaner.line(b.cursor.Title),
		Asking:  b.cleaner.name(strings.Join(b.cursor.Asking(), " ")),
		Totals:  b.totals,

		State: store.Live, SourceKey: b.job.sourceKey, StoreKey: b.job.storeKey,
		Stamp: source.Stamp, Modified: source.Modified.UnixMilli(), Leftover: source.Store.Leftover,
		ReaderVersion: source.Store.Version, SecretsVersion: secrets.Version,
	}
}
