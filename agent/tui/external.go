package tui

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"smol/agent"
	"smol/internal/program"
	"smol/internal/textfile"
)

// maxEdited is the size of the largest text that comes back from the user's editor, in bytes.
const maxEdited = 16 << 20

// editedMsg is the draft as the user's editor left it.
type editedMsg struct {
	text string
	err  error
}

// editOutside hands the terminal and the draft to the user's own editor.
func (a *app) editOutside() tea.Cmd {
	file, err := os.CreateTemp(a.env.Vars["TMPDIR"], "smol-prompt-*.md")
	if err == nil {
		_, err = file.WriteString(a.editor.text())
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return func() tea.Msg { return editedMsg{err: err} }
	}
	a.suspended = true
	return tea.ExecProcess(editorCommand(a.env, file.Name()), func(err error) tea.Msg {
		defer os.Remove(file.Name())
		if err != nil {
			return editedMsg{err: err}
		}
		edited, err := textfile.Read(file.Name(), maxEdited)
		return editedMsg{edited, err}
	})
}

// editorCommand runs $VISUAL or $EDITOR, which may have arguments, as in "code --wait".
func editorCommand(env agent.Env, path string) *exec.Cmd {
	chosen := strings.TrimSpace(cmp.Or(env.Vars["VISUAL"], env.Vars["EDITOR"]))
	cmd := exec.Command("/bin/sh", "-c", cmp.Or(chosen, "vi")+` "$1"`, "sh", path)
	if runtime.GOOS == "windows" {
		name, args, _ := strings.Cut(cmp.Or(chosen, "notepad"), " ")
		if quoted, found := strings.CutPrefix(chosen, `"`); found {
			name, args, _ = strings.Cut(quoted, `"`)
		}
		cmd = program.Command(name, append(strings.Fields(args), path)...)
	}
	cmd.Dir = env.Dir
	cmd.Env = env.Environ(slices.Collect(maps.Keys(env.Vars))...)
	return cmd
}

func (a *app) showEdited(edited editedMsg) {
	a.suspended = false
	if edited.err != nil {
		a.transcript.add(block{kind: agent.Warning, text: fmt.Sprintf("Your $EDITOR failed (%v), so the draft is as it was.", edited.err)})
		return
	}
	a.editor.killed = a.editor.Value()
	a.editor.set(strings.TrimRight(edited.text, "\r\n"))
}
