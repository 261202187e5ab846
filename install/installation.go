package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"smol/internal/config"
	"smol/internal/configedit"
)

// An installation is smol as one host has it installed, for the user or in a project.
type installation struct {
	file     string
	command  []string
	vars     map[string]string // the server's environment under this host
	disabled bool
	// foreign is true for a project's entry that names some other program than
	// this smol. It may have come with a clone, and must not be started.
	foreign bool
	// hookFile holds the hook that runs when a session starts, if these settings have it.
	hookFile string

	stale  []string // the files that an install would change
	remedy string   // the command that installs it again as it was asked for
	notes  []string // steps that the user has yet to take
}

// InAnyHost reports whether some host has smol's entry, for the user or for the project at root.
func InAnyHost(env config.Env, root string) bool {
	hasEntry := func(h Host, root string) bool {
		e, _ := newTarget(h, Setup{Env: env, Root: root}).installedEntry() // The doctor reports a broken file.
		return e != nil
	}
	return slices.ContainsFunc(All, func(h Host) bool {
		return hasEntry(h, "") || root != "" && h.ServesProjects() && hasEntry(h, root)
	})
}

// installation returns how the host starts smol, for setup's user or project, or nil if it does not.
func (h Host) installation(setup Setup) (*installation, error) {
	if setup.Root != "" && !h.ServesProjects() {
		return nil, nil
	}
	t := newTarget(h, setup)
	e, err := t.installedEntry()
	if e == nil {
		return nil, err
	}
	t.ToolsOnly = t.wasToolsOnly()
	found := &installation{
		file: e.file.Path, vars: t.serverVars(*e), remedy: "smol install " + t.arguments(),
		disabled: e.get("enabled") == false || e.get("disabled") == true,
	}
	found.command, found.foreign = t.serverCommand(*e)
	if t.ToolsOnly {
		found.remedy += " --tools-only"
	}
	if h.hooks != nil && h.hooks.trustKey != nil && t.Root == "" && !t.ToolsOnly && e.doc.Get(h.hooks.trustKey...) == nil {
		found.notes = append(found.notes, h.fullNote)
	}
	for _, p := range t.extras() {
		if p.id == sessionHook && p.isPresent() {
			found.hookFile = p.file.Path
		}
	}

	t.Program = e.command(t.Program)[0]
	plan, err := t.plan(t.installSteps(t.unchangedUserExtras()))
	for _, c := range plan.Changes {
		found.stale = append(found.stale, c.Path)
	}
	found.notes = append(found.notes, plan.Notes...)
	return found, err
}

// serverVars is the environment that the host gives the server. A project's entry adds nothing to it.
func (t target) serverVars(e entry) map[string]string {
	vars := map[string]string{}
	forwarded := configedit.Strings(e.get(e.forwardField))
	for name, value := range t.Env.Vars {
		if t.host.passes == nil || t.host.passes(name) || slices.Contains(forwarded, name) {
			vars[name] = value
		}
	}
	if t.Root == "" {
		for name, value := range e.vars() {
			vars[name] = fmt.Sprint(value)
		}
	}
	return vars
}

// serverCommand is the command as the host would run it. A project's entry does not choose the arguments.
func (t target) serverCommand(e entry) (argv []string, foreign bool) {
	argv = e.command(t.Program)
	argv[0] = locate(t.Env, argv[0])
	if t.Root != "" {
		onPath, _ := t.Env.LookPath(serverName)
		foreign = !sameFile(argv[0], t.Program) && argv[0] != copyPath(t.Env) && argv[0] != onPath
		return []string{argv[0], "serve"}, foreign
	}
	for i, arg := range argv {
		argv[i] = strings.ReplaceAll(arg, workspaceVariable, t.Env.Dir)
	}
	return argv, false
}

// wasToolsOnly reports whether the last install was asked for with --tools-only. That is recorded for a
// project. For the user it shows in the files: a full install leaves extras that --tools-only would remove.
func (t target) wasToolsOnly() bool {
	for _, p := range t.projectInstalls() {
		if p.Root == t.Root {
			return p.ToolsOnly
		}
	}
	extras := t.extras()
	if len(extras) == 1 { // a lone plugin counts even if the user has edited it
		return !extras[0].isPresent()
	}
	isRemovable := func(p part) bool { return p.isPresent() && !step{p, removing}.leavesPart() }
	return extras != nil && !slices.ContainsFunc(extras, isRemovable)
}

// locate finds a bare program name on PATH, as a host would.
func locate(env config.Env, program string) string {
	if filepath.Base(program) != program {
		return program
	}
	if path, found := env.LookPath(program); found {
		return path
	}
	return program
}
