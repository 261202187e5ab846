package transcript

import (
	"errors"
	"io/fs"
	"time"

	"smol/internal/textfile"
)

// Retention says which transcripts a host deletes by itself. The zero value is none.
type Retention struct {
	MaxAge   time.Duration // those that were last used longer ago
	MaxCount int           // all but this many of a project's latest
}

// unknownRetention is for a host whose settings cannot be read: any transcript may have expired.
var unknownRetention = Retention{MaxAge: time.Nanosecond}

const (
	day = 24 * time.Hour
	// longestRetention stands for the 999999 days that people write for never, which no Duration holds.
	longestRetention = 100 * 365 * day
)

// Retention reads the host's settings as they are now.
func (s *Store) Retention() Retention {
	if read := s.Host.format.retention; read != nil {
		return read(s.Path)
	}
	return Retention{}
}

// readSettings decodes a host's settings over the defaults in settings, and reports whether it could. A missing file sets nothing.
func readSettings(path string, settings any) bool {
	source, err := textfile.Read(path, MaxRecord)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	return textfile.DecodeJSON(source, settings) == nil
}
