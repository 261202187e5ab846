package memory

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"smol/internal/project"
	"smol/memory/internal/page"
)

// gitWait bounds how long a call or a server's start waits for git.
const gitWait = 2 * time.Second

func (m Memory) projectFile(folder string) string {
	return m.env.Data("memories", "projects", filepath.Base(folder), "MEMORY.md")
}

// folder names the folder that holds this project's memory.
func (m Memory) folder(ctx context.Context) (string, error) {
	dir := m.project.CommonDir()
	ix, err := m.readIndex()
	if err != nil {
		return "", err
	}
	if i := ix.byDir(dir); i >= 0 {
		return ix.Projects[i].Folder, nil
	}
	// A repository that moved away from this path took its folder along.
	first := folderName(dir, 0)
	own := first
	for n := 1; ix.byFolder(own) >= 0; n++ {
		own = folderName(dir, n)
	}
	if dir == m.project.Root || !gone(m.projectFile(own)) {
		return own, nil
	}
	// Only memory whose repository is gone, or began here, can be ours: two
	// clones that both exist keep theirs apart.
	strays := slices.DeleteFunc(ix.Projects, func(o owner) bool {
		return o.Folder != first && slices.ContainsFunc(o.Dirs, func(dir string) bool { return !gone(dir) })
	})
	if o, ok := m.recognise(ctx, dir, strays); ok {
		m.claim(ctx, o.Folder, dir, o.RootCommit)
		return o.Folder, nil
	}
	return own, nil
}

// folderName returns the nth choice of a name for the memory of dir.
func folderName(dir string, n int) string {
	// git init in a project that has memory must not change the name.
	if filepath.Base(dir) == ".git" {
		dir = filepath.Dir(dir)
	}
	sum := sha256.Sum256([]byte(dir + strings.Repeat("\x00", n)))
	return fmt.Sprintf("%s-%x", page.Slug(filepath.Base(dir), 40, "project"), sum[:6])
}

// recognise returns the latest of strays whose root commit this repository has.
func (m Memory) recognise(ctx context.Context, dir string, strays []owner) (owner, bool) {
	if len(strays) == 0 {
		return owner{}, false
	}
	args := []string{"rev-list", "--no-walk", "--ignore-missing", "--end-of-options"}
	for _, o := range strays {
		args = append(args, o.RootCommit)
	}
	question := m.question("strays", dir, args)
	if question.fruitless() {
		return owner{}, false
	}
	ctx, cancel := context.WithTimeout(ctx, gitWait)
	defer cancel()
	out, err := project.Git(ctx, m.env, m.project.Root, args...)
	if err != nil {
		return owner{}, false
	}
	for _, o := range slices.Backward(strays) {
		if slices.Contains(strings.Fields(string(out)), o.RootCommit) {
			return o, true
		}
	}
	question.noteFruitless()
	return owner{}, false
}

// Register notes the root commit of a repository that has memory, so that the
// memory is found again after a move. It runs git only until that has worked.
func (m Memory) Register(ctx context.Context) {
	if m.project.Root == "" {
		return
	}
	dir := m.project.CommonDir()
	if dir == m.project.Root {
		return
	}
	if ix, err := m.readIndex(); err != nil || ix.byDir(dir) >= 0 {
		return
	}
	folder, err := m.folder(ctx)
	if err != nil || gone(m.projectFile(folder)) {
		return
	}
	args := []string{"rev-list", "--max-parents=0", "--first-parent", "HEAD", "--"}
	question := m.question("root", dir, args)
	if question.fruitless() {
		return
	}
	if out, err := project.Git(ctx, m.env, m.project.Root, args...); err == nil {
		m.claim(ctx, folder, dir, strings.TrimSpace(string(out)))
	} else if ctx.Err() == nil {
		question.noteFruitless()
	}
}
