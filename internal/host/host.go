// Package host is the one table of the coding agents that smol knows: what they are called, where
// they keep their files and how they are started. The transcript readers, the installer, the search
// for skills and the sandbox all take their hosts from it. It reads no file and starts no program.
package host

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"smol/internal/config"
)

// A Host is a coding agent, or an editor that holds one.
type Host struct {
	Name    string   // on the command line, in settings and in the archive
	Title   string   // as its makers write it
	Aliases []string // other names that people use
	Program string   // on PATH where the host is installed

	Settings Folder // the user's settings
	Data     Folder // transcripts
	// Private lists further files and folders that hold keys, logins or transcripts.
	Private []Folder
	// Variables lists those that move one of the host's stores and are in none of the folders above.
	Variables []string

	// ProjectSettings is the folder for a project's own settings, relative to the project.
	ProjectSettings string
	// Skills names the folders, inside Settings and inside ProjectSettings, in which the host looks for skills.
	Skills []string

	// Resume is the command that continues a session, with {} for the session's id.
	Resume string
	// Start is the command that begins an interactive session, with {} for its first prompt.
	Start string
}

// Named returns the host whose Name is name, or nil.
func Named(name string) *Host {
	for _, host := range All {
		if host.Name == name {
			return host
		}
	}
	return nil
}

// Find returns the one of hosts that a person means by name: "claude", "Claude Code", "gemini-cli".
func Find(name string, hosts []*Host) (*Host, error) {
	wanted := simplify(name)
	for _, suffix := range []string{"", "code", "cli", "agent"} {
		for _, host := range hosts {
			matches := func(known string) bool { return simplify(known)+suffix == wanted }
			if matches(host.Name) || matches(host.Title) || slices.ContainsFunc(host.Aliases, matches) {
				return host, nil
			}
		}
	}
	return nil, fmt.Errorf("there is no host %q; use one of %s", name, strings.Join(Names(hosts), ", "))
}

func simplify(name string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '-' || r == '_' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// Names returns the names of hosts.
func Names(hosts []*Host) []string {
	names := make([]string, len(hosts))
	for i, host := range hosts {
		names[i] = host.Name
	}
	return names
}

// EditorSuffix ends the id of a session that only an editor can open, although its host has a Resume command.
const EditorSuffix = "-editor"

// ResumeCommand returns the program and arguments that continue a session, or nil if there is no such command.
func (h *Host) ResumeCommand(id string) []string {
	if strings.HasSuffix(id, EditorSuffix) {
		return nil
	}
	return fill(h.Resume, id)
}

// StartCommand returns the program and arguments that begin a session with prompt, or nil if the host has none.
func (h *Host) StartCommand(prompt string) []string { return fill(h.Start, prompt) }

func fill(command, value string) (words []string) {
	for word := range strings.FieldsSeq(command) {
		words = append(words, strings.Replace(word, "{}", value, 1))
	}
	return words
}

// UserSkills returns the folders in which the host looks for the user's skills.
func (h *Host) UserSkills(env config.Env) []string { return h.skillsIn(h.Settings.Path(env)) }

// ProjectSkills returns the folders in which the host looks for the skills of the project at root.
func (h *Host) ProjectSkills(root string) []string {
	if h.ProjectSettings == "" {
		return nil
	}
	return h.skillsIn(filepath.Join(root, h.ProjectSettings))
}

func (h *Host) skillsIn(settings string) (folders []string) {
	for _, name := range h.Skills {
		folders = append(folders, filepath.Join(settings, name))
	}
	return folders
}

func (h *Host) folders() []Folder { return append([]Folder{h.Settings, h.Data}, h.Private...) }

// PrivatePaths returns every place where a host may keep keys, logins or transcripts: where the
// variables have moved them, and also where they lay before. Skill folders lie inside these places.
func PrivatePaths(env config.Env) (paths []string) {
	for _, host := range All {
		for _, folder := range host.folders() {
			paths = append(paths, folder.Paths(env)...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Variables returns the names of the variables that move any host's files, on any system.
func Variables() (names []string) {
	for _, host := range All {
		names = append(names, host.Variables...)
		for _, folder := range host.folders() {
			names = append(names, folder.variables()...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
