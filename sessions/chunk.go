package sessions

import (
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"

	"smol/sessions/transcript"
)

const (
	// maxPiece is the most bytes of a message under one number, so that any one fits a reply.
	maxPiece = 6000
	// chunkSize is where a chunk ends: large enough to compress well, small enough to open for a snippet.
	chunkSize = 48 << 10

	pieceBits = 20
	// titleNumber is the number under which a thread's title is indexed. Pieces count from 1 to maxPieces.
	titleNumber = 1<<pieceBits - 1
	maxPieces   = 999_999
)

// A piece is a message, or a part of a long one.
type piece struct {
	transcript.Message
	continued bool
}

// In a chunk each piece is a byte of kind and flags, a time, a length and the text.
const (
	kindMask      = 0x0f
	failedFlag    = 0x10
	continuedFlag = 0x20
)

func (p piece) appendTo(chunk []byte) []byte {
	flags := byte(p.Kind)
	if p.Failed {
		flags |= failedFlag
	}
	if p.continued {
		flags |= continuedFlag
	}
	chunk = binary.AppendVarint(append(chunk, flags), p.Time)
	return append(binary.AppendUvarint(chunk, uint64(len(p.Text))), p.Text...)
}

var (
	packer = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(maxReaders), zstd.WithWindowSize(128<<10))
		return encoder // Only a wrong option is an error.
	})
	unpacker = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(2), zstd.WithDecoderMaxMemory(16*chunkSize))
		return decoder
	})
)

// A chunk is a run of a thread's pieces.
type chunk struct {
	first  int
	pieces []piece
}

func chunkKey(thread int64, number int) int64 { return thread<<pieceBits | int64(number) }

// loadChunk returns the chunk that holds a piece.
func loadChunk(db interface{ QueryRow(string, ...any) *sql.Row }, thread int64, number int) (chunk, error) {
	var key int64
	var packed []byte
	err := db.QueryRow(`SELECT key, data FROM chunks WHERE key BETWEEN ? AND ? ORDER BY key DESC LIMIT 1`,
		chunkKey(thread, 0), chunkKey(thread, number)).Scan(&key, &packed)
	if errors.Is(err, sql.ErrNoRows) {
		return chunk{}, errDamaged
	} else if err != nil {
		return chunk{}, err
	}
	data, err := unpacker().DecodeAll(packed, nil)
	if err != nil {
		return chunk{}, fmt.Errorf("%w: %w", errDamaged, err)
	}
	c := chunk{first: int(key - chunkKey(thread, 0))}
	for all, at := string(data), 0; at < len(data); {
		flags := data[at]
		when, n := binary.Varint(data[at+1:])
		size, m := binary.Uvarint(data[at+1+max(n, 0):])
		if at += 1 + n + m; n <= 0 || m <= 0 || size > uint64(len(data)-at) || transcript.Kind(flags&kindMask) > transcript.Recall {
			return chunk{}, errDamaged
		}
		message := transcript.Message{Kind: transcript.Kind(flags & kindMask), Time: when, Text: all[at : at+int(size)], Failed: flags&failedFlag != 0}
		c.pieces = append(c.pieces, piece{message, flags&continuedFlag != 0})
		at += int(size)
	}
	if number >= c.first+len(c.pieces) {
		return chunk{}, errDamaged
	}
	return c, nil
}

// A shelf hands out pieces, keeping the last few chunks open.
type shelf struct {
	tx   *sql.Tx
	open [4]struct {
		thread int64
		chunk
	}
	next int
}

func (s *shelf) piece(t *thread, number int) (piece, error) {
	if number == titleNumber {
		return piece{Message: transcript.Message{Kind: transcript.Title, Time: t.Updated, Text: t.title}}, nil
	}
	for _, c := range s.open {
		if c.thread == t.number && number >= c.first && number < c.first+len(c.pieces) {
			return c.pieces[number-c.first], nil
		}
	}
	c, err := loadChunk(s.tx, t.number, number)
	if err != nil {
		return piece{}, err
	}
	s.next = (s.next + 1) % len(s.open)
	s.open[s.next].thread, s.open[s.next].chunk = t.number, c
	return c.pieces[number-c.first], nil
}
