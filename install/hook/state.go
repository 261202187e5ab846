package hook

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"time"

	"smol/internal/config"
	"smol/internal/text"
	"smol/internal/textfile"
)

const (
	// keepState is how long after its last prompt a session's state is kept.
	keepState = 7 * 24 * time.Hour
	// maxScan is the most of a transcript's end that one prompt looks at, in bytes.
	maxScan = 8 << 20
	// maxState is far above the size of a state file, in bytes.
	maxState = 1 << 20
)

// sessionState is what the hook remembers of a session between two events. Losing
// it costs a late reminder, so it is a cache, written with no lock and no sync.
type sessionState struct {
	Prompts int   `json:"prompts"`
	Scanned int64 `json:"scanned"` // bytes of the transcript
}

func stateDir(env config.Env) string { return env.Data("cache", "hooks") }

func statePath(c call) string {
	return filepath.Join(stateDir(c.env), c.host+"-"+text.Digest(16, c.Session))
}

func loadState(c call) (state sessionState) {
	if data, err := textfile.ReadBytes(statePath(c), maxState); err == nil {
		_ = json.Unmarshal(data, &state) // a damaged state starts again
	}
	return state
}

func (s sessionState) save(c call) error {
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return writeCache(statePath(c), data)
}

func writeCache(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

// scanFor reports whether mark is in the part of the transcript that is new since the last scan.
func (s *sessionState) scanFor(mark, transcript string) bool {
	file, err := os.OpenFile(transcript, textfile.ReadOnly, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	start := max(min(s.Scanned, info.Size()), info.Size()-maxScan)
	added := make([]byte, info.Size()-start)
	if _, err := io.ReadFull(io.NewSectionReader(file, start, int64(len(added))), added); err != nil {
		return false
	}
	s.Scanned = info.Size()
	return bytes.Contains(added, []byte(mark))
}

func removeOldStates(env config.Env) {
	entries, _ := os.ReadDir(stateDir(env)) // there is no folder before the first prompt
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && env.Now().Sub(info.ModTime()) > keepState {
			_ = os.Remove(filepath.Join(stateDir(env), entry.Name())) // the next start tries again
		}
	}
}

func lastRunPath(env config.Env, hostName string) string {
	return env.Data("cache", "last-hook", hostName)
}

// recordRun sets the time of the host's file, which is empty, and makes it at the first run.
func recordRun(env config.Env, hostName string) error {
	path := lastRunPath(env, hostName)
	if os.Chtimes(path, time.Time{}, env.Now()) == nil {
		return nil
	}
	return writeCache(path, nil)
}

// LastRun returns when the named host last called the hook, or the zero time.
func LastRun(env config.Env, hostName string) time.Time {
	info, err := os.Stat(lastRunPath(env, hostName))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
