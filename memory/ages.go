package memory

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"smol/internal/safefile"
	"smol/internal/text"
	"smol/internal/textfile"
	"smol/memory/internal/page"
)

// maxAgeLines is how many lines a file of ages gathers before those of dropped entries go.
// Until then an entry that an undo brings back has its age again.
const maxAgeLines = 200

// An Age says when an entry got its present text.
type Age struct {
	Saved time.Time
	// OrEarlier says that smol did not see the entry written, and only knows that it was there by then.
	OrEarlier bool
}

// ages holds those of one memory file, by a hash of each entry. They lie beside
// the history and not in the file, whose format other programs share. A change only appends
// to them: each line is a hash, Unix seconds and OrEarlier, and the last one counts.
type ages map[string]Age

func hashOf(s string) string {
	return text.Digest(16, s)
}

func (m Memory) agesFile(f File) string {
	return m.env.Data("history", "ages-"+hashOf(string(f.Target)+filepath.Base(filepath.Dir(f.Path))))
}

// readAges returns what the file of ages holds. A line that is damaged is passed over.
func (m Memory) readAges(f File) (known ages, lines int) {
	known = ages{}
	content, _ := textfile.Read(m.agesFile(f), page.MaxBytes) // Without this file, the ages come from the history.
	for line := range strings.Lines(content) {
		lines++
		hash, rest, _ := strings.Cut(line, " ")
		saved, orEarlier, _ := strings.Cut(rest, " ")
		if seconds, err := strconv.ParseInt(saved, 10, 64); err == nil {
			known[hash] = Age{Saved: time.Unix(seconds, 0), OrEarlier: orEarlier != "false\n"}
		}
	}
	return known, lines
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
		return m.parse(textfile.Parse(state.Data)).shown()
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

// Ages returns the age of each of f's entries.
func (m Memory) Ages(f File) []Age { return m.updateAges(f, nil) }

// updateAges returns the age of each of f's entries, and stores those that it had to
// work out, and those of the entries that are being added to f. A failure to store
// them is no error: without its age an entry is still whole.
func (m Memory) updateAges(f File, added []string) []Age {
	known, lines := m.readAges(f)
	mode := os.O_APPEND
	if lines == 0 {
		known = m.agesInHistory(f)
	}
	if lines == 0 || len(added) > 0 && lines > maxAgeLines+len(f.Entries) {
		mode = os.O_TRUNC
	}
	var unstored []byte
	store := func(hash string, age Age) { unstored = fmt.Appendln(unstored, hash, age.Saved.Unix(), age.OrEarlier) }
	info, statErr := os.Stat(f.Path)
	list := make([]Age, len(f.Entries))
	for i, entry := range f.Entries {
		hash := hashOf(entry)
		age, dated := known[hash]
		if !dated && statErr == nil {
			age = Age{Saved: info.ModTime(), OrEarlier: true}
		}
		if !dated || mode == os.O_TRUNC {
			store(hash, age)
		}
		list[i] = age
	}
	for _, entry := range added {
		store(hashOf(entry), Age{Saved: m.env.Now()})
	}
	if len(unstored) == 0 {
		return list
	}
	if file, err := os.OpenFile(m.agesFile(f), os.O_WRONLY|os.O_CREATE|mode, 0o600); err == nil {
		_, _ = file.Write(unstored)
		_ = file.Close()
	}
	return list
}
