package project

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"smol/internal/disk"
)

// owned is a place with the project that it is a place of.
type owned struct {
	place
	owner *record
}

// Scope returns a test of whether a folder, as a session or a change recorded
// it at some time, lay in p's repository or one of its worktrees. The test
// costs a few map look-ups, and is good until the registry is next changed.
func (r *Registry) Scope(p Project) func(folder string, at time.Time) bool {
	known := r.observe(p)
	root := Key(known.Root)
	r.indexPlaces()
	return func(folder string, at time.Time) bool {
		key := Key(folder)
		found, _ := r.placeOf(key, at)
		// A project inside this one, such as a submodule, counts.
		return found.owner != nil && (found.owner == known || keyWithin(Key(found.owner.Root), root))
	}
}

// Names returns the [Key] of a recorded folder, and of the same folder at each
// place that its project, a worktree of it or a link to it has had. A rule about
// any of them is about this folder. It goes by what has been observed, and is as cheap as a Scope's test.
func (r *Registry) Names(folder string, at time.Time) []string {
	names := []string{Key(folder)}
	if was, depth := r.placeOf(names[0], at); was.owner != nil {
		below := lastElements(folder, depth)
		for _, p := range was.owner.Places {
			names = append(names, Key(filepath.Join(p.Path, below)))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Main returns the same folder in its project's main working folder, as last observed, and how many
// levels it lies below that. For a folder of no known project it returns the folder itself. It is as cheap as Names.
func (r *Registry) Main(folder string, at time.Time) (main string, depth int) {
	was, depth := r.placeOf(Key(folder), at)
	if was.owner == nil || was.owner.Root == "" {
		return folder, depth
	}
	return filepath.Join(was.owner.Root, lastElements(folder, depth)), depth
}

// Locate returns where a folder that was recorded at some time is today: it
// follows a renamed project, and gives the main working folder for a deleted
// worktree. If the folder's project is gone, it returns the folder and false.
// It looks at the disk, so it is for a few folders and not for thousands.
func (r *Registry) Locate(folder string, at time.Time) (today string, found bool) {
	r.update(func(r *Registry) { r.followRenamesAbove(folder) })
	r.Observe(folder)
	was, depth := r.placeOf(Key(folder), at)
	if was.owner != nil && !disk.Exists(was.Path) { // a worktree, whose main folder lies elsewhere
		root := was.owner.Root
		r.update(func(r *Registry) { r.followRenamesAbove(root) })
	}
	switch {
	case was.owner == nil:
		return folder, disk.Exists(folder)
	case was.owner.isAt(was.Path) && disk.Exists(was.Path):
		return folder, true
	case disk.Exists(was.owner.Root):
		return filepath.Join(was.owner.Root, lastElements(folder, depth)), true
	}
	return folder, false
}

// followRenamesAbove looks for each project that held folder and is no longer there.
func (r *Registry) followRenamesAbove(folder string) {
	for _, known := range slices.Clone(r.records) {
		if Within(folder, known.Root) && !known.liesAt(known.Root) {
			r.followRename(known)
		}
	}
}

// placeOf returns the nearest place at or above key that a project had at that time, and how many levels above it is.
func (r *Registry) placeOf(key string, at time.Time) (found owned, depth int) {
	r.indexPlaces()
	for ; strings.Contains(key, "/") && key != "/"; key = path.Dir(key) {
		places := r.places[key]
		i := slices.IndexFunc(places, func(p owned) bool { return p.Until.IsZero() || at.Before(p.Until) })
		switch {
		case i >= 0:
			return places[i], depth
		case len(places) > 0 && !disk.Exists(places[0].Path): // nothing has come after the last
			return places[len(places)-1], depth
		}
		depth++
	}
	return owned{}, 0
}

// indexPlaces lists the projects that each path has had, in the order in which they left.
func (r *Registry) indexPlaces() {
	if r.places != nil {
		return
	}
	r.places = map[string][]owned{}
	for _, known := range r.records {
		for _, p := range known.Places {
			key := Key(p.Path)
			earlier := func(other owned) bool {
				return !other.Until.IsZero() && (p.Until.IsZero() || other.Until.Before(p.Until))
			}
			i := 0
			for i < len(r.places[key]) && earlier(r.places[key][i]) {
				i++
			}
			r.places[key] = slices.Insert(r.places[key], i, owned{p, known})
		}
	}
}
