// Package skills lists the Agent Skills that any host can see, and changes
// those that smol created. Every change leaves a valid skill that grants itself
// nothing. All other skills are the user's, and are only read.
package skills

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"smol/internal/config"
	"smol/internal/safefile"
	"smol/internal/text"
	"smol/memory/internal/page"
)

// The scopes of a skill.
const (
	User    = "user"
	Project = "project"
)

const mainFile = "SKILL.md"

// Where hosts look for skills, under home or a project. smol writes to the first.
var folders = map[string][]string{
	User:    {ownFolder, claudeFolder, ".config/opencode/skills", ".config/opencode/skill", ".codex/skills", ".gemini/skills", ".pi/agent/skills"},
	Project: {ownFolder, claudeFolder, ".opencode/skills", ".opencode/skill", ".codex/skills", ".gemini/skills", ".pi/skills"},
}

const ownFolder, claudeFolder = ".agents/skills", ".claude/skills"

// Skills is the skills that are seen from one project.
type Skills struct {
	home, root string
	store      safefile.Store
	check      func(string) error
}

// Open returns the user's skills and, unless root is empty, those of the
// project there. New text must pass check.
func Open(env config.Env, root string, check func(string) error) Skills {
	return Skills{env.Home, root, safefile.New(env.Data(), env.Now), check}
}

// A Skill is one folder with a SKILL.md.
type Skill struct {
	Name        string `json:"name"` // of its folder
	Description string `json:"description"`
	Path        string `json:"path"` // of its SKILL.md
	Scope       string `json:"scope"`
	Writable    bool   `json:"writable"`
	// Problem says why the SKILL.md could not be read.
	Problem string `json:"problem,omitempty"`

	dir    safefile.File
	source page.Page
	doc    document
}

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

func (s Skills) folder(scope, folder string) safefile.File {
	if scope == Project {
		return safefile.In(s.root, folder)
	}
	return safefile.File{Path: filepath.Join(s.home, folder), Perm: 0o644}
}

// load reads the skill of that name in folder, if there is one.
func (s Skills) load(scope, folder, name string) (Skill, bool) {
	dir := s.folder(scope, folder).Join(name)
	main := dir.Join(mainFile)
	sk := Skill{Name: name, Path: main.Path, Scope: scope, dir: dir}
	var err error
	if sk.source, err = page.Read(main); err != nil {
		sk.Problem = err.Error()
		info, err := os.Stat(dir.Path)
		return sk, err == nil && info.IsDir()
	}
	sk.doc, err = parseDocument(sk.source.Text)
	sk.Description = text.OneLine(sk.doc.Description)
	// A clone could link a marked skill to any folder of the project.
	sk.Writable = err == nil && folder == ownFolder && sk.doc.ours() && (scope == User || !isLink(dir.Path))
	return sk, sk.source.Exists
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().Type() == fs.ModeSymlink
}

// List returns the skills of a scope, or with "" of both, by name. A name is
// listed once in each scope. The error names the folders that could not be read.
func (s Skills) List(scope string) ([]Skill, error) {
	list := []Skill{}
	var errs []error
	for _, scope := range s.scopes(scope) {
		seen := map[string]bool{}
		for _, folder := range folders[scope] {
			entries, err := s.folder(scope, folder).List()
			errs = append(errs, err)
			entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return seen[e.Name()] })
			for _, entry := range entries {
				if sk, found := s.load(scope, folder, entry.Name()); found {
					list, seen[sk.Name] = append(list, sk), true
				}
			}
		}
	}
	slices.SortStableFunc(list, func(a, b Skill) int { return strings.Compare(a.Name, b.Name) })
	return list, errors.Join(errs...)
}

// Find returns the skill of that name in a scope, or with "" in either.
func (s Skills) Find(scope, name string) (Skill, error) {
	if name == "" {
		return Skill{}, errors.New("name is needed; nothing was done. action=list shows the skills")
	}
	if filepath.IsLocal(name) && name == filepath.Base(name) && name != "." {
		for _, scope := range s.scopes(scope) {
			for _, folder := range folders[scope] {
				if sk, ok := s.load(scope, folder, name); ok {
					return sk, nil
				}
			}
		}
	}
	return Skill{}, fmt.Errorf("there is no %s named %q; nothing was done. action=list shows the skills", strings.TrimSpace(scope+" skill"), text.Clip(name, MaxName))
}
