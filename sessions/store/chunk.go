package store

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
	// MaxMessageBytes is the most text under one number, so that any one message fits a reply.
	MaxMessageBytes = 6000
	// MaxMessages is the most messages of one transcript. They are numbered from 1.
	MaxMessages = 999_999
	// TitleNumber is the number under which a transcript's title is indexed.
	TitleNumber = 1<<numberBits - 1

	// chunkSize is where a chunk ends: large enough to compress well, small enough to open for a snippet.
	chunkSize = 48 << 10
)

// A Message is one thing that was said or done, or a part of a long one.
type Message struct {
	transcript.Message
	Continued bool // it goes on from the message before
}

// In a chunk each message is a byte of kind and flags, a time, a length and the text.
const (
	kindMask      = 0x0f
	failedFlag    = 0x10
	continuedFlag = 0x20
)

func (m Message) appendTo(chunk []byte) []byte {
	flags := byte(m.Kind)
	if m.Failed {
		flags |= failedFlag
	}
	if m.Continued {
		flags |= continuedFlag
	}
	chunk = binary.AppendVarint(append(chunk, flags), m.Time)
	return append(binary.AppendUvarint(chunk, uint64(len(m.Text))), m.Text...)
}

var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, // Only a wrong option is an error.
			zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(4), zstd.WithWindowSize(128<<10))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(2), zstd.WithDecoderMaxMemory(16*chunkSize))
		return decoder
	})
)

// A chunk is a run of a transcript's messages.
type chunk struct {
	transcript int64
	first      int
	messages   []Message
}

func chunkKey(transcript int64, number int) int64 { return transcript<<numberBits | int64(number) }

// A querier is a database or a transaction.
type querier interface {
	QueryRow(query string, args ...any) *sql.Row
}

// loadChunk returns the chunk that holds a message.
func loadChunk(db querier, owner int64, number int) (chunk, error) {
	var key int64
	var packed []byte
	err := db.QueryRow(`SELECT key, data FROM chunks WHERE key BETWEEN ? AND ? ORDER BY key DESC LIMIT 1`,
		chunkKey(owner, 0), chunkKey(owner, number)).Scan(&key, &packed)
	if errors.Is(err, sql.ErrNoRows) {
		return chunk{}, ErrDamaged
	} else if err != nil {
		return chunk{}, err
	}
	data, err := decompressor().DecodeAll(packed, nil)
	if err != nil {
		return chunk{}, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	c := chunk{transcript: owner, first: int(key - chunkKey(owner, 0))}
	for all, at := string(data), 0; at < len(data); {
		flags := data[at]
		when, n := binary.Varint(data[at+1:])
		size, m := binary.Uvarint(data[at+1+max(n, 0):])
		at += 1 + n + m
		kind := transcript.Kind(flags & kindMask)
		if n <= 0 || m <= 0 || size > uint64(len(data)-at) || kind > transcript.Recall {
			return chunk{}, ErrDamaged
		}
		message := transcript.Message{Kind: kind, Time: when, Text: all[at : at+int(size)], Failed: flags&failedFlag != 0}
		c.messages = append(c.messages, Message{message, flags&continuedFlag != 0})
		at += int(size)
	}
	if number >= c.first+len(c.messages) {
		return chunk{}, ErrDamaged
	}
	return c, nil
}

// A chunkCache hands out messages, keeping the last few chunks open.
type chunkCache struct {
	db   querier
	open [4]chunk
	next int
}

func (cache *chunkCache) message(owner int64, number int) (Message, error) {
	for _, c := range cache.open {
		if c.transcript == owner && number >= c.first && number < c.first+len(c.messages) {
			return c.messages[number-c.first], nil
		}
	}
	c, err := loadChunk(cache.db, owner, number)
	if err != nil {
		return Message{}, err
	}
	cache.next = (cache.next + 1) % len(cache.open)
	cache.open[cache.next] = c
	return c.messages[number-c.first], nil
}
