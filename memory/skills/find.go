package skills

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"smol/internal/host"
	"smol/internal/parallel"
	"smol/internal/safefile"
	"smol/internal/text"
	"smol/memory/internal/page"
)

// A search for skills goes this deep below a host's folder, and into this many folders there.
const (
	maxDepth   = 5
	maxFolders = 5000
)

// scopes returns the scopes to search: the one given, or all that there are.
func (s Skills) scopes(scope string) []string {
	switch {
	case scope != "":
		return []string{scope}
	case s.root == "":
		return []string{User}
	}
	return []string{User, Project}
}

// ownFolder is where smol writes skills. All hosts but Claude Code read it.
func (s Skills) ownFolder(scope string) safefile.File {
	base := s.env.Home
	if scope == Project {
		base = s.root
	}
	return s.folder(scope, filepath.Join(base, ".agents", "skills"))
}

// hostFolders returns the folders in which one host looks for skills.
func (s Skills) hostFolders(scope string, h *host.Host) (folders []safefile.File) {
	paths := h.UserSkills(s.env)
	if scope == Project {
		paths = h.ProjectSkills(s.root)
	}
	for _, path := range paths {
		folders = append(folders, s.folder(scope, path))
	}
	return folders
}

func (s Skills) folder(scope, path string) safefile.File {
	if scope == Project {
		return safefile.File{Root: s.root, Path: path}
	}
	return safefile.File{Path: path, Perm: 0o644}
}

// folders returns the skill folders of a scope that exist, smol's own first.
func (s Skills) folders(scope string) []safefile.File {
	folders := []safefile.File{s.ownFolder(scope)}
	for _, h := range host.All {
		folders = append(folders, s.hostFolders(scope, h)...)
	}
	return slices.DeleteFunc(folders, func(folder safefile.File) bool {
		_, err := os.Lstat(folder.Path)
		return errors.Is(err, fs.ErrNotExist)
	})
}

// load reads the skill in dir, if there is one.
func (s Skills) load(scope string, dir safefile.File) (Skill, bool) {
	main := dir.Join(mainFile)
	sk := Skill{Name: filepath.Base(dir.Path), Path: main.Path, Scope: scope, dir: dir}
	var err error
	if sk.source, err = page.Read(main); err != nil {
		sk.Problem = err.Error()
		info, err := os.Stat(dir.Path)
		return sk, err == nil && info.IsDir()
	}
	if !sk.source.Exists {
		return sk, false
	}
	sk.doc, err = parseDocument(sk.source.Text)
	sk.Name = cmp.Or(text.Clip(text.OneLine(sk.doc.Name), MaxName), sk.Name)
	sk.Description = text.OneLine(sk.doc.Description)
	// A clone could link a marked skill to any folder of the project.
	inOwnFolder := filepath.Dir(dir.Path) == s.ownFolder(scope).Path && (scope == User || !isLink(dir.Path))
	sk.Writable = err == nil && sk.doc.ours() && inOwnFolder && sk.Name == filepath.Base(dir.Path)
	return sk, true
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().Type() == fs.ModeSymlink
}

// search returns the skills below folder, the shallowest first. Like the hosts it
// looks into groups and links. Links to what is in visited are not followed again.
func (s Skills) search(scope string, folder safefile.File, visited map[string]bool) ([]Skill, error) {
	entries, err := folder.List()
	level := subfolders(folder, entries, visited)
	var found []Skill
	for depth, seen := 1, 0; depth <= maxDepth && seen < maxFolders; depth++ {
		level = level[:min(len(level), maxFolders-seen)]
		seen += len(level)
		loaded := make([]*Skill, len(level))
		children := make([][]fs.DirEntry, len(level))
		fault := parallel.Each(context.Background(), len(level), func(i int) error {
			sk, ok := s.load(scope, level[i])
			if ok {
				loaded[i] = &sk
			}
			if sk.Problem == "" { // Only a skill that loaded has had the links on its path checked.
				children[i], _ = os.ReadDir(level[i].Path)
			}
			return nil
		})
		err = errors.Join(err, fault)
		var next []safefile.File
		for i, dir := range level {
			if loaded[i] != nil {
				found = append(found, *loaded[i])
			}
			next = append(next, subfolders(dir, children[i], visited)...)
		}
		level = next
	}
	return found, err
}

func subfolders(dir safefile.File, entries []fs.DirEntry, visited map[string]bool) (found []safefile.File) {
	for _, entry := range entries {
		sub := dir.Join(entry.Name())
		switch {
		case entry.Type().IsRegular() || slices.Contains([]string{".git", "node_modules", ".venv"}, entry.Name()):
			continue
		case !entry.IsDir():
			target, err := filepath.EvalSymlinks(sub.Path)
			if err != nil || visited[target] {
				continue
			}
			visited[target] = true
		default:
			visited[sub.Path] = true
		}
		found = append(found, sub)
	}
	return found
}

// List returns the skills of a scope, or with "" of both, by name. A name is
// listed once in each scope. The error names the folders that could not be read.
func (s Skills) List(scope string) ([]Skill, error) {
	list := []Skill{}
	var errs []error
	for _, scope := range s.scopes(scope) {
		listed, visited := map[string]bool{}, map[string]bool{}
		for _, folder := range s.folders(scope) {
			found, err := s.search(scope, folder, visited)
			errs = append(errs, err)
			for _, sk := range found {
				if !listed[sk.Name] {
					listed[sk.Name] = true
					list = append(list, sk)
				}
			}
		}
	}
	slices.SortStableFunc(list, func(a, b Skill) int { return strings.Compare(a.Name, b.Name) })
	return list, errors.Join(errs...)
}

// Find returns the skill of that name in a scope, or with "" in either. Failing
// that, the name may be a folder's, by which Claude Code calls a skill.
func (s Skills) Find(scope, name string) (Skill, error) {
	if name == "" {
		return Skill{}, errors.New("name is needed; nothing was done. action=list shows the skills")
	}
	var byFolder []Skill
	for _, scope := range s.scopes(scope) {
		// Most calls are about a skill that smol made, and need no search.
		if checkName(name) == nil {
			if sk, ok := s.load(scope, s.ownFolder(scope).Join(name)); ok && sk.Name == name {
				return sk, nil
			}
		}
		list, _ := s.List(scope) // a folder that cannot be read must not hide the others
		for _, sk := range list {
			if sk.Name == name {
				return sk, nil
			}
			if filepath.Base(sk.dir.Path) == name {
				byFolder = append(byFolder, sk)
			}
		}
	}
	if len(byFolder) > 0 {
		return byFolder[0], nil
	}
	return Skill{}, fmt.Errorf("there is no %s named %q; nothing was done. action=list shows the skills",
		strings.TrimSpace(scope+" skill"), text.Clip(name, MaxName))
}
