package testfirst

import (
	"path"
	"strings"

	"smol/internal/text"
)

// A focus narrows a project's test command to some cases of one file, whose path counts from the project's folder.
// It returns "" if it cannot.
type focus func(command, file string, cases []string) string

func focusGo(_, file string, cases []string) string {
	if !strings.HasSuffix(file, "_test.go") || strings.Contains("/"+file, "/testdata/") {
		return ""
	}
	folder := strings.TrimSuffix("./"+path.Dir(file), "/.")
	return "go test -run '^(" + strings.Join(cases, "|") + ")$' " + text.ShellWord(folder)
}

func focusPytest(command, file string, cases []string) string {
	for _, name := range cases {
		command += " " + text.ShellWord("./"+file) + "::" + name
	}
	return command
}

func focusCargo(command, _ string, cases []string) string {
	return command + " -- " + strings.Join(cases, " ")
}

// focusedCommand returns a command that runs the test cases which the task has changed and no others, or "" if there is none.
func (t *tree) focusedCommand() string {
	var commands []string
	tests, _ := t.changed()
	for _, name := range tests {
		if command := focusOn(t.root, name, changedCases(t.start[name], t.files[name])); command != "" {
			commands = append(commands, command)
		}
	}
	if len(commands) < 2 {
		return strings.Join(commands, "")
	}
	return "(" + strings.Join(commands, ") && (") + ")"
}

func focusOn(root, name string, cases []string) string {
	found, dir := projectOf(root, name)
	if found == nil || found.focus == nil || len(cases) == 0 {
		return ""
	}
	command := found.focus(found.command, strings.TrimPrefix(name, dir+"/"), cases)
	if command == "" {
		return ""
	}
	return inFolder(dir, command)
}
