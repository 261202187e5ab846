package index

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"iter"
	"os"
	"path/filepath"
	"time"

	"smol/codemap/outline"
	"smol/internal/config"
	"smol/internal/safefile"
	"smol/internal/secrets"
	"smol/internal/text"
	"smol/internal/words"
)

const (
	// cacheVersion changes with the layout or the meaning of anything cached.
	cacheVersion = 4
	// cacheLife is how long the cache of a project outlives its last change.
	cacheLife = 30 * 24 * time.Hour
	// maxUnsaved is how much source a start may have to read again. Below it, that is cheaper than saving everything.
	maxUnsaved = 512 << 10
	// fileCost is what opening a file costs, in bytes read.
	fileCost = 4096
	// writeSize is how many bytes of a cache are written at a time.
	writeSize = 256 << 10
)

// loadFiles fills in what earlier runs learnt. A cache that is missing or damaged only costs time.
func (x *Index) loadFiles() {
	if x.files == nil {
		x.files = decodeFiles(x.openCache("files"))
	}
}

// loadTerms adds the cached terms to the files that loadFiles gave.
func (x *Index) loadTerms() {
	if !x.termsLoaded {
		x.termsLoaded = true
		decodeTerms(x.openCache("terms"), x.files)
	}
}

// countUnsaved notes what the cache lacks, now that old, which may be nil, has been read again as file.
func (x *Index) countUnsaved(old, file *File) {
	changed := old == nil || old.Sum != file.Sum
	if changed || old.Stamp != file.Stamp || old.settled != file.settled {
		x.unsaved.Add(file.Size + fileCost)
	}
	if file.Terms != nil && (changed || old.Terms == nil) {
		x.unsavedTerms.Add(file.Size + fileCost)
	}
}

// saveCache writes the cache after a project's first listing, and whenever enough has changed.
func (x *Index) saveCache(first bool) {
	withTerms := x.unsavedTerms.Load() > maxUnsaved
	// Terms are only loaded for the files whose hashes are cached, so the two are saved together.
	if first || withTerms || x.unsaved.Load() > maxUnsaved {
		x.unsaved.Store(0)
		x.writeCache("files", encodeFiles(x.files))
	}
	if withTerms {
		x.unsavedTerms.Store(0)
		x.writeCache("terms", encodeTerms(x.files))
	}
}

// CachePath returns the place of one of the project's cache files.
func (x *Index) CachePath(name string) string {
	return x.env.Data("cache", "codemap", text.Digest(16, x.root)+"."+name)
}

// newChecksum starts the sum that ends a cache file. It covers the version of each piece of code that shapes the content.
func newChecksum() hash.Hash {
	sum := crc32.NewIEEE()
	_, _ = fmt.Fprint(sum, cacheVersion, outline.Version, secrets.Version, words.Version, config.Version)
	return sum
}

// openCache returns nothing unless the file is sound, so a record needs no checks of its own.
func (x *Index) openCache(name string) record {
	data, _ := os.ReadFile(x.CachePath(name))
	sum := newChecksum()
	end := max(0, len(data)-hex.EncodedLen(sum.Size()))
	sum.Write(data[:end])
	if string(data[end:]) != hex.EncodeToString(sum.Sum(nil)) {
		return nil
	}
	return data[:end]
}

// writeCache ignores failure: the answer is right without a cache.
func (x *Index) writeCache(name string, content iter.Seq[record]) {
	file := x.CachePath(name)
	dir := filepath.Dir(file)
	if _, err := os.Stat(file); err != nil {
		_ = os.MkdirAll(dir, 0o700)
		x.evict(dir)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return
	}
	defer func() { _ = root.Close() }()
	_ = safefile.StreamGenerated(root, filepath.Base(file), 0o600, func(w io.Writer) error {
		sum := newChecksum()
		buffered := bufio.NewWriterSize(io.MultiWriter(w, sum), writeSize)
		for piece := range content {
			_, _ = buffered.Write(piece) // Flush returns the error too
		}
		if err := buffered.Flush(); err != nil {
			return err
		}
		_, err := io.WriteString(w, hex.EncodeToString(sum.Sum(nil)))
		return err
	})
}

// evict removes the caches of projects that are no longer worked on.
func (x *Index) evict(dir string) {
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		info, err := file.Info()
		if err == nil && x.env.Now().Sub(info.ModTime()) > cacheLife && filepath.Ext(file.Name()) != ".lock" {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}
