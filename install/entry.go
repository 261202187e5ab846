package install

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"smol/internal/configedit"
	"smol/internal/safefile"
)

// serverName is smol's name in every host. It is short and has no underscore,
// since hosts put it before each tool's name.
const serverName = "smol"

const (
	homeVariable = "SMOL_HOME"
	// workspaceVariable is what editors replace by the folder that is open.
	workspaceVariable = "${workspaceFolder}"
)

// An entryFormat is how a host's settings describe a server.
type entryFormat struct {
	key string // of the table of servers
	// innerKey names a table inside that one, where the host takes servers too.
	innerKey string
	inList   bool    // the servers are a list, and each has a field "name"
	header   []field // what a new file must begin with

	oneList      bool   // the program and its arguments are one list
	commandField string // "command" if empty
	envField     string // "env" if empty
	// forwardField lists the variables that the host is to pass on. Only their names are written.
	forwardField string
	// listsNoPrompts is true for a host that ignores a server's prompts.
	listsNoPrompts bool

	args   []string // after serve
	fields []field  // what else the entry needs; a value that the user has changed stays
}

func (f entryFormat) commandKey() string { return cmp.Or(f.commandField, "command") }
func (f entryFormat) envKey() string     { return cmp.Or(f.envField, "env") }

// An entry is the place of the server named smol in one file of settings. It need not exist yet.
type entry struct {
	entryFormat
	file safefile.File
	doc  configedit.Document
	path []string
}

func (f entryFormat) find(file safefile.File, doc configedit.Document) entry {
	e := entry{entryFormat: f, file: file, doc: doc, path: []string{f.key, serverName}}
	if f.innerKey != "" && doc.Get(f.key, f.innerKey, serverName) != nil {
		e.path = []string{f.key, f.innerKey, serverName}
	}
	if f.inList {
		servers, _ := doc.Get(f.key).([]any)
		i := slices.IndexFunc(servers, func(server any) bool { return configedit.Lookup(server, "name") == serverName })
		if i < 0 {
			i = len(servers)
		}
		e.path = []string{f.key, strconv.Itoa(i)}
	}
	return e
}

func (e entry) at(keys ...string) []string { return slices.Concat(e.path, keys) }
func (e entry) get(keys ...string) any     { return e.doc.Get(e.at(keys...)...) }
func (e entry) exists() bool               { return e.get() != nil }

func (e entry) vars() object {
	vars, _ := e.get(e.envKey()).(object)
	return vars
}

// smolProgram matches smol's path, also with a version or a system in its name. Other programs have names like smolt.
var smolProgram = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[/\\])smol([-_.]?(v?\d|exe|dev|linux|darwin|windows)[^/\\]*)?$`)
})

// command is what the entry starts, or nil unless that is smol serve. program is smol's own path, whatever its name.
func (e entry) command(program string) []string {
	argv := slices.Concat(configedit.Strings(e.get(e.commandKey())), configedit.Strings(e.get("args")))
	if len(argv) < 2 || argv[1] != "serve" || argv[0] != program && !smolProgram().MatchString(argv[0]) {
		return nil
	}
	return argv
}

// readEntry returns the entry in file, or nil unless it has one that starts smol.
func (t target) readEntry(file safefile.File) (*entry, error) {
	data, err := file.Read()
	if err != nil {
		return nil, err
	}
	doc, err := parseSettings(file.Path, data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.Env.Tilde(file.Path), err)
	}
	if e := t.host.entry.find(file, doc); e.command(t.Program) != nil {
		return &e, nil
	}
	return nil, nil
}

// installedEntry returns the entry of the first edition of the host that has one, or nil.
func (t target) installedEntry() (*entry, error) {
	for _, file := range t.entryFiles() {
		if e, err := t.readEntry(file); e != nil || err != nil {
			return e, err
		}
	}
	return nil, nil
}
