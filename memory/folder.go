package memory

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"smol/internal/project"
	"smol/internal/text"
	"smol/memory/internal/page"
)

func (m Memory) projectFile(folder string) string {
	return m.env.Data("memories", "projects", filepath.Base(folder), "MEMORY.md")
}

// folder names the folder that holds this project's memory, or that will.
func (m Memory) folder(ctx context.Context, registry *project.Registry) (string, error) {
	if name := registry.MemoryOf(m.project); name != "" {
		return name, nil
	}
	index, err := m.readIndex(registry)
	if err != nil {
		return "", err
	}
	if name := m.folderInIndex(ctx, index); name != "" {
		return name, nil
	}
	// A project that had this path before keeps its folder.
	for n := 0; ; n++ {
		name := folderName(m.project.CommonDir(), n)
		if !registry.HasMemory(name) && !index.has(name) {
			return name, nil
		}
	}
}

// folderName returns the nth choice of a name for the memory of dir.
func folderName(dir string, n int) string {
	// git init in a project that has memory must not change the name.
	if filepath.Base(dir) == ".git" {
		dir = filepath.Dir(dir)
	}
	digest := text.Digest(12, dir+strings.Repeat("\x00", n))
	return page.Slug(filepath.Base(dir), 40, "project") + "-" + digest
}

// Register records the project and the name of its memory folder, so that both are
// recognised after a move. It writes only if something is new.
func (m Memory) Register(ctx context.Context) error {
	if m.project.Root == "" {
		return nil
	}
	registry, err := project.LoadRegistryAround(m.env, m.project)
	if err != nil {
		return err
	}
	folder, err := m.folder(ctx, registry)
	if err == nil {
		registry.SetMemory(m.project, folder)
	}
	return errors.Join(err, registry.Save(ctx))
}

func gone(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
