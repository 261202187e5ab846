package install

import (
	"fmt"
	"hash/crc32"
	"maps"
	"slices"

	"smol/internal/safefile"
	"smol/mcp/workflow"
)

// keepEdited returns the steps that copy each entry to which the user has added
// something. An entry must go whole, and may hold the only copy of a key.
func (s site) keepEdited(servers []part) (steps []part, notes []string) {
	for _, server := range servers {
		data, _ := server.file.Read() // the plan reports what cannot be read
		doc, err := parseDocument(server.file.Path, data)
		if err != nil || !s.edited(doc) {
			continue
		}
		saved := readable(object{"file": server.file.Path, name: doc.get(s.key, name)})
		file := safefile.File{Path: s.Env.Data("uninstalled", fmt.Sprintf("%s-%08x.json", s.Name, crc32.ChecksumIEEE(saved)))}
		steps = append(steps, part{file: file, add: func([]byte, receipt) ([]byte, error) { return saved, nil }})
		notes = append(notes, "smol's entry has settings of your own, so a copy is kept in "+s.Env.Tilde(file.Path)+".")
	}
	return steps, notes
}

// edited reports whether smol's entry holds anything that install does not write.
func (s site) edited(doc document) bool {
	argv := s.command(doc)
	if argv == nil {
		return false
	}
	entry, _ := doc.get(s.key, name).(object)
	vars, _ := entry[s.envField()].(object)
	entry, vars = maps.Clone(entry), maps.Clone(vars)
	maps.DeleteFunc(entry, func(key string, value any) bool {
		return key == "command" || key == "args" || key == s.envField() ||
			slices.ContainsFunc(s.fields, func(f field) bool { return f.name == key && equal(f.value, value) })
	})
	maps.DeleteFunc(vars, func(key string, value any) bool {
		return key == workflow.NoPrompts || key == "SMOL_HOME" && value == s.Env.Data()
	})
	args := slices.DeleteFunc(argv[2:], func(arg string) bool { return arg == noSnapshotFlag })
	return len(entry)+len(vars) > 0 || !slices.Equal(args, s.args)
}
