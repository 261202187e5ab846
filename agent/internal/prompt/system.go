// Package prompt builds the texts that a model gets from the user's files: the system prompt and the prompt templates.
package prompt

import (
	"context"
	_ "embed"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"smol/agent/internal/mcpclient"
	"smol/agent/workspace"
	"smol/internal/config"
	"smol/internal/pathname"
	"smol/internal/safefile"
	"smol/internal/text"
	"smol/internal/textfile"
)

// Preamble opens the system prompt of the everyday agent. A subagent's opens with its role.
//
//go:embed system.md
var Preamble string

const (
	maxGuide            = 32_000 // characters of one AGENTS.md
	maxSkillList        = 6000   // bytes of the list of skills
	maxSkillDescription = 250    // characters
	maxInstructions     = 2000   // characters from one extension
)

// Sources are what a system prompt is made from.
type Sources struct {
	Env        config.Env
	Workspace  *workspace.Workspace
	Smol       *mcpclient.Smol
	Extensions []*mcpclient.Connection
	Warnf      func(format string, args ...any)
}

// System returns the system prompt that begins with opening.
func (s Sources) System(ctx context.Context, opening string) string {
	folders := s.foldersToWorkingDir()
	parts := []string{opening, s.place(folders), s.guide(safefile.File{Path: s.Env.Data("AGENTS.md")})}
	for _, folder := range folders {
		guide := s.guide(safefile.In(s.Workspace.Root, folder, "AGENTS.md"))
		if guide == "" {
			guide = s.guide(safefile.In(s.Workspace.Root, folder, "CLAUDE.md"))
		}
		parts = append(parts, guide)
	}
	parts = append(parts, listSkills(s.Smol.Skills(ctx)))
	for _, extension := range s.Extensions {
		parts = append(parts, text.Clip(extension.Instructions, maxInstructions))
	}
	snapshot, _ := s.Smol.Resource(ctx, "smol://snapshot") // The snapshot names its own faults.
	parts = append(parts, s.Smol.Instructions, snapshot)

	var kept []string
	for _, part := range parts {
		if trimmed := strings.TrimSpace(part); trimmed != "" {
			kept = append(kept, trimmed)
		}
	}
	return strings.Join(kept, "\n\n")
}

func (s Sources) place(folders []string) string {
	place := fmt.Sprintf("Workspace: %s (%s). Date: %s.", s.Workspace.Root, runtime.GOOS, s.Env.Now().Format("2006-01-02"))
	if len(folders) > 1 {
		place += " The user started in " + folders[len(folders)-1] + "."
	}
	return place
}

// NamesWorkspace reports whether a system prompt was made for the workspace at root.
func NamesWorkspace(system, root string) bool {
	return strings.Contains(system, "Workspace: "+root+" (")
}

// foldersToWorkingDir lists the folders from the workspace's root down to the working folder.
func (s Sources) foldersToWorkingDir() []string {
	folders := []string{"."}
	dir, _ := filepath.EvalSymlinks(s.Env.Dir)
	if rel, ok := pathname.Inside(dir, s.Workspace.Root); ok {
		for ; rel != "."; rel = filepath.Dir(rel) {
			folders = slices.Insert(folders, 1, rel)
		}
	}
	return folders
}

// guide returns a file of instructions in its tags, or nothing if it is missing, empty or hidden.
func (s Sources) guide(file safefile.File) string {
	if s.Workspace.Hides(file.Path) {
		return ""
	}
	data, err := file.Read()
	if err != nil {
		s.Warnf("Instructions left out: %v", err)
	}
	content := strings.TrimSpace(text.LF(textfile.Decode(data)))
	if content == "" {
		return ""
	}
	if text.Len(content) > maxGuide {
		s.Warnf("Only the first %d characters of %s are in the system prompt.", maxGuide, file.Path)
	}
	return fmt.Sprintf("<instructions from=%q>\n%s\n</instructions>", file.Path, text.Clip(content, maxGuide))
}

func listSkills(skills []mcpclient.Skill) string {
	if len(skills) == 0 {
		return ""
	}
	list := "Skills. When one fits the task, first load it with skill_manage (view):"
	for i, skill := range skills {
		if len(list) > maxSkillList {
			return fmt.Sprintf("%s\nand %d more, which skill_manage (list) shows.", list, len(skills)-i)
		}
		list += fmt.Sprintf("\n- %s: %s", skill.Name, text.Clip(text.OneLine(skill.Description), maxSkillDescription))
	}
	return list
}
