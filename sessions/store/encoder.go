package store

import (
	"slices"

	"github.com/klauspost/compress/zstd"

	"smol/sessions/transcript"
)

// batchSize is how many bytes of text make a batch worth handing to the writer.
const batchSize = 512 << 10

// A Batch is some of one transcript's messages, compressed and split into words, ready to be written.
type Batch struct {
	chunks []packedChunk
	rows   []wordRow
	size   int

	// A transcript's last batch has these too.
	refs    []refRow
	outline Outline
}

// A wordRow is a message as the index of words takes it.
type wordRow struct {
	id    RowID
	words string
}

// An Encoder turns messages into batches, one transcript after another. It is the one place where the
// index is derived from the text. Encoders work side by side, which leaves the one Writer little to do.
type Encoder struct {
	words  wordSet
	batch  Batch
	packed []byte // room to compress into

	indexOnly bool   // the text is stored already
	open      []byte // the chunk being filled
	first     int    // the number of its first message
	outline   Outline
	refs      refCollector
}

// Reset makes the next message number 1. With indexOnly, the batches leave the stored text as it is.
func (e *Encoder) Reset(indexOnly bool) {
	e.batch = Batch{}
	e.indexOnly = indexOnly
	e.open, e.first = e.open[:0], 1
	e.outline, e.refs = nil, refCollector{}
}

// Resume goes on after the first count messages of a stored transcript, with their last chunk open again.
func (e *Encoder) Resume(w *Writer, t *Transcript, count int) error {
	e.Reset(false)
	if count == 0 {
		return nil
	}
	outline, err := loadOutline(w.db, t)
	if err != nil {
		return err
	}
	if count > len(outline) {
		return ErrDamaged
	}
	e.outline = outline[:count]
	chunks := chunkCache{db: w.db}
	// The last messages are read again, since the outputs of their calls may be still to come.
	for number := max(1, count+1-outputReach); number <= count; number++ {
		m, err := chunks.message(t.Number, number)
		if err != nil {
			return err
		}
		e.refs.add(number, m)
	}
	last, err := chunks.holding(t.Number, count)
	if err != nil {
		return err
	}
	e.first = last.first
	for _, m := range last.messages[:count+1-last.first] {
		e.open = m.appendTo(e.open)
	}
	return nil
}

// Add gives a message the next number.
func (e *Encoder) Add(m Message) {
	if len(e.open) >= chunkSize {
		e.closeChunk()
	}
	if !e.indexOnly {
		e.open = m.appendTo(e.open)
	}
	e.outline = append(e.outline, m.shape())
	e.refs.add(len(e.outline), m)
	e.batch.size += len(m.Text)
	if m.Kind != transcript.Recall {
		e.index(len(e.outline), m.Kind, m.Text)
	}
}

func (e *Encoder) index(number int, kind transcript.Kind, text string) {
	e.batch.rows = append(e.batch.rows, wordRow{newRowID(number, kind, len(text)), e.words.distinct(text)})
}

func (e *Encoder) closeChunk() {
	compressor := compressors.Get().(*zstd.Encoder)
	e.packed = compressor.EncodeAll(e.open, e.packed[:0])
	compressors.Put(compressor)
	e.batch.chunks = append(e.batch.chunks, packedChunk{e.first, slices.Clone(e.packed)})
	e.open = e.open[:0]
	e.first = len(e.outline) + 1
}

// Full reports whether it is time to Take a batch.
func (e *Encoder) Full() bool { return e.batch.size >= batchSize }

// Take returns what has been encoded since the last batch.
func (e *Encoder) Take() Batch {
	batch := e.batch
	e.batch = Batch{}
	return batch
}

// Finish returns a transcript's last batch.
func (e *Encoder) Finish(t *Transcript) Batch {
	if len(e.open) > 0 {
		e.closeChunk()
	}
	if heading := t.heading(); heading != "" {
		e.index(TitleNumber, transcript.Title, heading)
	}
	e.batch.refs, e.batch.outline = e.refs.rows, e.outline
	return e.Take()
}
