package hosts

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// hookSeconds is how long a host waits for a hook before it goes on without.
const hookSeconds = 5

// hookEntry is a command that a host runs on an event.
type hookEntry struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

// hooks has the host call smol on each event, in the form that Claude Code,
// Codex and Gemini CLI share. timeout is in the host's own unit.
func (s site) hooks(path string, timeout int, events ...string) part {
	file, wanted := s.file(path), hookEntry{"command", s.hookCommand(runtime.GOOS), timeout}
	return part{
		file: file,
		add: func(old []byte, made receipt) ([]byte, error) {
			doc, err := parseJSON(old)
			for _, event := range events {
				if err == nil {
					made.note(file, doc, "hooks", event)
					err = s.addHook(doc, event, wanted)
				}
			}
			if err != nil {
				return nil, err
			}
			return doc.bytes(), nil
		},
		remove: func(data []byte, made receipt) ([]byte, error) {
			if !s.isHook(string(data)) {
				return data, nil
			}
			doc, err := parseJSON(data)
			for _, event := range events {
				if err == nil {
					s.removeHook(doc, event)
					data, err = made.prune(file, doc, "hooks", event)
				}
			}
			return data, err
		},
		in: func(data []byte) bool { return s.isHook(string(data)) },
	}
}

func (s site) isHook(command string) bool {
	return strings.Contains(command, " context --hook "+s.Name)
}

// hookCommand is a line for the host's shell. It succeeds even if the program
// is gone, because some hosts take a failure for a veto.
func (s site) hookCommand(system string) string {
	program, args := s.Program, " context --hook "+s.Name
	if system == "windows" {
		program = filepath.ToSlash(program)
	}
	plain := strings.Trim(program, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-:") == ""
	if system == "windows" && s.Name != "claude" { // Claude Code runs hooks in Git Bash, the others in PowerShell
		return "& '" + strings.ReplaceAll(program, "'", "''") + "'" + args + "; exit 0"
	}
	if !plain {
		program = "'" + strings.ReplaceAll(program, "'", `'\''`) + "'"
	}
	return program + args + " || true"
}

// findHook returns the indexes of our hook's group among an event's, and of the hook in that group.
func (s site) findHook(doc *jsonDocument, event string) (group, hook int) {
	groups, _ := doc.get("hooks", event).([]any)
	for i, g := range groups {
		hooks, _ := dig(g, "hooks").([]any)
		if j := slices.IndexFunc(hooks, func(h any) bool { return s.isHook(fmt.Sprint(dig(h, "command"))) }); j >= 0 {
			return i, j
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
	case i < 0:
		groups.push("", map[string]any{"hooks": []hookEntry{wanted}})
	default:
		if command := groups.child(i).member("hooks").child(j).member("command"); command.decode() != wanted.Command {
			command.Value.Value = command.render(wanted.Command)
		}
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
