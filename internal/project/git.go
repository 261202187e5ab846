package project

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"smol/internal/config"
	"smol/internal/disk"
	"smol/internal/text"
)

// Git runs a reading git command in dir and returns its output. Git gets none
// of our keys, and the settings by which a repository could start a program
// under ls-files, log or rev-list are overridden.
func Git(ctx context.Context, env config.Env, dir string, args ...string) ([]byte, error) {
	safe := []string{"-c", "core.fsmonitor=false", "-c", "log.showSignature=false"}
	cmd := exec.CommandContext(ctx, "git", append(safe, args...)...)
	cmd.Dir = dir
	cmd.Env = append(
		env.Environ("PATH", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM", "SYSTEMROOT"),
		"HOME="+env.Home, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_ALLOW_PROTOCOL=none")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("git: %w: %s", err, text.Clip(text.OneLine(stderr.String()), 200))
	}
	return out, nil
}

// CommonDir returns the real path of git's common directory, which worktrees
// share, or the project's own folder outside a repository. It does not run git.
func (p Project) CommonDir() string {
	top, gitDir := p.repository()
	if top == "" {
		return p.Root
	}
	return follow(gitDir, "commondir", gitDir)
}

// HasOrigin reports whether p's repository has a remote named origin, as a clone does.
func (p Project) HasOrigin() bool {
	address := origin(p.CommonDir())
	return address != ""
}

// workTrees returns the top folder of each work tree of p's repository.
func (p Project) workTrees() []string {
	main, common := p.mainFolder()
	if common == "" {
		return nil
	}
	top, _ := p.repository()
	tops := []string{main, top}
	linked, _ := os.ReadDir(filepath.Join(common, "worktrees")) // most repositories have none
	for _, entry := range linked {
		gitDir := filepath.Join(common, "worktrees", entry.Name())
		// The path of a deleted worktree may have gone to another project.
		dir := filepath.Dir(follow(gitDir, "gitdir", ""))
		if filepath.IsAbs(dir) && (!disk.Exists(dir) || follow(dir, ".git", "") == gitDir) {
			tops = append(tops, dir)
		}
	}
	slices.Sort(tops)
	return slices.Compact(tops)
}

// mainFolder returns the folder that stands for all of p's work trees, and git's
// common directory. Outside a repository those are p's root and "".
func (p Project) mainFolder() (main, common string) {
	top, gitDir := p.repository()
	if top == "" {
		return p.Root, ""
	}
	common = follow(gitDir, "commondir", gitDir)
	switch {
	case filepath.Base(common) == ".git":
		return filepath.Dir(common), common
	case common == gitDir: // a submodule, whose git directory lies in its parent's
		return top, common
	}
	return common, common // a bare repository
}

// repository returns the top of p's work tree and its git directory, if it has them.
func (p Project) repository() (top, gitDir string) {
	top, found := upward(p.Root, p.home, hasGit)
	if !found {
		return "", ""
	}
	marker := filepath.Join(top, ".git")
	if info, err := os.Lstat(marker); err == nil && info.IsDir() {
		return top, marker
	}
	return top, follow(top, ".git", disk.RealPath(marker))
}

// isWorktreeOf reports whether p is a work tree of other's repository. The
// repository must point back at a linked one, since any folder can claim to be one.
func (p Project) isWorktreeOf(other Project) bool {
	top, gitDir := p.repository()
	otherTop, _ := other.repository()
	if top == "" || top == otherTop || p.CommonDir() != other.CommonDir() {
		return false
	}
	marker := filepath.Join(top, ".git")
	return gitDir == marker || follow(gitDir, "gitdir", "") == marker
}

// follow returns the path held by one of git's pointer files, or otherwise if it is no such file.
func follow(dir, name, otherwise string) string {
	path, ok := GitPointer(filepath.Join(dir, name))
	if !ok {
		return otherwise
	}
	return disk.RealPath(path)
}

// hasGit reports whether dir is the top of a work tree. An empty .git does not count: Codex's sandbox
// puts one into each folder that it may write, for as long as a command runs.
func hasGit(dir string) bool {
	marker := filepath.Join(dir, ".git")
	info, err := os.Lstat(marker)
	if err != nil || !info.IsDir() {
		return err == nil && (info.Size() > 0 || !info.Mode().IsRegular())
	}
	folder, err := os.Open(marker)
	if err != nil {
		return !errors.Is(err, os.ErrNotExist)
	}
	defer folder.Close()
	_, err = folder.Readdirnames(1)
	return err == nil
}
