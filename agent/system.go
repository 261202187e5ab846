package agent

import (
	"context"
	_ "embed"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"smol/agent/history"
	"smol/internal/safefile"
	"smol/internal/text"
)

//go:embed system.md
var preamble string

const (
	maxGuide     = 32_000 // characters of one AGENTS.md
	maxSkillList = 6000   // bytes of the list of skills
)

// equip gives the user's thread its tools and its system prompt, once. The
// prompt is kept in the transcript, so a resumed session sends the same bytes.
func (t *thread) equip(ctx context.Context) error {
	if t.tools == nil {
		t.tools = t.s.toolbox()
		if roles := t.s.roles(ctx); len(roles) > 0 {
			t.tools = append(t.tools, taskTool(roles))
		}
	}
	if saved := t.log.Branch().Last(func(e *history.Entry) bool { return e.Is(history.System) }); saved != nil {
		t.system = saved.Message.Content.Text()
		return nil
	}
	t.system = t.s.systemPrompt(ctx, preamble)
	return t.log.Append(history.Say(history.Message{Role: history.System, Content: history.Text(t.system)}))
}

// toolbox is every tool but task. The first of two with one name wins.
func (s *Session) toolbox() (tools []Tool) {
	all := slices.Concat([]Tool{readTool, writeTool, editTool, bashTool}, s.opts.Tools)
	for _, c := range append([]*connection{s.server()}, s.extensions()...) {
		if c != nil {
			all = append(all, c.tools...)
		}
	}
	for _, tool := range all {
		if tool.Schema == nil {
			tool.Schema = Params()
		}
		if !slices.ContainsFunc(tools, func(other Tool) bool { return other.Name == tool.Name }) {
			tools = append(tools, tool)
		}
	}
	return tools
}

func (s *Session) systemPrompt(ctx context.Context, opening string) string {
	place := fmt.Sprintf("Workspace: %s (%s). Date: %s.", s.ws.Root, runtime.GOOS, s.env.Now().Format("2006-01-02"))
	folders := s.foldersDown()
	if len(folders) > 1 {
		place += " The user started in " + folders[len(folders)-1] + "."
	}
	parts := []string{opening, place, s.guide(safefile.File{Path: s.env.Data("AGENTS.md")})}
	for _, folder := range folders {
		guide := s.guide(safefile.In(s.ws.Root, folder, "AGENTS.md"))
		if guide == "" {
			guide = s.guide(safefile.In(s.ws.Root, folder, "CLAUDE.md"))
		}
		parts = append(parts, guide)
	}
	parts = append(parts, s.skillList(ctx))
	for _, c := range s.extensions() {
		parts = append(parts, text.Clip(c.instructions, 2000))
	}
	if smol := s.server(); smol != nil {
		snapshot, _ := s.Resource(ctx, "smol://snapshot") // it names its own faults
		parts = append(parts, smol.instructions, snapshot)
	}
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return s.keys.Load().mask(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n"))
}

// foldersDown lists the folders from the workspace's root down to the working folder.
func (s *Session) foldersDown() []string {
	folders := []string{"."}
	dir, _ := filepath.EvalSymlinks(s.env.Dir)
	if rel, err := filepath.Rel(s.ws.Root, dir); err == nil && filepath.IsLocal(rel) {
		for ; rel != "."; rel = filepath.Dir(rel) {
			folders = slices.Insert(folders, 1, rel)
		}
	}
	return folders
}

func (s *Session) guide(file safefile.File) string {
	data, err := file.Read()
	if err != nil {
		s.tell(Warning, "Instructions left out: %v", err)
	}
	content := strings.TrimSpace(text.LF(text.Decode(data)))
	if content == "" {
		return ""
	}
	if text.Len(content) > maxGuide {
		s.tell(Warning, "Only the first %d characters of %s are in the system prompt.", maxGuide, file.Path)
	}
	return fmt.Sprintf("<instructions from=%q>\n%s\n</instructions>", file.Path, text.Clip(content, maxGuide))
}

type skill struct{ Name, Description, Path string }

// file is the skill's SKILL.md.
func (k skill) file(env Env) string {
	return filepath.Join(strings.TrimSuffix(env.Expand(k.Path), "SKILL.md"), "SKILL.md")
}

func (s *Session) skills(ctx context.Context) (skills []skill) {
	_ = s.decode(ctx, "smol://skills", &skills) // no server, no skills
	return skills
}

func (s *Session) skillList(ctx context.Context) string {
	skills := s.skills(ctx)
	if len(skills) == 0 {
		return ""
	}
	list := "Skills. When one fits the task, first load it with skill_manage (view):"
	for i, k := range skills {
		if len(list) > maxSkillList {
			return fmt.Sprintf("%s\nand %d more, which skill_manage (list) shows.", list, len(skills)-i)
		}
		list += fmt.Sprintf("\n- %s: %s", k.Name, text.Clip(text.OneLine(k.Description), 250))
	}
	return list
}
