package install

import (
	"fmt"
	"hash/crc32"
	"maps"
	"slices"

	"smol/internal/configedit"
	"smol/internal/host"
	"smol/internal/safefile"
	"smol/mcp/workflow"
)

// backUpEditedEntries returns the steps that copy each entry to which the user has added
// something. An uninstall removes an entry whole, and it may hold the only copy of a key.
func (t target) backUpEditedEntries(files []safefile.File) (steps []step, notes []string) {
	for _, file := range files {
		e, _ := t.readEntry(file) // the plan reports what cannot be read
		if e == nil || !t.isEdited(*e) {
			continue
		}
		saved := indentedJSON(object{"file": file.Path, serverName: e.get()})
		backup := safefile.File{Path: t.Env.Data("uninstalled", fmt.Sprintf("%s-%08x.json", t.host.Name, crc32.ChecksumIEEE(saved)))}
		write := func([]byte, receipt) ([]byte, error) { return saved, nil }
		steps = append(steps, step{part{file: backup, add: write}, adding})
		notes = append(notes, "smol's entry has settings of your own, so a copy is kept in "+t.Env.Tilde(backup.Path)+".")
	}
	return steps, notes
}

// isEdited reports whether the entry holds anything that install does not write.
func (t target) isEdited(e entry) bool {
	fields, _ := e.get().(object)
	fields = maps.Clone(fields)
	for _, key := range []string{e.commandKey(), "args", e.envKey(), e.forwardField} {
		delete(fields, key)
	}
	for _, f := range e.fields {
		if configedit.Equal(fields[f.name], f.value) {
			delete(fields, f.name)
		}
	}

	vars := maps.Clone(e.vars())
	delete(vars, workflow.NoPrompts)
	if vars[homeVariable] == t.Env.Data() {
		delete(vars, homeVariable)
	}

	usual := slices.Concat(ownVariables, host.Variables())
	isUnusual := func(name string) bool { return !slices.Contains(usual, name) }
	forwardsMore := slices.ContainsFunc(configedit.Strings(e.get(e.forwardField)), isUnusual)
	args := withoutSnapshotFlags(e.command(t.Program)[2:])
	return len(fields) > 0 || len(vars) > 0 || forwardsMore || !slices.Equal(args, e.args)
}
