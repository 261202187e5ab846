package install

import (
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"smol/internal/safefile"
	"smol/internal/text"
)

// hookSeconds is how long a host waits for a hook before it goes on without.
const hookSeconds = 5

// hookEntry is a command that a host runs on an event.
type hookEntry struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

// plainHook matches a hook that only calls smol. To any other the user has added something, and it is theirs.
var plainHook = regexp.MustCompile(`^(& )?([\w/.:-]+|('[^']*'|\\')+) context --hook \w+( \|\| true|; exit 0)?$`)

// hooks has the host call smol on each event, in the form that Claude Code,
// Codex and Gemini CLI share. timeout is in the host's own unit.
func (s site) hooks(path string, timeout int, events ...string) (parts []part) {
	for _, event := range events {
		parts = append(parts, s.hook(s.file(path), event, hookEntry{"command", s.hookCommand(runtime.GOOS), timeout}))
	}
	return parts
}

func (s site) hook(file safefile.File, event string, wanted hookEntry) part {
	return part{
		file: file,
		add: func(old []byte, made receipt) ([]byte, error) {
			doc, err := parseJSON(old)
			if err != nil {
				return nil, err
			}
			made.note(file, doc, "hooks", event)
			if err := s.addHook(doc, event, wanted); err != nil {
				return nil, err
			}
			return doc.bytes(), nil
		},
		remove: func(old []byte, made receipt) ([]byte, error) {
			if !s.callsSmol(string(old)) {
				return old, nil
			}
			doc, err := parseJSON(old)
			if err != nil {
				return nil, err
			}
			s.removeHook(doc, event)
			return made.prune(file, doc, "hooks", event)
		},
		in: func(data []byte) bool {
			doc, err := parseJSON(data)
			return err == nil && s.callsSmol(fmt.Sprint(doc.get("hooks", event)))
		},
	}
}

func (s site) callsSmol(command string) bool {
	return strings.Contains(command, " context --hook "+s.Name)
}

// hookCommand is a line for the host's shell. It succeeds even if the program
// is gone, because some hosts take a failure for a veto.
func (s site) hookCommand(system string) string {
	program, args := s.Program, " context --hook "+s.Name
	if system == "windows" {
		program = filepath.ToSlash(program)
	}
	if system == "windows" && s.Name != "claude" { // Claude Code runs hooks in Git Bash, the others in PowerShell
		return "& '" + strings.ReplaceAll(program, "'", "''") + "'" + args + "; exit 0"
	}
	return text.ShellWord(program) + args + " || true"
}

// findHook returns the indexes of our plain hook's group among an event's, and of the hook in that group.
func (s site) findHook(doc *jsonDocument, event string) (group, hook int) {
	groups, _ := doc.get("hooks", event).([]any)
	for i, g := range groups {
		hooks, _ := dig(g, "hooks").([]any)
		for j, hook := range hooks {
			if command, _ := dig(hook, "command").(string); s.callsSmol(command) && plainHook.MatchString(command) {
				return i, j
			}
		}
	}
	return -1, -1
}

func (s site) addHook(doc *jsonDocument, event string, wanted hookEntry) error {
	if doc.get("hooks", event) == nil {
		if err := doc.set([]any{}, "hooks", event); err != nil {
			return err
		}
	}
	groups, _ := doc.find("hooks", event)
	i, j := s.findHook(doc, event)
	switch {
	case groups.Value.Value.Kind() != '[':
		return fmt.Errorf(`"hooks.%s" is not a list`, event)
	case i >= 0:
		if command := groups.child(i).member("hooks").child(j).member("command"); command.decode() != wanted.Command {
			command.Value.Value = command.render(wanted.Command)
		}
	case !s.callsSmol(fmt.Sprint(groups.decode())):
		groups.push("", map[string]any{"hooks": []hookEntry{wanted}})
	}
	return nil
}

// removeHook leaves a group in which the user has put hooks of their own.
func (s site) removeHook(doc *jsonDocument, event string) {
	for i, j := s.findHook(doc, event); i >= 0; i, j = s.findHook(doc, event) {
		groups, _ := doc.find("hooks", event)
		if hooks := groups.child(i).member("hooks"); len(hooks.items()) > 1 {
			hooks.drop(j)
		} else {
			groups.drop(i)
		}
	}
}
