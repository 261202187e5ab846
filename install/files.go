package install

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"

	"smol/mcp/workflow"
)

//go:embed plugins
var plugins embed.FS

func opencodeExtras(s site) []part { return []part{s.plugin("plugins/smol.js", "opencode.js")} }

func piExtras(s site) []part {
	parts := []part{s.plugin("extensions/smol.js", "pi.js")}
	for _, c := range workflow.Commands() {
		parts = append(parts, s.markdown("prompts/"+c.Name+".md", c.Text(workflow.Solo, "$ARGUMENTS"),
			field{"description", c.Description}, field{"argument-hint", c.Hint}))
	}
	return parts
}

func claudeExtras(s site) []part {
	settings := "settings.json"
	if s.Root != "" {
		settings = "settings.local.json" // the hook names a path on this machine
	}
	parts := s.hooks(settings, hookSeconds, sessionStart, promptSubmit)
	for _, c := range workflow.Commands() {
		parts = append(parts, s.markdown("commands/"+c.Name+".md", c.Text(workflow.Subagents, "$ARGUMENTS"),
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
		parts = append(parts, s.markdown("agents/smol-"+r.Name+".md", r.Prompt,
			field{"name", "smol-" + r.Name}, field{"description", r.Description}, field{"disallowedTools", strings.Join(denied, ", ")}))
	}
	return parts
}

// Codex's skills go in its own folder: every host would list them from .agents/skills.
func codexExtras(s site) []part {
	parts := s.hooks("hooks.json", hookSeconds, sessionStart, promptSubmit)
	for _, c := range workflow.Commands() {
		text := strings.ReplaceAll(c.Text(workflow.Solo, "the rest of the user's message."), " /smol-", " $smol-")
		parts = append(parts, s.markdown("skills/"+c.Name+"/SKILL.md", text,
			field{"name", c.Name}, field{"description", c.Description + ". Use only when the user names it."}))
	}
	return parts
}

// Gemini CLI offers MCP prompts, but does not hand them the words typed after the command.
func geminiExtras(s site) []part {
	parts := s.hooks("settings.json", hookSeconds*1000, sessionStart, beforeAgent)
	for _, c := range workflow.Commands() {
		parts = append(parts, s.own("commands/"+c.Name+".toml",
			fmt.Sprintf("# %s\ndescription = %s\nprompt = '''\n%s\n'''\n", blankStamp, encode(c.Description), c.Text(workflow.Solo, "{{args}}"))))
	}
	return parts
}

// plugin is a script of the host's own kind that does nothing but call smol.
func (s site) plugin(path, source string) part {
	ask, _ := plugins.ReadFile("plugins/ask.js") // both are embedded
	body, _ := plugins.ReadFile("plugins/" + source)
	argv := encode([]string{s.Program, "context", "--hook", s.Name})
	p := s.own(path, "// "+blankStamp+"\n"+strings.Replace(string(ask), `["smol"]`, string(argv), 1)+"\n"+string(body))
	p.in = func(data []byte) bool { return bytes.Contains(data, []byte("--hook")) } // the user may have cut the stamp
	return p
}

func (s site) markdown(path, body string, front ...field) part {
	head := "---\n# " + blankStamp + "\n"
	for _, f := range front {
		head += fmt.Sprintf("%s: %s\n", f.name, encode(f.value)) // JSON is YAML
	}
	return s.own(path, head+"---\n"+body+"\n")
}

// A file that is wholly ours has a stamp with a checksum of its text. One that
// the user has edited is theirs, and is neither replaced nor removed.
const (
	stampStart = "Written by smol install ("
	blankSum   = "00000000"
	blankStamp = stampStart + blankSum + "). Once you edit this file, smol leaves it alone."
)

var errTheirs = errors.New("the file is the user's")

// stamp fills in the checksum, or returns nil if data has no stamp. Line ends do
// not count, since git changes them.
func stamp(data []byte) []byte {
	head, rest, found := strings.Cut(strings.ReplaceAll(string(data), "\r\n", "\n"), stampStart)
	if !found || len(rest) < len(blankSum) {
		return nil
	}
	rest = rest[len(blankSum):]
	return fmt.Appendf(nil, "%s%s%08x%s", head, stampStart, crc32.ChecksumIEEE([]byte(head+rest)), rest)
}

func (s site) own(path, content string) part {
	// change replaces a file of ours by data.
	change := func(data []byte) edit {
		return func(old []byte, _ receipt) ([]byte, error) {
			switch plain := bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")); {
			case old == nil:
				return data, nil
			case data == nil && stamp(old) == nil, bytes.Equal(plain, data):
				return old, nil
			case stamp(old) == nil || !bytes.Equal(plain, stamp(old)):
				return nil, errTheirs
			}
			return data, nil
		}
	}
	return part{
		file: s.file(path), add: change(stamp([]byte(content))), remove: change(nil),
		in: func(data []byte) bool { return stamp(data) != nil },
	}
}
