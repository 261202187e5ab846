package workspace

import (
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"smol/internal/disk"
)

// Access is how far a command may reach.
type Access int

// The kinds of access.
const (
	ReadOnly   Access = iota // in the sandbox, with the workspace read-only
	Writable                 // in the sandbox
	Unconfined               // outside it
)

// Command is a line for the shell.
type Command struct {
	Line       string
	Env        []string
	Access     Access
	Background bool // later commands can reach its ports, and find it by its ID
}

// unattendedEnv keeps a program from waiting for a person, or drawing for one.
var unattendedEnv = []string{"TERM=dumb", "NO_COLOR=1", "PAGER=cat", "GIT_PAGER=cat", "GIT_EDITOR=false", "GIT_TERMINAL_PROMPT=0"}

// untilWatched holds a command back until the watchdog knows of it. If the agent is killed before that, it never runs.
const untilWatched = `read -r _ && exec "$0" "$@" </dev/null`

// Start runs a command in the workspace's root, with no input and no terminal.
func (w *Workspace) Start(c Command) (*Job, error) {
	shell, err := w.findShell(runtime.GOOS)
	if err != nil {
		return nil, err
	}
	confine := func(Command) []string { return nil }
	if c.Access != Unconfined {
		if confine, err = w.sandbox(); err != nil {
			return nil, err
		}
		if err := w.hidden.search(); err != nil {
			return nil, err
		}
	}
	_ = w.jobs.prepare() // Only the sandbox needs the temporary folder, and it has reported a failure.

	checkRepositories := w.git.watch(c.Access) // The sandbox's rules need the repositories that this finds.
	job := &Job{Line: c.Line, Access: c.Access}
	job.started = func() { w.jobs.add(job, c.Background) }
	job.ended = func() {
		job.output.add(checkRepositories())
		w.jobs.remove(job)
	}
	script, scriptEnv := passLine(runtime.GOOS, c.Line)
	argv := append(confine(c), shell, "-c", script)
	// Bubblewrap ends with the agent by itself, and Windows has no exec.
	job.held = runtime.GOOS == "darwin" || runtime.GOOS != "windows" && c.Access == Unconfined
	if job.held {
		argv = append([]string{shell, "-c", untilWatched}, argv...)
	}
	env := slices.Concat(c.Env, unattendedEnv, scriptEnv, []string{"PWD=" + w.Root})
	if err := job.start(w.Root, env, argv); err != nil {
		checkRepositories()
		return nil, err
	}
	return job, nil
}

// passLine returns the script and the variables that make the shell run line. Git Bash reads
// its arguments by rules of its own: it halves backslashes, and drops what follows 8 KB.
func passLine(system, line string) (script string, env []string) {
	if system != "windows" {
		return line, nil
	}
	return `eval "unset SMOL_COMMAND; $SMOL_COMMAND"`, []string{"SMOL_COMMAND=" + line}
}

// Shell reports why no command can run here, or nil if one can.
func (w *Workspace) Shell() error {
	_, err := w.findShell(runtime.GOOS)
	return err
}

func (w *Workspace) findShell(system string) (string, error) {
	if system == "windows" {
		return w.findGitBash()
	}
	for _, name := range []string{"bash", "sh"} {
		if shell, found := w.Program(name); found {
			return shell, nil
		}
	}
	return "", errors.New("there is no bash or sh on PATH")
}

// findGitBash finds the bash of Git for Windows, whose usual install puts only Git\cmd on PATH.
func (w *Workspace) findGitBash() (string, error) {
	var installs []string
	if git, found := w.Program("git"); found {
		folder := filepath.Dir(filepath.Dir(git))
		installs = append(installs, folder, filepath.Dir(folder)) // for Git\cmd, and for Git\mingw64\bin
	}
	for _, variable := range []string{"PROGRAMFILES", "PROGRAMFILES(X86)"} {
		installs = append(installs, filepath.Join(w.env.Vars[variable], "Git"))
	}
	installs = append(installs, filepath.Join(w.env.Vars["LOCALAPPDATA"], "Programs", "Git"))
	for _, install := range installs {
		if bash := filepath.Join(install, "bin", "bash.exe"); filepath.IsAbs(bash) && disk.Exists(bash) && !w.brings(install) {
			return bash, nil
		}
	}
	if bash, found := w.env.LookPath("bash", w.brings, holdsWSLLauncher); found {
		return bash, nil
	}
	return "", errors.New("there is no bash; install Git for Windows")
}

// holdsWSLLauncher knows the folders whose bash.exe would run the command in Linux.
func holdsWSLLauncher(dir string) bool {
	return slices.Contains([]string{"system32", "sysnative", "windowsapps"}, strings.ToLower(filepath.Base(dir)))
}
