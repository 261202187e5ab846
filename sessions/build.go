package sessions

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"smol/internal/secrets"
	"smol/internal/text"
	"smol/sessions/transcript"
)

// A batch is a part of what must be written for one transcript.
type batch struct {
	from   int // the number of the first piece that this read replaces
	chunks []packedChunk
	rows   []row
	size   int

	// The last batch has these too.
	thread            *thread
	bookmark, skipped string
}

type packedChunk struct {
	first int
	data  []byte
}

const (
	batchSize = 512 << 10
	maxTitle  = 200
	// lineagePieces is how many pieces two sessions must share to count as forks of each other.
	lineagePieces = 3
)

// A bookmark is where the next read of a transcript begins.
type bookmark struct {
	Cursor transcript.Cursor
	Tally  tally
}

var (
	errIgnored  = errors.New("forgotten or excluded")
	errCutShort = errors.New("the transcript is only the beginning of what was archived")
	errReplaced = errors.New("the transcript has lost messages and gained others")
)

// A builder turns what is new in one transcript into batches. Nothing passes it unredacted.
type builder struct {
	*job
	run     *run
	lexicon *lexicon
	stop    context.CancelCauseFunc

	cursor transcript.Cursor
	tally
	batch
	open      []byte // the chunk being filled
	openFirst int
	anew      bool // the transcript is read from its beginning
	metEnd    bool // it has a message from the moment when the archive's copy ends
	untilEnd  int  // its pieces up to that moment
}

// build reads the job's transcript and sends its batches to the job.
func (r *run) build(ctx context.Context, j *job, l *lexicon) (err error) {
	defer func() {
		if fault := recover(); fault != nil { // One strange file must not end the server.
			err = fmt.Errorf("a fault in smol: %v", fault)
		}
	}()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	b := &builder{job: j, run: r, lexicon: l, stop: stop}
	b.Restart()
	if j.old != nil && j.old.state != ignored {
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
	old := b.old
	switch {
	case old == nil || old.Pieces == 0 || old.state == hidden || !b.anew:
		return nil
	case b.Pieces == 0:
		return errCutShort
	case !b.source.OnlyGrows():
		if b.metEnd && b.untilEnd < old.Pieces { // opencode has cleared away long output, and left its preview.
			return errReplaced
		}
		return nil
	case b.Started > old.Started+sameMoment:
		return errReplaced
	case b.Pieces < old.Pieces && b.Updated < old.Updated && b.Started == old.Started:
		return errCutShort
	case !b.metEnd:
		return errReplaced
	}
	return nil
}

// resume goes on from the bookmark, with the chunk that it lies in open again.
func (b *builder) resume() error {
	var saved []byte
	var mark bookmark
	err := b.run.db.QueryRow(`SELECT bookmark FROM reads WHERE thread = ?`, b.old.number).Scan(&saved)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	} else if err := cmp.Or(err, json.Unmarshal(saved, &mark)); err != nil {
		return err
	}
	b.cursor, b.tally, b.from = mark.Cursor, mark.Tally, mark.Tally.Pieces+1
	b.anew = false
	if b.Pieces == 0 {
		return nil
	}
	last, err := loadChunk(b.run.db, b.old.number, b.Pieces)
	if err != nil {
		return err
	}
	b.openFirst = last.first
	for _, p := range last.pieces[:b.from-last.first] {
		b.open = p.appendTo(b.open)
	}
	return nil
}

func (b *builder) Restart() {
	b.tally, b.from, b.open, b.openFirst, b.anew = tally{}, 1, b.open[:0], 1, true
}

func (b *builder) Settle(cursor transcript.Cursor) {
	cursor.Title = b.title(cursor.Title)
	mark, _ := json.Marshal(bookmark{cursor, b.tally}) // It holds only strings and numbers.
	b.bookmark = secrets.Redact(string(mark), b.run.keys...)
}

func (b *builder) Add(m transcript.Message) {
	if b.Pieces == 0 && b.run.ignores(b.describe()) {
		b.stop(errIgnored) // Reading on would be wasted.
		return
	}
	rest := b.clean(m.Text)
	if b.Pieces == 0 {
		b.Started = m.Time
	}
	b.Started, b.Updated = min(b.Started, m.Time), max(b.Updated, m.Time)
	b.metEnd = b.metEnd || b.old != nil && max(m.Time-b.old.Updated, b.old.Updated-m.Time) <= sameMoment
	if m.Kind == transcript.Prompt && b.Opening == "" {
		b.Opening = b.title(rest)
	} else if m.Kind == transcript.Summary {
		b.Compacted = b.Pieces + 1
	}
	for continued := false; rest != "" && b.Pieces < maxPieces; continued = true {
		cut := pieceEnd(rest)
		m.Text, rest = rest[:cut], rest[cut:]
		b.addPiece(piece{m, continued})
	}
	if b.old != nil && m.Time <= b.old.Updated {
		b.untilEnd = b.Pieces
	}
}

func (b *builder) addPiece(p piece) {
	if len(b.open) >= chunkSize {
		b.pack()
		if b.size >= batchSize {
			b.send()
		}
	}
	if b.Pieces++; b.Pieces <= lineagePieces {
		b.Lineage = crc32.Update(b.Lineage, crc32.IEEETable, []byte(p.Text))
	}
	b.open = p.appendTo(b.open)
	if p.Kind != transcript.Recall {
		b.rows = append(b.rows, row{newRowID(b.Pieces, p.Kind, len(p.Text)), b.lexicon.distinct(p.Text)})
	}
}

// pieceEnd cuts a long text after a line if it can, and else between words.
func pieceEnd(rest string) int {
	if len(rest) <= maxPiece {
		return len(rest)
	}
	for _, breaks := range []string{"\n", " \t", `,;"'。，、.:/=-+`} {
		if at := strings.LastIndexAny(rest[maxPiece/2:maxPiece-utf8.UTFMax], breaks); at >= 0 {
			_, size := utf8.DecodeRuneInString(rest[maxPiece/2+at:])
			return maxPiece/2 + at + size
		}
	}
	end := maxPiece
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

func (b *builder) pack() {
	b.chunks = append(b.chunks, packedChunk{b.openFirst, packer().EncodeAll(b.open, nil)})
	b.size += len(b.open)
	b.open, b.openFirst = b.open[:0], b.Pieces+1
}

func (b *builder) send() {
	if b.run.ignores(b.describe()) {
		b.stop(errIgnored)
		return
	}
	select {
	case b.batches <- b.batch:
	case <-b.run.done:
	}
	b.batch = batch{bookmark: b.bookmark}
}

func (b *builder) describe() *thread {
	t := b.stub()
	t.state, t.stamp, t.tally = live, b.source.Stamp, b.tally
	t.modified, t.leftover, t.host = b.source.Modified.UnixMilli(), b.source.Store.Leftover, b.source.Store.Host.Name
	t.id = b.title(cmp.Or(b.cursor.ID, filepath.Base(b.source.Name)))
	t.parent, t.title, t.project = b.title(b.cursor.Parent), b.title(b.cursor.Title), b.clean(b.cursor.Project)
	t.asking = b.clean(strings.Join(b.cursor.Asking(), " "))
	return t
}

func (b *builder) finish() {
	if len(b.open) > 0 {
		b.pack()
	}
	b.thread = b.describe()
	if title := b.thread.title; title != "" {
		b.rows = append(b.rows, row{newRowID(titleNumber, transcript.Title, len(title)), b.lexicon.distinct(title)})
	}
	skipped, _ := json.Marshal(b.cursor.Skipped)
	b.skipped = b.clean(string(skipped))
	b.send()
}
