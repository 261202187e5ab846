package install

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"smol/internal/safefile"
	"smol/internal/text"
)

// A projectInstall is what the user asked for in one project. What it needs
// there depends on the user's own install, so it is made again when that changes.
type projectInstall struct {
	Host      string `json:"host"`
	Root      string `json:"root"`
	Program   string `json:"program"`
	ToolsOnly bool   `json:"toolsOnly"`
}

type projectList struct {
	Version  int              `json:"version"`
	Projects []projectInstall `json:"projects"`
}

func (s Setup) projectListFile() safefile.File {
	return safefile.File{Path: s.Env.Data("installed-projects.json")}
}

func decodeProjects(data []byte) []projectInstall {
	var list projectList
	_ = json.Unmarshal(data, &list) // a damaged list is none, and doctor finds what that leaves stale
	return list.Projects
}

// projectInstalls lists the host's installs in projects.
func (t target) projectInstalls() []projectInstall {
	data, _ := t.projectListFile().Read()
	return slices.DeleteFunc(decodeProjects(data), func(p projectInstall) bool { return p.Host != t.host.Name })
}

// projectListPart is this project's place in the list.
func (t target) projectListPart() part {
	isThis := func(p projectInstall) bool { return p.Host == t.host.Name && p.Root == t.Root }
	replaceWith := func(wanted ...projectInstall) edit {
		return func(old []byte, _ receipt) ([]byte, error) {
			all := decodeProjects(old)
			if i := slices.IndexFunc(all, isThis); i >= 0 {
				all = slices.Replace(all, i, i+1, wanted...)
			} else {
				all = append(all, wanted...)
			}
			if len(all) == 0 {
				return nil, nil
			}
			return indentedJSON(projectList{recordVersion, all}), nil
		}
	}
	return part{
		file:   t.projectListFile(),
		add:    replaceWith(projectInstall{t.host.Name, t.Root, t.Program, t.ToolsOnly}),
		remove: replaceWith(),
		isIn:   func(data []byte) bool { return slices.ContainsFunc(decodeProjects(data), isThis) },
	}
}

// syncProjects adds to the user's plan whatever keeps each project's install in step with the
// user's steps. Projects take the user's program too, unless the user's install is being removed.
func (t target) syncProjects(plan *Plan, user []step, userAction action) {
	for _, p := range t.projectInstalls() {
		setup := Setup{Env: t.Env, Root: p.Root, Program: t.Program, ToolsOnly: p.ToolsOnly}
		if userAction == removing {
			setup.Program = p.Program
		}
		project := newTarget(t.host, setup)
		if !project.entryPart(project.entryFiles()[0]).isPresent() {
			continue // the project has gone, or smol has gone from it
		}
		theirs, err := project.plan(append(project.installSteps(user), step{project.projectListPart(), adding}))
		plan.Changes = append(plan.Changes, theirs.Changes...)
		subject := "Your install in " + t.Env.Tilde(p.Root)
		switch {
		case err != nil:
			plan.addNote(fmt.Sprintf("%s was left alone: %v. Correct that and install there again.", subject, err))
		case userAction == removing:
			plan.addNote(subject + " goes on working. To remove it too: smol uninstall " + project.arguments())
		case len(theirs.Changes) > 0:
			plan.addNote(subject + " changes too, to stay in step with this one.")
		}
	}
}

// arguments name this target to smol install and smol uninstall.
func (t target) arguments() string {
	if t.Root == "" {
		return t.host.Name
	}
	return t.host.Name + " --project " + text.ShellWord(filepath.ToSlash(t.Root))
}
