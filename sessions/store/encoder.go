package store

import "smol/sessions/transcript"

// batchSize is how many bytes of text make a batch worth handing to the writer.
const batchSize = 512 << 10

// A Batch is some of one transcript's messages, compressed and split into words, ready to be written.
type Batch struct {
	chunks []packedChunk
	rows   []wordRow
	size   int
}

type packedChunk struct {
	first int
	data  []byte
}

// A wordRow is a message as the index takes it.
type wordRow struct {
	id    RowID
	words string
}

// An Encoder turns messages into batches, one transcript after another. Encoders work side by side,
// which leaves the one Writer as little to do as can be.
type Encoder struct {
	words wordSet
	batch Batch
	open  []byte // the chunk being filled
	first int    // the number of its first message
	count int    // the number of the last message
}

// Reset makes the next message number 1.
func (e *Encoder) Reset() {
	e.batch = Batch{}
	e.open = e.open[:0]
	e.first, e.count = 1, 0
}

// Resume goes on after the first count messages of a stored transcript, with their last chunk open again.
func (e *Encoder) Resume(w *Writer, t *Transcript, count int) error {
	e.Reset()
	if count == 0 {
		return nil
	}
	last, err := loadChunk(w.db, t.Number, count)
	if err != nil {
		return err
	}
	e.first, e.count = last.first, count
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
	e.count++
	e.open = m.appendTo(e.open)
	if m.Kind != transcript.Recall {
		e.index(e.count, m.Kind, m.Text)
	}
}

func (e *Encoder) index(number int, kind transcript.Kind, text string) {
	e.batch.rows = append(e.batch.rows, wordRow{newRowID(number, kind, len(text)), e.words.distinct(text)})
}

func (e *Encoder) closeChunk() {
	e.batch.chunks = append(e.batch.chunks, packedChunk{e.first, compressor().EncodeAll(e.open, nil)})
	e.batch.size += len(e.open)
	e.open = e.open[:0]
	e.first = e.count + 1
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
func (e *Encoder) Finish(title string) Batch {
	if len(e.open) > 0 {
		e.closeChunk()
	}
	if title != "" {
		e.index(TitleNumber, transcript.Title, title)
	}
	return e.Take()
}
