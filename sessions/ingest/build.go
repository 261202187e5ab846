package ingest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"smol/internal/secrets"
	"smol/internal/text"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

const maxTitle = 200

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
	Tally  store.Totals
}

var (
	errIgnored  = errors.New("forgotten or excluded")
	errCutShort = errors.New("the transcript is only the beginning of what was archived")
	errReplaced = errors.New("the transcript has lost messages and gained others")
)

// A builder turns what is new in one transcript into parts. It is the transcript.Sink of one read.
type builder struct {
	job     *job
	run     *run
	encoder *store.Encoder
	stop    context.CancelCauseFunc

	cursor   transcript.Cursor
	totals   store.Totals
	from     int
	bookmark string
	anew     bool // the transcript is read from its beginning
	metEnd   bool // it has a message from the moment when the archive's copy ends
	untilEnd int  // its messages up to that moment
}

// build reads the job's transcript and sends its parts to the job.
func (r *run) build(ctx context.Context, j *job, encoder *store.Encoder) (err error) {
	defer func() {
		if fault := recover(); fault != nil { // One strange file must not end the server.
			err = fmt.Errorf("a fault in smol: %v", fault)
		}
	}()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	b := &builder{job: j, run: r, encoder: encoder, stop: stop}
	b.Restart()
	if j.old != nil && j.old.State != store.Ignored {
		if err := b.resume(); err != nil {
			return err
		}
	}
	if err := j.source.Read(ctx, &b.cursor, b); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	if err := cmp.Or(context.Cause(ctx), b.loss()); err != nil {
		return err
	}
	b.finish()
	return context.Cause(ctx)
}

// sameMoment is how far, in milliseconds, a message's time may move when a host rewrites its transcript.
const sameMoment = 2000

// loss says why this read must not replace the archive's copy. A transcript that spans the same time
// as before was edited, and the archive follows. One that lacks its beginning or its end was damaged,
// restored from a backup, or removed while its host was still writing.
func (b *builder) loss() error {
	old, now := b.job.old, b.totals
	switch {
	case old == nil || old.Messages == 0 || old.State == store.Hidden || !b.anew:
		return nil
	case now.Messages == 0:
		return errCutShort
	case !b.job.source.OnlyGrows():
		if b.metEnd && b.untilEnd < old.Messages { // opencode has cleared away long output, and left its preview.
			return errReplaced
		}
		return nil
	case now.Started > old.Started+sameMoment:
		return errReplaced
	case now.Messages < old.Messages && now.Updated < old.Updated && now.Started == old.Started:
		return errCutShort
	case !b.metEnd:
		return errReplaced
	}
	return nil
}

// resume goes on from the bookmark, if there is one.
func (b *builder) resume() error {
	saved, err := b.run.writer.Bookmark(b.job.old.Number)
	if err != nil || saved == nil {
		return err
	}
	var mark bookmark
	if err := json.Unmarshal(saved, &mark); err != nil {
		return err
	}
	b.cursor, b.totals = mark.Cursor, mark.Tally
	b.from = b.totals.Messages + 1
	b.anew = false
	return b.encoder.Resume(b.run.writer, b.job.old, b.totals.Messages)
}

func (b *builder) Restart() {
	b.encoder.Reset()
	b.totals = store.Totals{}
	b.from = 1
	b.anew = true
}

func (b *builder) Settle(cursor transcript.Cursor) {
	cursor.Title = b.title(cursor.Title)
	mark, _ := json.Marshal(bookmark{cursor, b.totals}) // It holds only strings and numbers.
	b.bookmark = secrets.Redact(string(mark), b.run.keys...)
}

func (b *builder) Add(m transcript.Message) {
	totals, old := &b.totals, b.job.old
	if totals.Messages == 0 && b.run.ignores(b.describe()) {
		b.stop(errIgnored) // Reading on would be wasted.
		return
	}
	rest := b.clean(m.Text)
	if totals.Messages == 0 {
		totals.Started = m.Time
	}
	totals.Started = min(totals.Started, m.Time)
	totals.Updated = max(totals.Updated, m.Time)
	b.metEnd = b.metEnd || old != nil && max(m.Time-old.Updated, old.Updated-m.Time) <= sameMoment
	if m.Kind == transcript.Prompt && totals.FirstPrompt == "" {
		totals.FirstPrompt = b.title(rest)
	} else if m.Kind == transcript.Summary {
		totals.LastSummary = totals.Messages + 1
	}
	for continued := false; rest != "" && totals.Messages < store.MaxMessages; continued = true {
		cut := splitPoint(rest)
		m.Text, rest = rest[:cut], rest[cut:]
		b.store(store.Message{Message: m, Continued: continued})
	}
	if old != nil && m.Time <= old.Updated {
		b.untilEnd = totals.Messages
	}
}

func (b *builder) store(m store.Message) {
	b.totals.Messages++
	if b.totals.Messages <= store.LineageMessages {
		b.totals.Lineage = crc32.Update(b.totals.Lineage, crc32.IEEETable, []byte(m.Text))
	}
	b.encoder.Add(m)
	if b.encoder.Full() {
		b.send(part{batch: b.encoder.Take()})
	}
}

// splitPoint cuts a long text after a line if it can, and else between words.
func splitPoint(rest string) int {
	const most = store.MaxMessageBytes
	if len(rest) <= most {
		return len(rest)
	}
	for _, breaks := range []string{"\n", " \t", `,;"'。，、.:/=-+`} {
		if at := strings.LastIndexAny(rest[most/2:most-utf8.UTFMax], breaks); at >= 0 {
			_, size := utf8.DecodeRuneInString(rest[most/2+at:])
			return most/2 + at + size
		}
	}
	end := most
	for !utf8.RuneStart(rest[end]) {
		end--
	}
	return end
}

// clean drops colour codes first, since they could hide a word or a secret.
func (b *builder) clean(s string) string {
	if strings.IndexByte(s, '\x1b') >= 0 {
		s = text.Printable(s)
	}
	if !utf8.ValidString(s) {
		s = strings.ToValidUTF8(s, "\ufffd")
	}
	return secrets.Redact(s, b.run.keys...)
}

func (b *builder) title(s string) string {
	head, _ := text.Split(b.clean(s), 4*maxTitle)
	return strings.Clone(text.Clip(text.OneLine(text.Printable(head)), maxTitle))
}

func (b *builder) send(p part) {
	if b.run.ignores(b.describe()) {
		b.stop(errIgnored)
		return
	}
	p.from = b.from
	select {
	case b.job.parts <- p:
	case <-b.run.done:
	}
}

func (b *builder) describe() *store.Transcript {
	source := b.job.source
	return &store.Transcript{
		Host:    source.Store.Host.Name,
		ID:      b.title(cmp.Or(b.cursor.ID, filepath.Base(source.Name))),
		Parent:  b.title(b.cursor.Parent),
		Project: b.clean(b.cursor.Project),
		Title:   b.title(b.cursor.Title),
		Asking:  b.clean(strings.Join(b.cursor.Asking(), " ")),
		Totals:  b.totals,

		State: store.Live, SourceKey: b.job.sourceKey, StoreKey: b.job.storeKey,
		Stamp: source.Stamp, Modified: source.Modified.UnixMilli(), Leftover: source.Store.Leftover,
	}
}

func (b *builder) finish() {
	t := b.describe()
	skipped, _ := json.Marshal(b.cursor.Skipped) // It holds only strings and numbers.
	b.send(part{batch: b.encoder.Finish(t.Title), transcript: t, bookmark: b.bookmark, skipped: b.clean(string(skipped))})
}
