package project

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"smol/internal/disk"
	"smol/internal/pathname"
)

// Observe looks at the projects that hold these folders today, and notes which
// are new and which have moved. Folders that are gone or in no project are passed over.
func (r *Registry) Observe(folders ...string) {
	finder := &Finder{env: r.env, home: r.home}
	for _, folder := range folders {
		dir, err := finder.folder(folder)
		if err != nil || !filepath.IsAbs(folder) {
			continue
		}
		p, _ := finder.nearest(dir)
		r.update(func(r *Registry) {
			known := r.identify(p)
			// Some hosts record a folder as it was reached, through a link.
			link, found := upward(folder, r.env.Home, func(dir string) bool { return disk.RealPath(dir) == p.Root })
			if found && link != p.Root && known.isAt(p.Root) {
				r.occupy(known, link)
			}
		})
	}
}

// observe is Observe for one project. It returns the project's record.
func (r *Registry) observe(p Project) (known *record) {
	if r.latest.record != nil && r.latest.project == p {
		return r.latest.record
	}
	r.update(func(in *Registry) {
		found := in.identify(p)
		if in == r { // and not the registry that Save repeats this on
			known = found
		}
	})
	r.latest = observation{p, known}
	return known
}

// identify returns the record of p, made or brought up to date.
func (r *Registry) identify(p Project) *record {
	root, gitDir := p.mainFolder()
	now := takeFingerprint(root, gitDir)
	now.Data = readFileID(r.env.Data())
	known := r.recognise(root, now)
	if known == nil {
		known = &record{}
		r.records = append(r.records, known)
	}
	formerRoot := known.Root
	// A second path to the same folder, such as a bind mount, is no move.
	moved := Key(formerRoot) != Key(root) && !readFileID(formerRoot).is(now.Folder)
	if moved {
		r.leave(known, formerRoot)
		known.Root = root
	}
	for _, path := range append([]string{root}, p.workTrees()...) {
		r.occupy(known, path)
	}
	r.changed = r.changed || moved || known.fingerprint != now
	known.fingerprint = now
	if moved && formerRoot != "" {
		r.followNested(formerRoot, root)
	}
	return known
}

// recognise returns the record of the project at root, or nil if the project is new.
func (r *Registry) recognise(root string, now fingerprint) *record {
	known := r.find(func(known *record) bool { return known.Git.is(now.Git) })
	if known == nil {
		known = r.find(func(known *record) bool { return known.sameFolder(now) })
	}
	previous := r.find(func(other *record) bool { return other != known && Key(other.Root) == Key(root) })
	if previous == nil {
		return known
	}
	// What lay here before may have been set aside, and then this is not it again.
	renamed := r.followRename(previous)
	if known == nil && !renamed && previous.restoredAs(now) {
		return previous
	}
	return known
}

func (r *Registry) find(matches func(*record) bool) *record {
	if i := slices.IndexFunc(r.records, matches); i >= 0 {
		return r.records[i]
	}
	return nil
}

// followRename moves a project that has left its root to the folder beside that, if it is there.
func (r *Registry) followRename(known *record) bool {
	formerRoot := known.Root
	dir := known.findBeside(formerRoot)
	if dir == "" {
		return false
	}
	// Leaving first ends the search where two projects have changed places.
	r.leave(known, formerRoot)
	known.Root = ""
	r.identify(Project{dir, r.home})
	r.followNested(formerRoot, dir)
	return true
}

// findBeside returns the project's main folder if that is another in the same parent as path, or else "".
func (known *record) findBeside(path string) string {
	entries, _ := os.ReadDir(filepath.Dir(path)) // a parent that is gone holds nothing
	for _, entry := range entries {
		dir := filepath.Join(filepath.Dir(path), entry.Name())
		if entry.IsDir() && Key(dir) != Key(path) && known.liesAt(dir) {
			return dir
		}
	}
	return ""
}

// liesAt reports whether dir is the project's own main folder.
func (known *record) liesAt(dir string) bool {
	if known.Folder.Born != 0 {
		return known.Folder.is(readFileID(dir))
	}
	return known.Git.is(takeFingerprint(dir, filepath.Join(dir, ".git")).Git)
}

// followNested finds the projects that lay inside one that has moved.
func (r *Registry) followNested(from, to string) {
	for _, nested := range slices.Clone(r.records) {
		below, isNested := pathname.Inside(nested.Root, from)
		if isNested && nested.liesAt(filepath.Join(to, below)) {
			r.identify(Project{filepath.Join(to, below), r.home})
		}
	}
}

// occupy notes that known is at path, and so no other project is.
func (r *Registry) occupy(known *record, path string) {
	if known.isAt(path) {
		return
	}
	for _, other := range r.records {
		r.leave(other, path)
		if other != known && Key(other.Root) == Key(path) {
			other.Root = ""
		}
	}
	known.Places = append(known.Places, place{Path: path, Since: r.env.Now()})
	r.changed = true
}

func (known *record) isAt(path string) bool {
	return slices.ContainsFunc(known.Places, func(p place) bool { return p.Until.IsZero() && Key(p.Path) == Key(path) })
}

// leave notes that known is no longer at path. It left before a new folder was made there, or else by now.
func (r *Registry) leave(known *record, path string) {
	for i, p := range known.Places {
		if !p.Until.IsZero() || Key(p.Path) != Key(path) {
			continue
		}
		until := r.env.Now()
		successor := readFileID(path)
		movedIn := r.find(func(other *record) bool { return other.Folder.is(successor) }) != nil
		if born := time.Unix(0, successor.Born); born.After(p.Since) && !movedIn {
			until = born
		}
		// A path through a link was left when the folder that it leads to was.
		target := Key(disk.RealPath(path))
		for _, behind := range known.Places {
			if target != Key(path) && target == Key(behind.Path) && behind.Until.After(p.Since) {
				until = behind.Until
			}
		}
		known.Places[i].Until = until
		r.changed = true
	}
}
