package project

import "slices"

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
func (r *Registry) HasMemory(name string) bool { return r.memoryOwner(name) != nil }

func (r *Registry) memoryOwner(name string) *record {
	return r.find(func(known *record) bool { return known.Memory == name })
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
		if (related || !onlyRelated) && !exists(known.Root) && known.findBeside(last) == "" {
			missing = append(missing, Missing{known.Memory, last, related})
		}
	}
	return missing
}

// lastRoot returns the project's root or, if it has lost that, the place that it left last.
func (known *record) lastRoot() string {
	if known.Root != "" {
		return known.Root
	}
	return slices.MaxFunc(known.Places, func(a, b place) int { return a.Until.Compare(b.Until) }).Path
}

// Attach makes the past of the project that has the memory folder of that name a part of p's past.
func (r *Registry) Attach(p Project, name string) {
	r.update(func(r *Registry) {
		own := r.identify(p)
		other := r.memoryOwner(name)
		if other == nil || other == own {
			return
		}
		r.leave(other, other.Root)
		own.Places = slices.Concat(other.Places, own.Places)
		r.records = slices.DeleteFunc(r.records, func(known *record) bool { return known == other })
		r.changed = true
	})
}
