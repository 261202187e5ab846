package hosts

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
}

// A part is one thing that smol adds to one file. Both ways, nil stands for no file.
type part struct {
	file        safefile.File
	add, remove func(old []byte, made receipt) ([]byte, error)
	in          func(data []byte) bool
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

// extraParts are the hooks and the workflow, the hooks first.
func (s site) extraParts() []part {
	if s.extras == nil {
		return nil
	}
	return s.extras(s)
}

func (p part) present() bool {
	data, err := p.file.Read()
	return err == nil && data != nil && p.in(data)
}

// hasExtras reports whether the host will run with the hooks and the workflow.
// A project with only the tools still gets the user's.
func (s site) hasExtras() bool {
	if s.extras == nil || !s.ToolsOnly {
		return s.extras != nil
	}
	inProject := s.Root != ""
	s.Root = ""
	return inProject && s.extraParts()[0].present()
}
