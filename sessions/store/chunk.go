package store

import (
	"database/sql"
	"errors"
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"
)

const (
	// MaxMessageBytes is the most text under one number, so that any one message fits a reply.
	MaxMessageBytes = 6000
	// MaxRefBytes is the most text in the references of one message.
	MaxRefBytes = 4 << 20
	// MaxMessages is the most messages of one transcript. They are numbered from 1.
	MaxMessages = 999_999
	// TitleNumber is the number under which a transcript's title is indexed.
	TitleNumber = 1<<numberBits - 1

	// chunkSize is where a chunk ends: large enough to compress well, small enough to open for a snippet.
	chunkSize = 48 << 10
	// maxChunkSize bounds what a damaged chunk can make a reader allocate. A chunk ends with a whole message.
	maxChunkSize = 4 * MaxRefBytes
)

var (
	// A zstd encoder that several goroutines share takes its tables in turn, and so finds them gone from the
	// processor's cache. A pool gives each core the one that it used last, which is nearly twice as fast.
	compressors = sync.Pool{New: func() any {
		encoder, _ := zstd.NewWriter(nil, // Only a wrong option is an error.
			zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(128<<10))
		return encoder
	}}
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(2), zstd.WithDecoderMaxMemory(maxChunkSize))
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

// A packedChunk is a chunk as it is stored.
type packedChunk struct {
	first int
	data  []byte
}

// loadChunk returns the chunk that holds a message.
func loadChunk(db querier, owner int64, number int) (chunk, error) {
	var packed packedChunk
	err := db.QueryRow(`SELECT key - ?1, data FROM chunks WHERE key BETWEEN ?1 AND ?2 ORDER BY key DESC LIMIT 1`,
		chunkKey(owner, 0), chunkKey(owner, number)).Scan(&packed.first, &packed.data)
	if errors.Is(err, sql.ErrNoRows) {
		return chunk{}, ErrDamaged
	} else if err != nil {
		return chunk{}, err
	}
	data, err := decompressor().DecodeAll(packed.data, nil)
	if err != nil {
		return chunk{}, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	messages, err := decodeMessages(data)
	if err == nil && number >= packed.first+len(messages) {
		err = ErrDamaged
	}
	return chunk{owner, packed.first, messages}, err
}

// cachedChunks is how many chunks a snapshot keeps open: a search comes back to those that it has read.
const cachedChunks = 64

// A chunkCache hands out messages, keeping the last chunks open.
type chunkCache struct {
	db   querier
	open [cachedChunks]chunk
	last int // the one that was opened last
}

func (cache *chunkCache) holding(owner int64, number int) (*chunk, error) {
	for age := range cachedChunks {
		c := &cache.open[(cache.last+cachedChunks-age)%cachedChunks]
		if c.transcript == owner && number >= c.first && number < c.first+len(c.messages) {
			return c, nil
		}
	}
	c, err := loadChunk(cache.db, owner, number)
	if err != nil {
		return nil, err
	}
	cache.last = (cache.last + 1) % cachedChunks
	cache.open[cache.last] = c
	return &cache.open[cache.last], nil
}

func (cache *chunkCache) message(owner int64, number int) (Message, error) {
	c, err := cache.holding(owner, number)
	if err != nil {
		return Message{}, err
	}
	return c.messages[number-c.first], nil
}
