package skills

import (
	"os"
	"path/filepath"

	"smol/internal/disk"
	"smol/internal/host"
	"smol/internal/safefile"
)

// claudeFolder returns the only folder in which Claude Code looks for skills.
func (s Skills) claudeFolder(scope string) safefile.File {
	return s.hostFolders(scope, host.Named("claude"))[0]
}

// link links sk into Claude Code's folder, if the scope has a .claude and the
// skill is not there yet. It returns the link, if it made one.
func (s Skills) link(tx *safefile.Tx, sk Skill) (string, error) {
	link := s.claudeFolder(sk.Scope).Join(sk.Name)
	folder := filepath.Dir(link.Path)
	if !disk.IsDir(filepath.Dir(folder)) {
		return "", nil //nolint:nilerr // no Claude Code here
	}
	if _, err := os.Lstat(link.Path); err == nil {
		return "", nil
	}
	own := filepath.Dir(sk.dir.Path)
	if shared, err := s.claudeFolder(sk.Scope).Is(own); err != nil || shared {
		return "", err
	}
	if err := tx.Link(link, sk.dir.Path); err != nil {
		return "", err
	}
	return link.Path, nil
}

// unlink removes the link that leads Claude Code to sk.
func (s Skills) unlink(tx *safefile.Tx, sk Skill) error {
	link := s.claudeFolder(sk.Scope).Join(sk.Name)
	if !isLink(link.Path) {
		return nil
	}
	shared, _ := s.claudeFolder(sk.Scope).Is(filepath.Dir(sk.dir.Path))
	if ours, _ := link.Is(sk.dir.Path); shared || !ours { // one that cannot be followed is not ours
		return nil
	}
	return tx.Remove(link)
}
