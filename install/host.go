// Package install plugs smol into coding agents, takes it out again, and checks the result.
//
// A host's settings keep every byte that is not smol's. They never get a key, and never an approval.
//
// What differs between hosts is a row of [All]. A row and a [Setup] make a target: one host's settings,
// for the user or in a project. A target lists the parts that smol adds to it: the server's entry, hooks
// and the workflow's files. Adding or removing a part is a step, and a [Plan] holds the steps by file,
// so that every file is read and checked before the first is written.
package install

import (
	"fmt"
	"slices"
	"strings"

	"smol/install/hook"
	"smol/internal/config"
	"smol/internal/disk"
	"smol/internal/host"
)

// Host is a coding agent that can start smol.
type Host struct {
	*host.Host

	// tested is the newest version of the host that smol has been run with.
	tested string
	// oldest, if set, is the first version that is known to start with what smol writes.
	oldest string

	// The server's entry goes in one of these files, and the first is made if there is none.
	// They are relative to the host's folder of settings, the user's or the project's.
	userFiles, projectFiles []string
	// entryFolder holds userFiles, if the folder of settings does not.
	entryFolder host.Folder
	// otherFolders are the settings of the host's other editions. Each that exists gets the entry.
	otherFolders []host.Folder
	// formerFile holds the settings of older versions. The host would ignore it if one of userFiles were made.
	formerFile string
	entry      entryFormat

	// passes reports whether the host hands a variable on to its servers. Nil means all.
	passes func(variable string) bool
	// dropsInstructions is true unless the host is known to show a server's instructions to the model.
	dropsInstructions bool

	hooks    *hookFormat         // nil if the host has none, or gets a plugin
	plugin   *pluginFormat       // a script that calls the hook
	workflow func(target) []part // files for the commands and roles

	// What the user must know after every install, and after one that is not --tools-only.
	note, fullNote string
}

// Names are the names of all hosts.
func Names() []string { return host.Names(rows()) }

func rows() (all []*host.Host) {
	for _, h := range All {
		all = append(all, h.Host)
	}
	return all
}

// Named returns the host that a user means by name.
func Named(name string) (Host, error) {
	found, _ := host.Find(name, host.All)
	if i := slices.Index(rows(), found); i >= 0 {
		return All[i], nil
	}
	if found != nil {
		return Host{}, fmt.Errorf("smol reads the sessions of %s, but has nothing to install there", found.Title)
	}
	return Host{}, fmt.Errorf("%q is not a known host; use %s, or smol install --print for any other", name, strings.Join(Names(), ", "))
}

// Present reports whether the user has the host. It starts nothing.
func (h Host) Present(env config.Env) bool {
	_, onPath := h.programPath(env)
	return onPath || slices.ContainsFunc(h.folders(env), disk.IsDir)
}

// ServesProjects reports whether the host reads settings from a project.
func (h Host) ServesProjects() bool { return h.projectFiles != nil }

func (h Host) programPath(env config.Env) (path string, found bool) {
	if h.Program == "" {
		return "", false
	}
	return env.LookPath(h.Program)
}

// folders lists the user's folders of settings for each edition of the host, whether or not they exist.
func (h Host) folders(env config.Env) []string {
	all := []string{h.Settings.Path(env)}
	for _, folder := range h.otherFolders {
		if path := folder.Path(env); path != "" && !slices.Contains(all, path) {
			all = append(all, path)
		}
	}
	return all
}

func (h Host) protocol() hook.Protocol { return hook.Protocols[h.Name] }
