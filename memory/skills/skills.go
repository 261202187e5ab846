// Package skills lists the Agent Skills that any host can see, and changes
// those that smol created. Every change leaves a valid skill that grants itself
// nothing. All other skills are the user's, and are only read.
package skills

import (
	"smol/internal/config"
	"smol/internal/safefile"
	"smol/memory/internal/page"
)

// The scopes of a skill.
const (
	User    = "user"
	Project = "project"
)

const mainFile = "SKILL.md"

// Skills is the skills that are seen from one project.
type Skills struct {
	env   config.Env
	root  string
	store safefile.Store
	check func(string) error
}

// Open returns the user's skills and, unless root is empty, those of the
// project there. New text must pass check.
func Open(env config.Env, root string, check func(string) error) Skills {
	return Skills{env, root, safefile.New(env.Data(), env.Now), check}
}

// A Skill is one folder with a SKILL.md.
type Skill struct {
	Name        string `json:"name"` // from its front matter, or else its folder's
	Description string `json:"description"`
	Path        string `json:"path"` // of its SKILL.md
	Scope       string `json:"scope"`
	Writable    bool   `json:"writable"`
	// Problem says why the SKILL.md could not be read.
	Problem string `json:"problem,omitempty"`

	dir    safefile.File
	source page.Page
	doc    document
}
