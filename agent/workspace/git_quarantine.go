package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"smol/internal/disk"
)

const asideSuffix = ".unapproved"

// A Quarantine is a part of a new repository that was renamed, because git would run a program by it.
// Nothing tells whether a sandboxed command made it or the user did, so the user decides.
type Quarantine struct {
	Path, Aside string // from the workspace's root: where it was, and where it is
	Cause       string
	Err         error // why it could not be renamed, if it could not
}

// OnQuarantine has report called for each Quarantine. It must not call w.
func (w *Workspace) OnQuarantine(report func(Quarantine)) { w.git.quarantined = report }

// Restore puts back what was set aside, and trusts its repository from now on.
func (w *Workspace) Restore(q Quarantine) error {
	g := w.git
	g.mu.Lock()
	defer g.mu.Unlock()
	path := filepath.Join(g.root, q.Path)
	if disk.Exists(path) {
		return fmt.Errorf("there is a new %s, so %s stays where it is", q.Path, q.Aside)
	}
	if err := g.rename(q.Aside, q.Path); err != nil {
		return err
	}
	g.scan(g.writers > 0)
	for _, r := range g.known {
		r.exposed = r.exposed && !inside(path, r.git)
	}
	return nil
}

// quarantineExposed sets aside the risks in the exposed repositories, and returns what the model should know.
func (g *gitGuard) quarantineExposed() (notes string) {
	for _, r := range g.known {
		if !r.exposed {
			continue
		}
		for _, risk := range g.risks(r) {
			q := g.quarantine(risk)
			outcome := "is now " + q.Aside
			if q.Err != nil {
				outcome = fmt.Sprintf("could not be set aside (%v)", q.Err)
			}
			notes += fmt.Sprintf("\n%s could make git run a program, which needs approval, and %s. The user has been told.", q.Path, outcome)
			if g.quarantined != nil {
				g.quarantined(q)
			}
		}
	}
	g.known = slices.DeleteFunc(g.known, func(r *repository) bool { return r.exposed && !disk.Exists(r.git) })
	return notes
}

func (g *gitGuard) quarantine(r risk) Quarantine {
	rel, _ := filepath.Rel(g.root, r.path) // Only a repository in the workspace is exposed.
	q := Quarantine{Path: rel, Aside: rel + asideSuffix, Cause: r.cause}
	for disk.Exists(filepath.Join(g.root, q.Aside)) {
		q.Aside += "~"
	}
	q.Err = g.rename(q.Path, q.Aside)
	return q
}

func (g *gitGuard) rename(from, to string) error {
	root, err := os.OpenRoot(g.root)
	if err != nil {
		return err
	}
	defer root.Close()
	if info, err := root.Stat(filepath.Dir(from)); err == nil && info.Mode()&0o200 == 0 {
		_ = root.Chmod(filepath.Dir(from), info.Mode()|0o700) // If this fails, the rename says why.
	}
	return root.Rename(from, to)
}
