package memory

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"smol/internal/safefile"
	"smol/internal/textfile"
	"smol/memory/internal/page"
)

// maxAges is how many entries' ages one file keeps before those of dropped entries go.
// Until then an entry that an undo brings back has its age again.
const maxAges = 300

// An Age says when an entry got its present text.
type Age struct {
	Saved time.Time `json:"saved"`
	// OrEarlier says that smol did not see the entry written, and only knows that it was there by then.
	OrEarlier bool `json:"orEarlier,omitempty"`
}

// ages holds those of one memory file, by a hash of each entry. They lie beside
// the history and not in the file, whose format other programs share.
type ages map[string]Age

func hashOf(s string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(s))) }

func (m Memory) agesFile(f File) string {
	return m.env.Data("history", "ages-"+hashOf(string(f.Target)+filepath.Base(filepath.Dir(f.Path))))
}

// loadAges returns an age for every entry of f.
func (m Memory) loadAges(f File) (known ages, stored bool) {
	known = ages{}
	data, err := textfile.ReadBytes(m.agesFile(f), page.MaxBytes)
	stored = err == nil && json.Unmarshal(data, &known) == nil && known != nil
	if !stored {
		known = m.agesInHistory(f)
	}
	info, err := os.Stat(f.Path)
	for _, entry := range f.Entries {
		if _, dated := known[hashOf(entry)]; !dated && err == nil {
			known[hashOf(entry)] = Age{Saved: info.ModTime(), OrEarlier: true}
		}
	}
	return known, stored
}

// agesInHistory dates the entries that were written before f had a file of ages.
func (m Memory) agesInHistory(f File) ages {
	known := ages{}
	if len(f.Entries) == 0 {
		return known
	}
	path, _ := safefile.Resolve(f.Path)
	entriesOf := func(state *safefile.State) []string {
		if state == nil {
			return nil
		}
		return parse(textfile.Parse(state.Data)).texts()
	}
	for record := range m.store.Records {
		for _, step := range record.Files() {
			if step.Path != path || record.Undoes != 0 {
				continue
			}
			before := entriesOf(step.Before)
			for _, entry := range entriesOf(step.After) {
				if age, dated := known[hashOf(entry)]; !dated || age.OrEarlier {
					known[hashOf(entry)] = Age{Saved: record.Time, OrEarlier: slices.Contains(before, entry)}
				}
			}
		}
	}
	return known
}

// saveAges is best effort: without its age an entry is still whole.
func (m Memory) saveAges(f File, known ages) {
	if len(known) > maxAges {
		present := map[string]bool{}
		for _, entry := range f.Entries {
			present[hashOf(entry)] = true
		}
		maps.DeleteFunc(known, func(hash string, _ Age) bool { return !present[hash] })
	}
	dir, err := os.OpenRoot(filepath.Dir(m.agesFile(f)))
	if err != nil {
		return
	}
	defer dir.Close()
	data, _ := json.Marshal(known) // times always encode
	_ = safefile.WriteGenerated(dir, filepath.Base(m.agesFile(f)), data, 0o600)
}

// dateEntries notes, during a change, that the entries which after has and before lacks are new.
func (m Memory) dateEntries(before, after File) {
	known, _ := m.loadAges(before)
	for _, entry := range after.Entries {
		if !slices.Contains(before.Entries, entry) {
			known[hashOf(entry)] = Age{Saved: m.env.Now()}
		}
	}
	m.saveAges(after, known)
}

// Ages returns the age of each of f's entries.
func (m Memory) Ages(f File) []Age {
	if len(f.Entries) == 0 {
		return nil
	}
	known, stored := m.loadAges(f)
	if !stored {
		m.saveAges(f, known) // reading the history takes some milliseconds, so it is done once
	}
	list := make([]Age, len(f.Entries))
	for i, entry := range f.Entries {
		list[i] = known[hashOf(entry)]
	}
	return list
}
