package tools

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"smol/internal/text"
	"smol/memory/skills"
)

// listedDescription is how much of each description a list of skills shows.
const listedDescription = 200

type skillArgs struct {
	Action      string  `json:"action"`
	Name        string  `json:"name"`
	Description string  `json:"description"`
	Content     string  `json:"content"`
	OldString   string  `json:"old_string"`
	NewString   *string `json:"new_string"`
	ReplaceAll  bool    `json:"replace_all"`
	FilePath    string  `json:"file_path"`
	FileContent *string `json:"file_content"`
	Scope       string  `json:"scope"`
	Offset      int     `json:"offset"`
	Project     string  `json:"project"`
}

func (t *Tools) skillManage() Tool {
	return Tool{
		Name: "skill_manage",
		Description: "Skills: procedures of several steps that every agent can load. Create one after working out a task " +
			"that will recur; patch it when it proves wrong. A single fact goes in memory or smol_wiki. The user's own skills are read-only.",
		Params: []Param{
			{Name: "action", Required: true,
				Enum: []string{"list", "view", "create", "edit", "patch", "delete", "write_file", "remove_file"}},
			{Name: "name", Doc: fmt.Sprintf("like-this, at most %d", skills.MaxName)},
			{Name: "description", Doc: fmt.Sprintf("What it does and when to use it, at most %d", skills.MaxDescription)},
			{Name: "content", Doc: fmt.Sprintf("The body, or a whole SKILL.md; at most %d", skills.MaxContent)},
			{Name: "old_string", Doc: "For patch"},
			{Name: "new_string", KeepEmpty: true},
			{Name: "replace_all", Type: Boolean},
			{Name: "file_path", Doc: "A supporting file, as scripts/run.sh; also for view and patch"},
			{Name: "file_content", KeepEmpty: true, Doc: fmt.Sprintf("At most %d MiB", skills.MaxFile>>20)},
			{Name: "scope", Enum: []string{skills.User, skills.Project}, Doc: "Default user"},
			offsetParam, projectParam,
		},
		Example: `{"action":"create","name":"cut-release","description":"Use to publish a version","content":"1. Tag.\n2. Push."}`,

		ReadActions: []string{"list", "view"},

		Call: typed(t.callSkills),
		Resources: []Resource{
			{URI: "smol://skills", Description: "The skills that any host can see", Read: t.skillsResource},
			{URI: "smol://skills/{name}", Description: "A skill's SKILL.md", Markdown: true, Read: t.skillResource},
		},
	}
}

func (t *Tools) callSkills(ctx context.Context, a skillArgs) (string, error) {
	resolve := t.optionalProject
	if a.Scope == skills.Project {
		resolve = t.finder.Resolve
	}
	p, err := resolve(a.Project)
	if err != nil {
		return "", err
	}
	s := skills.Open(t.env, p.Root, t.textChecker())
	switch a.Action {
	case "list":
		return listSkills(s, a), nil
	case "view":
		return t.viewSkill(s, a)
	}
	return t.write(ctx, p, func(ctx context.Context) (string, error) {
		verb, r, err := changeSkill(ctx, s, a)
		return t.wordSkillChange(verb, r), err
	})
}

func (t *Tools) wordSkillChange(verb string, r skills.Result) string {
	reply := verb + " " + t.shortPath(r.Path)
	if r.Replaced > 1 {
		reply += " in " + text.Count(r.Replaced, "place")
	}
	if r.Link != "" {
		reply += ", linked from " + t.shortPath(r.Link)
	}
	if r.LinkErr != nil {
		reply += ". Claude Code will not see it, for want of a link: " + strings.TrimSuffix(r.LinkErr.Error(), ".")
	}
	return reply + "."
}

func changeSkill(ctx context.Context, s skills.Skills, a skillArgs) (verb string, r skills.Result, err error) {
	ref := skills.Ref{Scope: a.Scope, Name: a.Name}
	switch a.Action {
	case "create", "edit", "delete":
		// These act on the whole skill, which a call that names one file did not mean.
		if a.FilePath != "" && (a.Action == "delete" || a.FilePath != "SKILL.md") {
			return "", r, fmt.Errorf("%s takes no file_path; nothing was changed. "+
				"For one file, use write_file, patch or remove_file", a.Action)
		}
	}
	switch a.Action {
	case "create":
		r, err = s.Create(ctx, ref, a.Description, a.Content)
		return "Created", r, err
	case "edit":
		r, err = s.Edit(ctx, ref, a.Description, a.Content)
		return "Rewrote", r, err
	case "patch":
		if a.OldString == "" || a.NewString == nil {
			return "", r, errors.New("patch needs old_string and new_string, which may be empty; nothing was changed")
		}
		r, err = s.Patch(ctx, ref, a.FilePath, a.OldString, *a.NewString, a.ReplaceAll)
		return "Patched", r, err
	case "write_file":
		if a.FileContent == nil || *a.FileContent == "" && a.Content != "" {
			return "", r, errors.New("write_file takes the file's text as file_content; nothing was saved")
		}
		r, err = s.WriteFile(ctx, ref, a.FilePath, *a.FileContent)
		return "Wrote", r, err
	case "remove_file":
		r, err = s.RemoveFile(ctx, ref, a.FilePath)
		return "Removed", r, err
	}
	r, err = s.Delete(ctx, ref)
	return "Deleted", r, err
}

func listSkills(s skills.Skills, a skillArgs) string {
	list, err := s.List(a.Scope)
	var lines []string
	if err != nil {
		lines = append(lines, "Not listed: "+err.Error())
	} else if len(list) == 0 {
		return "No skills yet."
	}
	for _, sk := range list {
		about := text.Clip(sk.Description, listedDescription)
		if sk.Problem != "" {
			about = "unreadable: " + sk.Problem
		}
		lines = append(lines, fmt.Sprintf("%s (%s): %s", sk.Name, skillAccess(sk), about))
	}
	return text.Page(noteEncoding(strings.Join(lines, "\n")), a.Offset, maxReply)
}

func skillAccess(sk skills.Skill) string {
	if sk.Writable {
		return sk.Scope
	}
	return sk.Scope + ", read-only"
}

func (t *Tools) viewSkill(s skills.Skills, a skillArgs) (string, error) {
	sk, err := s.Find(a.Scope, a.Name)
	if err != nil {
		return "", err
	}
	content, err := sk.Read(a.FilePath)
	if err != nil {
		return "", err
	}
	head := fmt.Sprintf("%s (%s)\n", t.shortPath(sk.Path), skillAccess(sk))
	if a.FilePath != "" {
		head = t.shortPath(filepath.Join(filepath.Dir(sk.Path), a.FilePath)) + "\n"
	} else if files := sk.Files(); len(files) > 0 {
		head += "Files: " + strings.Join(files, ", ") + "\n"
	}
	return text.Page(head+"\n"+noteEncoding(content), a.Offset, maxReply), nil
}

func (t *Tools) ownSkills() skills.Skills {
	p, _ := t.Project() // outside a project there are just the user's
	return skills.Open(t.env, p.Root, t.textChecker())
}

func (t *Tools) skillsResource(context.Context, url.Values) (any, error) {
	list, err := t.ownSkills().List("")
	if len(list) > 0 {
		err = nil // one folder that cannot be read must not hide the others
	}
	return list, err
}

func (t *Tools) skillResource(_ context.Context, vars url.Values) (any, error) {
	sk, err := t.ownSkills().Find("", vars.Get("name"))
	if err != nil {
		return nil, err
	}
	return sk.Read("")
}
