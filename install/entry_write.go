package install

import (
	"errors"
	"slices"

	"smol/internal/configedit"
	"smol/internal/host"
	"smol/internal/safefile"
	"smol/mcp/workflow"
)

// ownVariables are those that smol's server reads, besides the ones that move the hosts' folders.
var ownVariables = []string{"BRAVE_API_KEY", "SEARXNG_URL", "SMOL_BRAVE_URL", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"}

// entryPart is the entry that makes the host start smol.
func (t target) entryPart(file safefile.File) part {
	format := t.host.entry
	return settingsPart{
		file: file, header: format.header, container: []string{format.key},
		add: func(doc configedit.Document) error { return t.writeEntry(format.find(file, doc)) },
		remove: func(doc configedit.Document) error {
			if e := format.find(file, doc); e.command(t.Program) != nil {
				return doc.Remove(e.path...)
			}
			return nil
		},
		isIn: func(doc configedit.Document) bool { return format.find(file, doc).exists() },
	}.part()
}

// writeEntry keeps the arguments and fields that the user has added.
func (t target) writeEntry(e entry) error {
	if e.exists() && e.command(t.Program) == nil {
		return errors.New(`it has a server named "smol" that does not run smol serve; remove or rename that entry`)
	}
	if e.inList && !e.exists() {
		if err := e.doc.Append(object{"name": serverName}, e.key); err != nil {
			return err
		}
	}
	for _, f := range t.entryFields(e) {
		if err := e.doc.Set(f.value, e.at(f.name)...); err != nil {
			return err
		}
	}
	if t.dataHome != "" && e.vars()[homeVariable] == nil {
		if err := e.doc.Set(t.dataHome, e.at(e.envKey(), homeVariable)...); err != nil {
			return err
		}
	}
	return t.writeNoPrompts(e)
}

func (t target) entryFields(e entry) []field {
	args := t.serveArgs(e)
	fields := []field{{e.commandKey(), t.Program}, {"args", args}}
	if e.oneList {
		fields = []field{{e.commandKey(), slices.Concat([]string{t.Program}, args)}}
	}
	for _, f := range e.fields {
		if e.get(f.name) == nil {
			fields = append(fields, f)
		}
	}
	if e.forwardField != "" {
		fields = append(fields, field{e.forwardField, forwardedVariables(e)})
	}
	return fields
}

// forwardedVariables adds the variables that move hosts' folders to the entry's list, so
// that the server finds every transcript. A key that the user took off the list stays off.
func forwardedVariables(e entry) []string {
	names := configedit.Strings(e.get(e.forwardField))
	if e.get(e.forwardField) == nil {
		names = slices.Clone(ownVariables)
	}
	for _, name := range host.Variables() {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// serveArgs decides how the snapshot reaches the model, which must happen once. It is in the server's
// instructions, unless the host drops those or its hook brings the snapshot. Then the server is told
// which host it serves, and puts the snapshot in its first reply if that host's hook has not run.
func (t target) serveArgs(e entry) []string {
	args := slices.Concat([]string{"serve"}, e.args)
	if old := e.command(t.Program); old != nil {
		args = old[1:]
	}
	byHook := t.host.protocol().BringsSnapshot
	if !byHook && !t.host.dropsInstructions {
		return args
	}
	hookReplaces := t.host.plugin != nil && t.host.plugin.replacesSnapshot
	if !t.host.dropsInstructions && (!t.hasHook || hookReplaces) {
		return withoutSnapshotFlags(args)
	}
	if slices.Contains(args, "--no-snapshot") && slices.Contains(args, "--host") {
		return args // the user may have put arguments after them
	}
	return append(withoutSnapshotFlags(args), "--no-snapshot", "--host", t.host.Name)
}

func withoutSnapshotFlags(args []string) []string {
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--no-snapshot" })
	if i := slices.Index(args, "--host"); i >= 0 {
		args = slices.Delete(args, i, min(i+2, len(args)))
	}
	return args
}

// writeNoPrompts turns the server's prompts off where the host has the commands as files.
// Each would be listed twice, and Gemini CLI would rename both.
func (t target) writeNoPrompts(e entry) error {
	switch {
	case e.listsNoPrompts:
		return nil
	case t.hasCommands:
		return e.doc.Set("1", e.at(e.envKey(), workflow.NoPrompts)...)
	case configedit.Equal(e.vars(), object{workflow.NoPrompts: "1"}):
		return e.doc.Remove(e.at(e.envKey())...)
	}
	return e.doc.Remove(e.at(e.envKey(), workflow.NoPrompts)...)
}

// Snippet is the entry to paste into a host's settings by hand. The zero Host gives the form that most hosts take.
func (h Host) Snippet(setup Setup) string {
	if h.Host == nil {
		h = Host{Host: &host.Host{}, entry: plainEntry, userFiles: []string{"mcp.json"}}
	}
	h.entry.header = nil
	t := target{Setup: setup, host: h, dataHome: movedHome(setup.Env)}
	snippet, _ := t.entryPart(safefile.File{Path: h.userFiles[0]}).add(nil, receipt{}) // nothing can be wrong with a new file
	return string(snippet)
}
