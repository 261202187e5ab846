package project

import (
	"cmp"
	"slices"

	"smol/internal/disk"
)

// MemoryOf returns the name of the folder that holds p's memory, or "" if it has been given none.
func (r *Registry) MemoryOf(p Project) string { return r.observe(p).Memory }

// SetMemory gives p the memory folder of that name, unless p has one or the name is taken.
func (r *Registry) SetMemory(p Project, name string) {
	if r.MemoryOf(p) != "" {
		return
	}
	r.update(func(r *Registry) {
		if known := r.identify(p); known.Memory == "" && !r.HasMemory(name) {
			known.Memory = name
			r.changed = true
		}
	})
}

// HasMemory reports whether some project has the memory folder of that name.
func (r *Registry) HasMemory(name string) bool {
	return r.find(func(known *record) bool { return known.Memory == name }) != nil
}

// A Missing project has a memory folder, and is not where it was last seen. It may have
// been deleted, or moved and not opened since.
type Missing struct {
	Memory string
	Path   string // where it was last seen
	// Related says that it lay where the asking project lies, or has the same origin.
	Related bool
}

// Related returns the missing projects that may be p under another guise.
func (r *Registry) Related(p Project) []Missing { return r.missing(p, true) }

// Missing returns all missing projects, as seen from p.
func (r *Registry) Missing(p Project) []Missing { return r.missing(p, false) }

func (r *Registry) missing(p Project, onlyRelated bool) []Missing {
	own := r.observe(p)
	var missing []Missing
	for _, known := range r.records {
		if known.Memory == "" || known == own {
			continue
		}
		last := known.lastRoot()
		related := Key(last) == Key(own.Root) || known.resembles(own.fingerprint)
		if (related || !onlyRelated) && known.isMissing() {
			missing = append(missing, Missing{known.Memory, last, related})
		}
	}
	return missing
}

// HasPredecessor reports whether a missing project that may be an earlier clone or copy of p was last seen in p's place.
func (r *Registry) HasPredecessor(p Project) bool {
	own := r.observe(p)
	return r.predecessor(own, own.Root) != nil
}

func (r *Registry) predecessor(own *record, path string) *record {
	return r.find(func(known *record) bool {
		return known != own && Key(known.lastRoot()) == Key(path) && known.resembles(own.fingerprint) && known.isMissing()
	})
}

func (known *record) isMissing() bool {
	return !disk.Exists(known.Root) && known.findBeside(known.lastRoot()) == ""
}

// lastRoot returns the project's root or, if it has lost that, the place that it left last.
func (known *record) lastRoot() string {
	if known.Root != "" {
		return known.Root
	}
	return slices.MaxFunc(known.Places, func(a, b place) int { return a.Until.Compare(b.Until) }).Path
}

// Attach makes a missing project's past a part of p's, and reports whether there is such a
// project. It is the one with that memory folder or, if that is "", the one last seen at path.
func (r *Registry) Attach(p Project, memory, path string) (found bool) {
	r.update(func(r *Registry) {
		own := r.identify(p)
		other := r.find(func(known *record) bool {
			named := known.Memory == memory && memory != "" || memory == "" && Key(known.lastRoot()) == Key(path)
			return named && known != own && known.isMissing()
		})
		if memory == "" { // Of several that were last seen there, a relative comes first.
			other = cmp.Or(r.predecessor(own, path), other)
		}
		if other == nil {
			return
		}
		r.leave(other, other.Root)
		own.Places = slices.Concat(other.Places, own.Places)
		r.records = slices.DeleteFunc(r.records, func(known *record) bool { return known == other })
		r.changed = true
		found = true
	})
	return found
}
