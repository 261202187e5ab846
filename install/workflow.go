package install

import (
	"fmt"
	"strings"

	"smol/internal/configedit"
	"smol/mcp/workflow"
)

// markdownCommands writes the commands for a host that has no subagents of smol's.
// The host replaces placeholder by what the user typed after the command.
func markdownCommands(folder, placeholder string) func(target) []part {
	return func(t target) (parts []part) {
		for _, c := range workflow.Commands() {
			parts = append(parts, t.markdownFile(folder+"/"+c.Name+".md", c.Text(workflow.Solo, placeholder),
				field{"description", c.Description}, field{"argument-hint", c.Hint}))
		}
		return parts
	}
}

// skillCommands writes the commands as skills, which the user calls with prefix before the name.
// They go in the host's own folder: every host would list them from .agents/skills.
func skillCommands(prefix string) func(target) []part {
	return func(t target) (parts []part) {
		for _, c := range workflow.Commands() {
			text := strings.ReplaceAll(c.Text(workflow.Solo, "the rest of the user's message."), " /smol-", " "+prefix+"smol-")
			parts = append(parts, t.markdownFile("skills/"+c.Name+"/SKILL.md", text,
				field{"name", c.Name}, field{"description", c.Description + ". Use only when the user names it."}))
		}
		return parts
	}
}

func claudeWorkflow(t target) (parts []part) {
	for _, c := range workflow.Commands() {
		parts = append(parts, t.markdownFile("commands/"+c.Name+".md", c.Text(workflow.Subagents, "$ARGUMENTS"),
			field{"description", c.Description}, field{"argument-hint", c.Hint}, field{"disable-model-invocation", true}))
	}
	for _, r := range workflow.Roles() {
		if r.Primary {
			continue
		}
		denied := []string{"Agent"}
		if r.ReadOnly {
			denied = append(denied, "Edit", "Write", "NotebookEdit", "Bash", "PowerShell", "Monitor")
		}
		for _, tool := range r.Withheld() {
			denied = append(denied, "mcp__smol__"+tool)
		}
		parts = append(parts, t.markdownFile("agents/smol-"+r.Name+".md", r.Prompt,
			field{"name", "smol-" + r.Name}, field{"description", r.Description}, field{"disallowedTools", strings.Join(denied, ", ")}))
	}
	return parts
}

// geminiWorkflow is needed because Gemini CLI does not hand an MCP prompt the words typed after the command.
func geminiWorkflow(t target) (parts []part) {
	for _, c := range workflow.Commands() {
		content := fmt.Sprintf("# %s\ndescription = %s\nprompt = '''\n%s\n'''\n",
			blankStamp, configedit.JSON(c.Description), c.Text(workflow.Solo, "{{args}}"))
		parts = append(parts, t.stampedFile("commands/"+c.Name+".toml", content))
	}
	return parts
}

func (t target) markdownFile(name, body string, frontMatter ...field) part {
	head := "---\n# " + blankStamp + "\n"
	for _, f := range frontMatter {
		head += fmt.Sprintf("%s: %s\n", f.name, configedit.JSON(f.value)) // JSON is YAML
	}
	return t.stampedFile(name, head+"---\n"+body+"\n")
}
