package find

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"smol/internal/project"
)

// An Outline describes a file or a folder.
type Outline struct {
	Path string `json:"path"`
	// File is set for a file, and holds all its symbols.
	File *File `json:"file,omitempty"`
	// Folders are a folder's own subfolders, and Files all the files below it. What matters most comes first in both.
	Folders []Folder `json:"folders,omitempty"`
	Files   []File   `json:"files,omitempty"`
	Skipped Skipped  `json:"skipped,omitempty"`
}

// A Folder is a folder with the number of mapped files below it.
type Folder struct {
	Path  string `json:"path"`
	Files int    `json:"files"`
}

// Outline describes the file or folder at path, or the whole project if that is empty.
func (m *Map) Outline(ctx context.Context, path string, progress Progress) (Outline, error) {
	under, err := m.relative(path)
	if err != nil {
		return Outline{}, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	entries, skipped, err := m.refresh(ctx, request{under: under, progress: progress})
	if err != nil {
		return Outline{}, err
	}
	o := Outline{Path: under, Skipped: skipped}
	if len(entries) == 1 && entries[0].Path == under {
		symbols, _ := (&reader{root: m.root}).symbols(entries[0])
		o.File = &File{Path: under, Purpose: entries[0].Purpose, Symbols: publish(symbols)}
		return o, nil
	}

	m.recall(ctx)
	prefix := strings.TrimPrefix(under+"/", "./")
	files := make([]scored, len(entries))
	for i, e := range entries {
		files[i] = scored{e, prominence(e, strings.Count(e.Path[len(prefix):], "/"), m.history)}
		if under != "." && !strings.Contains(e.Path[len(prefix):], "/") {
			files[i].score *= 4 // who names a folder wants its own files first
		}
	}
	spread(files, under)
	counts, weights := map[string]int{}, map[string]float64{}
	for _, f := range files {
		o.Files = append(o.Files, File{Path: f.Path, Purpose: f.Purpose, Main: f.Main})
		if name, _, below := strings.Cut(f.Path[len(prefix):], "/"); below {
			counts[name]++
			weights[name] += f.score
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(weights[b], weights[a]), strings.Compare(a, b))
	}) {
		o.Folders = append(o.Folders, Folder{prefix + name, counts[name]})
	}
	return o, nil
}

// spread sorts files so that no subfolder's many like files crowd out the other folders.
func spread(files []scored, under string) {
	sortScored(files)
	before := map[string]float64{}
	for i, f := range files {
		if dir := project.Parent(f.Path); dir != under {
			files[i].score /= 1 + before[dir]/10
			before[dir]++
		}
	}
	sortScored(files)
}

// prominence is how much a file matters when nothing is asked. How often it changes
// says the most; without a history, what it declares and how near the top it lies.
func prominence(e *entry, depth int, h *history) float64 {
	size := (math.Log2(2+float64(min(e.Symbols, 100))) + math.Log2(1+float64(e.Size)/4096)) / float64(2+depth)
	return math.Pow(e.Role.weight(), 4) * (h.churn[e.Path] + size/8)
}
