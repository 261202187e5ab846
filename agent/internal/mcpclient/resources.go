package mcpclient

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
)

// Resource reads a resource, such as smol://memory.
func (s *Smol) Resource(ctx context.Context, uri string) (string, error) {
	contents, err := s.read(ctx, uri)
	return contents.Text, err
}

func (s *Smol) read(ctx context.Context, uri string) (contents mcp.TextResourceContents, err error) {
	if !s.Connected() {
		return contents, errors.New("this session has no smol server")
	}
	result, err := s.client.ReadResource(ctx, mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: uri}})
	if err == nil && len(result.Contents) > 0 {
		contents, _ = result.Contents[0].(mcp.TextResourceContents)
	}
	return contents, err
}

func (s *Smol) decode(ctx context.Context, uri string, v any) error {
	body, err := s.Resource(ctx, uri)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(body), v)
}

// Plan is a plan's progress.
type Plan struct {
	Topic string `json:"topic"`
	Done  int    `json:"done"`
	Total int    `json:"total"`
}

// CurrentPlan returns the progress of the latest plan that has open tasks, or else of the
// latest that is not closed. It returns nil if there is none, as outside a project.
func (s *Smol) CurrentPlan(ctx context.Context) *Plan {
	var plans []struct {
		Plan
		Closed bool
	}
	_ = s.decode(ctx, "smol://plans", &plans)
	var finished *Plan
	for _, plan := range plans {
		switch {
		case plan.Closed:
		case plan.Done < plan.Total:
			return &plan.Plan
		case finished == nil:
			finished = &plan.Plan
		}
	}
	return finished
}

// A Role is a part in the workflow.
type Role struct {
	Name, Description, Prompt string
	Primary                   bool     // it talks to the user; the others are subagents
	ReadOnly                  bool     // it gets no tool that edits, and no shell
	Tools                     []string // those of smol's that it may call
	Model, Variant            string   // its own model and thinking level, if it has them
}

// Roles is a list of roles.
type Roles []*Role

// Find returns the role that a model means by name, or nil.
func (roles Roles) Find(name string) *Role {
	name = strings.TrimPrefix(strings.ToLower(name), "smol-")
	if i := slices.IndexFunc(roles, func(role *Role) bool { return role.Name == name }); i >= 0 {
		return roles[i]
	}
	return nil
}

// Roles returns the workflow's roles, and warns once of what is wrong with the project's smol.json.
func (s *Smol) Roles(ctx context.Context) (roles Roles) {
	contents, err := s.read(ctx, "smol://roles")
	if err != nil || json.Unmarshal([]byte(contents.Text), &roles) != nil {
		return nil
	}
	warning, _ := contents.Meta["smol/warning"].(string)
	previous := s.rolesWarning.Swap(warning)
	if warning != "" && warning != previous {
		s.warn("%s", warning)
	}
	return roles
}

// A Skill is a procedure that the model can load.
type Skill struct {
	Name, Description string
	Folder            string `json:"path"`
}

// Skills lists the skills.
func (s *Smol) Skills(ctx context.Context) (skills []Skill) {
	_ = s.decode(ctx, "smol://skills", &skills) // Without a server there are none.
	for i, skill := range skills {
		skills[i].Folder = filepath.Clean(strings.TrimSuffix(s.env.Expand(skill.Folder), "SKILL.md"))
	}
	return skills
}

// SkillText returns a skill's instructions.
func (s *Smol) SkillText(ctx context.Context, name string) (string, error) {
	return s.Resource(ctx, "smol://skills/"+url.PathEscape(name))
}

// A Hit is a session that holds the words of a search.
type Hit struct{ ID, Snippet string }

// SearchSessions searches the agent's own sessions in this project, and returns the best first.
func (s *Smol) SearchSessions(ctx context.Context, query string) (hits []Hit, err error) {
	// The server's template takes its variables in this order, and a space only as %20.
	escaped := strings.ReplaceAll(url.QueryEscape(query), "+", "%20")
	err = s.decode(ctx, "smol://sessions?query="+escaped+"&host=smol&scope=project&limit=50", &hits)
	return hits, err
}
