package install

import (
	"os"
	"path/filepath"
	"slices"

	"smol/internal/config"
	"smol/internal/safefile"
)

// Setup says where and how smol is installed.
type Setup struct {
	Env       config.Env
	Root      string // a project, or empty for the user
	Program   string // the path that hosts start
	ToolsOnly bool   // no hooks and no workflow
}

// A site is one host's settings, for the user or in a project.
type site struct {
	Host
	Setup

	// Whether the host will run with smol's hook and with its commands, from these settings or the user's.
	hasHook, hasCommands bool
}

// claudeState lies beside Claude Code's folder, unless that folder was moved.
const claudeState = ".claude.json"

// file names a file by its path from the host's folder of settings.
func (s site) file(name string) safefile.File {
	switch {
	case s.Root != "":
		return safefile.In(s.Root, s.local, name)
	case name == claudeState:
		return safefile.File{Path: filepath.Join(moved(s.Env, "CLAUDE_CONFIG_DIR", ""), name)}
	}
	return safefile.File{Path: filepath.Join(s.folder(s.Env), name)}
}

// servers has a part for each file that may hold the server's entry. The one to
// write comes first: that which has the entry, or else one that exists.
func (s site) servers() []part {
	names := s.userFiles
	if s.Root != "" {
		names = s.localFiles
	}
	var parts []part
	for _, name := range names {
		parts = append(parts, s.server(s.file(name)))
	}
	best := slices.IndexFunc(parts, part.present)
	if best < 0 {
		best = slices.IndexFunc(parts, func(p part) bool {
			_, err := os.Stat(p.file.Path)
			return err == nil
		})
	}
	if best > 0 {
		parts[0], parts[best] = parts[best], parts[0]
	}
	return parts
}

// extraParts are the hooks and the workflow, the hook that starts a session
// first. They come in the same order for the user and for a project.
func (s site) extraParts() []part {
	if s.extras == nil {
		return nil
	}
	return s.extras(s)
}

// steps are the parts of an install. user is the user's own extras as they are to
// stand. A project leaves those out, since hosts would run a hook twice and rename a command.
func (s site) steps(user []part) []part {
	steps := s.extraParts()
	for i := range steps {
		// The user's settings may be this project's: linked into it, or moved by CODEX_HOME.
		inherited := s.Root != "" && user[i].remains() && !sameFile(user[i].file.Path, steps[i].file.Path)
		if s.ToolsOnly || inherited {
			steps[i] = steps[i].reversed()
		}
		if i == 0 {
			s.hasHook = inherited || steps[0].remains()
			s.hasCommands = inherited || s.hasHook && !s.ToolsOnly
		}
	}
	return append(steps, s.servers()[0])
}

// userExtras are the user's hooks and workflow, to stand as they do now.
func (s site) userExtras() []part {
	s.Root = ""
	parts := s.extraParts()
	for i := range parts {
		parts[i].add = func(old []byte, _ receipt) ([]byte, error) { return old, nil }
	}
	return parts
}
