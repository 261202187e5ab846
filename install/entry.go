package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"smol/internal/config"
)

// An Entry is smol as one host has it installed.
type Entry struct {
	File     string
	Command  []string
	Vars     map[string]string // the server's environment under this host
	Disabled bool
	Remedy   string // the command that installs it again as it was asked for
	// Foreign is true for a project's entry that names some other program than
	// ours. It may have come with a clone, and must not be started.
	Foreign bool
	// Stale are the files that an install would change.
	Stale []string
	Notes []string // steps that the user has yet to take
}

// Entry returns how the host starts smol, for setup's user or project, or nil if it does not.
func (h Host) Entry(setup Setup) (*Entry, error) {
	if setup.Root != "" && !h.ServesProjects() {
		return nil, nil
	}
	s := site{Host: h, Setup: setup}
	file := s.servers()[0].file
	data, err := file.Read()
	if err != nil {
		return nil, err
	}
	doc, err := parseDocument(file.Path, data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", setup.Env.Tilde(file.Path), err)
	}
	e := &Entry{File: file.Path, Command: s.command(doc), Vars: map[string]string{}}
	if e.Command == nil {
		return nil, nil
	}
	e.Disabled = doc.get(s.key, name, "enabled") == false || doc.get(s.key, name, "disabled") == true
	s.ToolsOnly, e.Remedy = s.askedForToolsOnly(), "smol install "+s.arguments()
	if s.ToolsOnly {
		e.Remedy += " --tools-only"
	}
	named := texts(doc.get(s.key, name, "env_vars"))
	for variable, value := range setup.Env.Vars {
		if h.passes == nil || h.passes(variable) || slices.Contains(named, variable) {
			e.Vars[variable] = value
		}
	}

	// Codex keeps the user's trust of hooks in this same file.
	if h.Name == "codex" && setup.Root == "" && !s.ToolsOnly && doc.get("hooks", "state") == nil {
		e.Notes = append(e.Notes, codexTrust)
	}

	registered := e.Command[0]
	e.Command[0] = locate(setup.Env, registered)
	if setup.Root == "" {
		vars, _ := doc.get(s.key, name, s.envField()).(object)
		for name, value := range vars {
			e.Vars[name] = fmt.Sprint(value)
		}
	} else {
		// Nor does a project choose the arguments or the environment.
		e.Foreign = !sameFile(e.Command[0], setup.Program) && e.Command[0] != copyPath(setup.Env) && e.Command[0] != onPath(setup.Env, name)
		e.Command = []string{e.Command[0], "serve"}
	}
	for i, arg := range e.Command {
		e.Command[i] = strings.ReplaceAll(arg, "${workspaceFolder}", setup.Env.Dir)
	}

	s.Program = registered
	plan, err := s.plan(s.steps(s.userExtras()))
	for _, c := range plan.Changes {
		e.Stale = append(e.Stale, c.Path)
	}
	e.Notes = append(e.Notes, plan.Notes...)
	return e, err
}

func (s site) askedForToolsOnly() bool {
	for _, p := range s.projects() {
		if p.Root == s.Root {
			return p.ToolsOnly
		}
	}
	// An edited file outlasts --tools-only, so it is no sign of the workflow, unless it is the whole of it.
	extras := reverse(s.extraParts())
	return extras != nil && !slices.ContainsFunc(extras, func(p part) bool { return p.present() && (len(extras) == 1 || !p.remains()) })
}

// locate finds a bare program name on PATH, as a host would.
func locate(env config.Env, program string) string {
	if path := onPath(env, program); path != "" && filepath.Base(program) == program {
		return path
	}
	return program
}
