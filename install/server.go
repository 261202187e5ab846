package install

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"smol/internal/safefile"
	"smol/mcp/workflow"
)

// name is the server's in every host. It is short and has no underscore, since
// hosts put it before each tool's name.
const name = "smol"

const noSnapshotFlag = "--no-snapshot"

// ourProgram matches smol's path, also with a version or a system in its name. Other programs have names like smolt.
var ourProgram = regexp.MustCompile(`(?i)(^|[/\\])smol([-_.]?(v?\d|exe|dev|linux|darwin|windows)[^/\\]*)?$`)

type field struct {
	name  string
	value any
}

// server is the entry that makes the host start smol.
func (s site) server(file safefile.File) part {
	return part{
		file: file,
		add: func(old []byte, made receipt) ([]byte, error) {
			doc, err := parseDocument(file.Path, old)
			if err != nil {
				return nil, err
			}
			if doc.get(s.key, name) != nil && s.command(doc) == nil {
				return nil, errors.New(`it has a server named "smol" that does not run smol serve; remove or rename that entry`)
			}
			made.note(file, doc, s.key)
			if err := s.writeEntry(doc); err != nil {
				return nil, err
			}
			return doc.bytes(), nil
		},
		remove: func(old []byte, made receipt) ([]byte, error) {
			if !strings.Contains(string(old), name) {
				return old, nil
			}
			doc, err := parseDocument(file.Path, old)
			if err != nil || s.command(doc) == nil {
				return old, err
			}
			if err := doc.remove(s.key, name); err != nil {
				return nil, err
			}
			return made.prune(file, doc, s.key)
		},
		in: func(data []byte) bool {
			doc, err := parseDocument(file.Path, data)
			return err == nil && doc.get(s.key, name) != nil
		},
	}
}

// command is what the entry starts, or nil if there is none that runs smol serve.
func (s site) command(doc document) []string {
	argv := append(texts(doc.get(s.key, name, "command")), texts(doc.get(s.key, name, "args"))...)
	if len(argv) < 2 || argv[1] != "serve" || argv[0] != s.Program && !ourProgram.MatchString(argv[0]) {
		return nil
	}
	return argv
}

// writeEntry keeps the arguments and fields that the user added.
func (s site) writeEntry(doc document) error {
	args := append([]string{"serve"}, s.args...)
	if old := s.command(doc); old != nil {
		args = old[1:]
	}
	if !s.hooked || !s.hasHook || s.replaces {
		args = slices.DeleteFunc(args, func(arg string) bool { return s.hooked && arg == noSnapshotFlag })
	} else if !slices.Contains(args, noSnapshotFlag) {
		args = append(args, noSnapshotFlag)
	}
	fields := []field{{"command", s.Program}, {"args", args}}
	if s.argv {
		fields = []field{{"command", append([]string{s.Program}, args...)}}
	}
	for _, f := range s.fields {
		if doc.get(s.key, name, f.name) == nil {
			fields = append(fields, f)
		}
	}
	for _, f := range fields {
		if err := doc.set(f.value, s.key, name, f.name); err != nil {
			return err
		}
	}
	if doc, isJSON := doc.(*jsonDocument); isJSON { // Codex forwards variables by name, and lists no prompts
		return s.writeVars(doc)
	}
	return nil
}

func (s site) writeVars(doc *jsonDocument) error {
	vars := []string{s.key, name, s.envField()}
	// A host that is not started from a shell would miss the variable, and with it the user's data.
	if home := append(vars, "SMOL_HOME"); s.Env.Vars["SMOL_HOME"] != "" && s.Root == "" && doc.get(home...) == nil {
		if err := doc.set(s.Env.Data(), home...); err != nil {
			return err
		}
	}
	// Beside the commands, the prompts would be listed twice, and Gemini CLI would rename both.
	switch noPrompts := append(vars, workflow.NoPrompts); {
	case s.hasCommands:
		return doc.set("1", noPrompts...)
	case equal(doc.get(vars...), object{workflow.NoPrompts: "1"}):
		return doc.remove(vars...)
	default:
		return doc.remove(noPrompts...)
	}
}

func (h Host) envField() string {
	if h.argv {
		return "environment"
	}
	return "env"
}

// Snippet is the entry to paste into a host's settings by hand. The zero Host
// gives the form that most hosts take.
func (h Host) Snippet(setup Setup) string {
	if h.Name == "" {
		h = Host{key: "mcpServers", userFiles: []string{"mcp.json"}}
	}
	setup.Root = ""
	doc, _ := parseDocument(h.userFiles[0], nil) // nothing can be wrong with an empty file
	_ = site{Host: h, Setup: setup}.writeEntry(doc)
	return string(doc.bytes())
}
