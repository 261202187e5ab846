package index

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"smol/codemap/outline"
	"smol/internal/config"
)

const (
	// cacheVersion changes with the layout or the meaning of anything cached.
	cacheVersion = 2
	// cacheLife is how long the cache of a project outlives its last change.
	cacheLife = 30 * 24 * time.Hour
	// maxUnsaved is how much source a start may have to read again. Below it, that is cheaper than saving everything.
	maxUnsaved = 512 << 10
	// fileCost is what opening a file costs, in bytes read.
	fileCost = 4096
)

// loadCache fills in what earlier runs learnt. A cache that is missing or damaged only costs time.
func (m *Map) loadCache(withTerms bool) {
	if m.entries == nil {
		m.entries = []*entry{}
		for d := m.openCache("files"); len(d) > 0; {
			e := &entry{Path: string(d.bytes()), Skip: Reason(d.bytes()), Sum: string(d.bytes()), Purpose: string(d.bytes()), Main: string(d.bytes())}
			e.Size, e.Modified, e.Changed = d.number(), d.number(), d.number()
			e.Symbols, e.Role, e.Settled = int(d.number()), role(d.number()), d.number() == 1
			m.entries = append(m.entries, e)
		}
	}
	if withTerms && !m.indexed {
		m.indexed = true
		known := m.entries
		for d := m.openCache("terms"); len(d) > 0; {
			p, sum, terms := d.bytes(), d.bytes(), d.bytes()
			for len(known) > 0 && known[0].Path < string(p) {
				known = known[1:]
			}
			if len(known) > 0 && known[0].Path == string(p) && known[0].Sum == string(sum) {
				known[0].terms = terms
			}
		}
	}
}

func (m *Map) saveCache(first bool) {
	withTerms := m.unsavedTerms.Load() > maxUnsaved
	// Terms are only loaded for the files whose hashes are cached.
	if first || withTerms || m.unsaved.Load() > maxUnsaved {
		m.unsaved.Store(0)
		r := make(record, 0, 300*len(m.entries))
		for _, e := range m.entries {
			var settled int64
			if e.Settled {
				settled = 1
			}
			r = appendBytes(r, e.Path, string(e.Skip), e.Sum, e.Purpose, e.Main)
			r = r.numbers(e.Size, e.Modified, e.Changed, int64(e.Symbols), int64(e.Role), settled)
		}
		m.writeCache("files", r)
	}
	if withTerms {
		m.unsavedTerms.Store(0)
		size := 0
		for _, e := range m.entries {
			size += len(e.Path) + len(e.terms) + 100
		}
		r := make(record, 0, size)
		for _, e := range m.entries {
			if e.terms != nil {
				r = appendBytes(appendBytes(r, e.Path, e.Sum), e.terms)
			}
		}
		m.writeCache("terms", r)
	}
}

// A record is a run of numbers and byte strings. Reading one copies nothing,
// which the terms of a large project need: they are tens of megabytes.
type record []byte

func (r record) numbers(values ...int64) record {
	for _, v := range values {
		r = binary.AppendVarint(r, v)
	}
	return r
}

func appendBytes[T ~string | ~[]byte](r record, values ...T) record {
	for _, v := range values {
		r = append(r.numbers(int64(len(v))), v...)
	}
	return r
}

func (r *record) number() int64 {
	v, n := binary.Varint(*r)
	*r = (*r)[n:]
	return v
}

func (r *record) bytes() []byte {
	n := r.number()
	v := (*r)[:n:n]
	*r = (*r)[n:]
	return v
}

func (m *Map) cachePath(name string) string {
	key := sha256.Sum256([]byte(m.root))
	return m.env.Data("cache", "codemap", fmt.Sprintf("%x.%s", key[:8], name))
}

// seal is what ends a whole cache file that this version wrote.
func seal(r record) []byte {
	return fmt.Appendf(nil, "%08x", crc32.Update(crc32.ChecksumIEEE(fmt.Append(nil, cacheVersion, outline.Version, config.Version)), crc32.IEEETable, r))
}

// openCache returns nothing unless the file is sound, so a record needs no checks of its own.
func (m *Map) openCache(name string) record {
	data, _ := os.ReadFile(m.cachePath(name))
	if end := len(data) - len(seal(nil)); end >= 0 && bytes.Equal(data[end:], seal(data[:end])) {
		return data[:end]
	}
	return nil
}

// writeCache ignores failure: the answer is right without a cache.
func (m *Map) writeCache(name string, r record) {
	file := m.cachePath(name)
	if _, err := os.Stat(file); err != nil {
		_ = os.MkdirAll(filepath.Dir(file), 0o700)
		m.evict(filepath.Dir(file))
	}
	_ = renameInto(file, append(r, seal(r)...), 0o600)
}

// evict removes the caches of projects that are no longer worked on.
func (m *Map) evict(dir string) {
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if info, err := file.Info(); err == nil && m.env.Now().Sub(info.ModTime()) > cacheLife && filepath.Ext(file.Name()) != ".lock" {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}

// renameInto swaps in a file that can be made again, and so is not worth a sync.
// It replaces a link at that name and never writes through it.
func renameInto(file string, data []byte, perm os.FileMode) error {
	temp := fmt.Sprintf("%s.%x.tmp", file, rand.Uint32())
	err := create(temp, data, perm)
	if err == nil {
		err = os.Rename(temp, file)
	}
	if err != nil {
		_ = os.Remove(temp)
	}
	return err
}

// create writes a file that must not exist yet.
func create(file string, data []byte, perm os.FileMode) error {
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL|syscall.O_NONBLOCK, perm)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}
