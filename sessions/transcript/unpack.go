package transcript

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
)

// maxPacking is how many times its own size packed data may unpack to, beyond MaxRecord.
const maxPacking = 500

type sizedReader interface {
	io.Reader
	Size() int64
}

// unpack has read take in zstd data, which must unpack to less than limit bytes.
func unpack(packed sizedReader, limit int64, read func(io.Reader) error) error {
	decoder, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxDocument))
	if err != nil {
		return err
	}
	defer decoder.Close()
	limit = min(limit, MaxRecord+maxPacking*packed.Size())
	allowed := &io.LimitedReader{R: decoder, N: limit}
	err = read(allowed)
	_, isExplained := errors.AsType[DamageError](err)
	switch {
	case allowed.N == 0:
		return DamageError(fmt.Sprintf("it unpacks to over %d MiB, which is the limit for its size", limit>>20))
	case err != nil && !isExplained:
		return DamageError("it cannot be unpacked: " + err.Error())
	}
	return err
}

// unpackAll returns what zstd data holds. It measures that first, so that too much of it takes no memory.
func unpackAll(packed []byte) (data []byte, err error) {
	var size int64
	err = unpack(bytes.NewReader(packed), maxDocument, func(unpacked io.Reader) (err error) {
		size, err = io.Copy(io.Discard, unpacked)
		return err
	})
	if err != nil {
		return nil, err
	}
	data = make([]byte, size)
	return data, unpack(bytes.NewReader(packed), maxDocument, func(unpacked io.Reader) error {
		_, err := io.ReadFull(unpacked, data)
		return err
	})
}
