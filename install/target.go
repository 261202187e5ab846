package install

import (
	"path/filepath"
	"runtime"
	"slices"

	"smol/internal/config"
	"smol/internal/disk"
	"smol/internal/safefile"
)

// Setup says where and how smol is installed.
type Setup struct {
	Env       config.Env
	Root      string // a project, or empty for the user
	Program   string // the path that hosts start
	ToolsOnly bool   // no hooks and no workflow
}

// A target is one host's settings, for the user or in a project.
type target struct {
	Setup
	host   Host
	system string // as runtime.GOOS

	// dataHome is the SMOL_HOME that both the server and the hooks get, or empty. A host
	// that is not started from a shell would miss the variable, and with it the user's data.
	dataHome string
	// Whether the host will run with smol's hook and with its commands, from these settings or from the user's.
	hasHook, hasCommands bool
}

func newTarget(h Host, setup Setup) target {
	t := target{Setup: setup, host: h, system: runtime.GOOS, dataHome: movedHome(setup.Env)}
	// The user's entry keeps the folder that it names. A project's entry may have come with a clone.
	if entry, _ := t.installedEntry(); entry != nil && t.Root == "" {
		if home, _ := entry.vars()[homeVariable].(string); home != "" {
			t.dataHome = home
		}
	}
	return t
}

// movedHome is smol's folder if SMOL_HOME has moved it, and otherwise empty.
func movedHome(env config.Env) string {
	if env.Vars[homeVariable] == "" {
		return ""
	}
	return env.Data()
}

// file names a file by its path from the host's folder of settings.
func (t target) file(name string) safefile.File {
	if t.Root != "" {
		return safefile.In(t.Root, t.host.ProjectSettings, name)
	}
	return safefile.File{Path: filepath.Join(t.host.Settings.Path(t.Env), name)}
}

// entryChoices lists, for each edition of the host that the user has, the files that may hold the server's entry.
func (t target) entryChoices() (choices [][]safefile.File) {
	if t.Root != "" {
		var files []safefile.File
		for _, name := range t.host.projectFiles {
			files = append(files, t.file(name))
		}
		return [][]safefile.File{files}
	}
	folders := t.host.folders(t.Env)
	switch {
	case t.host.entryFolder != nil:
		folders = []string{t.host.entryFolder.Path(t.Env)}
	case slices.ContainsFunc(folders, disk.IsDir):
		folders = slices.DeleteFunc(folders, func(folder string) bool { return !disk.IsDir(folder) })
	default:
		folders = folders[:1]
	}
	for _, folder := range folders {
		var files []safefile.File
		for _, name := range t.host.userFiles {
			files = append(files, safefile.File{Path: filepath.Join(folder, name)})
		}
		choices = append(choices, files)
	}
	return choices
}

// entryFiles picks a file in each edition of the host: the one that has the entry, or else one that exists.
func (t target) entryFiles() (chosen []safefile.File) {
	for _, files := range t.entryChoices() {
		best := slices.IndexFunc(files, func(f safefile.File) bool { return len(files) == 1 || t.entryPart(f).isPresent() })
		if best < 0 {
			best = slices.IndexFunc(files, func(f safefile.File) bool { return disk.IsFile(f.Path) })
		}
		chosen = append(chosen, files[max(best, 0)])
	}
	return chosen
}

// extras are the parts that --tools-only leaves out: the hooks and the workflow.
func (t target) extras() (parts []part) {
	if t.host.plugin != nil {
		parts = append(parts, t.pluginPart())
	}
	if t.host.hooks != nil {
		for _, event := range t.host.protocol().Events {
			parts = append(parts, t.hookPart(event.Name))
		}
	}
	if t.host.workflow != nil {
		parts = append(parts, t.host.workflow(t)...)
	}
	return parts
}

// installSteps are the steps of an install. user holds what becomes of the extras in the user's own
// settings. A project leaves out those that stay there, since hosts would run a hook twice and rename a command.
func (t target) installSteps(user []step) (steps []step) {
	offersCommands := t.host.workflow != nil || t.host.plugin != nil && t.host.plugin.bringsWorkflow
	for _, p := range t.extras() {
		s := step{p, adding}
		inherited := t.Root != "" && inherits(p, user)
		if t.ToolsOnly || inherited {
			s.action = removing
		}
		if p.id == sessionHook {
			t.hasHook = inherited || s.leavesPart()
			t.hasCommands = offersCommands && (inherited || t.hasHook && !t.ToolsOnly)
		}
		steps = append(steps, s)
	}
	for _, file := range t.entryFiles() {
		steps = append(steps, step{t.entryPart(file), adding})
	}
	return steps
}

// inherits reports whether the user's settings will have the twin of a project's part. They may be
// the very same file, linked into the project or moved there by CODEX_HOME, and then it has no twin.
func inherits(p part, user []step) bool {
	return slices.ContainsFunc(user, func(twin step) bool {
		return twin.id == p.id && twin.leavesPart() && !sameFile(twin.file.Path, p.file.Path)
	})
}

// unchangedUserExtras are steps that leave the hooks and the workflow in the user's settings as they are.
func (t target) unchangedUserExtras() []step {
	t.Root = ""
	return stepsFor(keeping, t.extras()...)
}
