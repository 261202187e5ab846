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

func (s Setup) projectsPath() safefile.File {
	return safefile.File{Path: s.Env.Data("installed-projects.json")}
}

func decodeProjects(data []byte) []projectInstall {
	var list projectList
	_ = json.Unmarshal(data, &list) // a damaged list is none, and doctor finds what that leaves stale
	return list.Projects
}

func (s site) projects() []projectInstall {
	data, _ := s.projectsPath().Read()
	return slices.DeleteFunc(decodeProjects(data), func(p projectInstall) bool { return p.Host != s.Name })
}

// listing is this project's place in the list.
func (s site) listing() part {
	put := func(wanted ...projectInstall) edit {
		return func(old []byte, _ receipt) ([]byte, error) {
			all := decodeProjects(old)
			if i := slices.IndexFunc(all, func(p projectInstall) bool { return p.Host == s.Name && p.Root == s.Root }); i >= 0 {
				all = slices.Replace(all, i, i+1, wanted...)
			} else {
				all = append(all, wanted...)
			}
			if len(all) == 0 {
				return nil, nil
			}
			return readable(projectList{recordVersion, all}), nil
		}
	}
	return part{
		file: s.projectsPath(), add: put(projectInstall{s.Name, s.Root, s.Program, s.ToolsOnly}), remove: put(),
		in: func([]byte) bool { return false },
	}
}

// follow adds to the user's plan whatever keeps each project's install in step
// with it. They take the user's program too, unless the user's install is leaving.
func (s site) follow(plan *Plan, user []part, leaving bool) {
	for _, p := range s.projects() {
		if s.Root, s.ToolsOnly = p.Root, p.ToolsOnly; leaving {
			s.Program = p.Program
		}
		if !s.servers()[0].present() {
			continue // the project has gone, or smol has gone from it
		}
		theirs, err := s.plan(append(s.steps(user), s.listing()))
		plan.Changes = append(plan.Changes, theirs.Changes...)
		switch root := s.Env.Tilde(p.Root); {
		case err != nil:
			plan.Notes = append(plan.Notes, fmt.Sprintf("Your install in %s was left alone: %v. Correct that and install there again.", root, err))
		case leaving:
			plan.Notes = append(plan.Notes, fmt.Sprintf("Your install in %s goes on working. To remove it too: smol uninstall %s", root, s.arguments()))
		case len(theirs.Changes) > 0:
			plan.Notes = append(plan.Notes, "Your install in "+root+" changes too, to stay in step with this one.")
		}
	}
}

// arguments name this site to install and uninstall.
func (s site) arguments() string {
	if s.Root == "" {
		return s.Name
	}
	return s.Name + " --project " + text.ShellWord(filepath.ToSlash(s.Root))
}
