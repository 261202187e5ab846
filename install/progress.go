package install

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"smol/internal/config"
)

const (
	// keepProgress is how long after its last prompt a session's count is kept.
	keepProgress = 7 * 24 * time.Hour
	// maxScan is the most of a transcript's end that one prompt looks at, in bytes.
	maxScan = 8 << 20
)

// progress is what the hook knows of a session. Losing it costs a late
// reminder, so it is a cache, written with no lock and no sync.
type progress struct {
	Prompts    int   `json:"prompts"`
	Scanned    int64 `json:"scanned"` // bytes of the transcript
	compressed bool  // since the previous prompt
}

func progressDir(env config.Env) string { return env.Data("cache", "hooks") }

// advance counts a prompt.
func advance(env config.Env, host string, e event) (p progress, err error) {
	if e.Session == "" {
		return p, nil
	}
	path := filepath.Join(progressDir(env), fmt.Sprintf("%s-%.8x", host, sha256.Sum256([]byte(e.Session))))
	if data, err := os.ReadFile(path); err == nil {
		_ = json.Unmarshal(data, &p) // a damaged count starts again
	}
	p.Prompts++
	if e.Name == beforeAgent {
		p.scan(e.Transcript)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return p, err
	}
	return p, os.WriteFile(path, encode(p), 0o600)
}

// scan looks for a new summary in Gemini CLI's transcript, since that host has no hook after a compression.
func (p *progress) scan(transcript string) {
	info, err := os.Stat(transcript)
	if err != nil || !info.Mode().IsRegular() {
		return
	}
	file, err := os.Open(transcript)
	if err != nil {
		return
	}
	defer file.Close()
	start := max(min(p.Scanned, info.Size()), info.Size()-maxScan)
	added := make([]byte, info.Size()-start)
	if _, err := io.ReadFull(io.NewSectionReader(file, start, int64(len(added))), added); err == nil {
		p.Scanned, p.compressed = info.Size(), bytes.Contains(added, []byte("</state_snapshot>"))
	}
}

func forgetOldSessions(env config.Env) {
	entries, _ := os.ReadDir(progressDir(env)) // none before the first prompt
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && env.Now().Sub(info.ModTime()) > keepProgress {
			_ = os.Remove(filepath.Join(progressDir(env), entry.Name())) // the next start tries again
		}
	}
}
