package install

import (
	"cmp"
	"slices"
	"strconv"

	"smol/internal/configedit"
)

// hookSeconds is how long a host waits for a hook before it goes on without.
const hookSeconds = 5

// A hookFormat is how a host's settings name the commands to run on its events.
type hookFormat struct {
	file        string
	projectFile string  // file if empty
	header      []field // what a new file must begin with
	layout      hookLayout
	onWindows   windowsShell

	inMilliseconds bool // the unit of the timeout
	// trustKey is where, in the file of the server's entry, the host records that the user trusts hooks.
	trustKey []string
}

// A hookLayout says where a hook stands under the key "hooks".
type hookLayout int

const (
	inGroups hookLayout = iota // EVENT: [{"hooks": [HOOK]}], as in Claude Code
	byEvent                    // EVENT: [HOOK]
	oneList                    // [HOOK], and each hook names its event
)

func (l hookLayout) listPath(event string) []string {
	if l == oneList {
		return []string{"hooks"}
	}
	return []string{"hooks", event}
}

// hookPaths returns the path of each hook that the host runs on event.
func (l hookLayout) hookPaths(doc configedit.Document, event string) (paths [][]string) {
	for _, item := range itemPaths(doc, l.listPath(event)) {
		switch {
		case l == inGroups:
			paths = append(paths, itemPaths(doc, append(item, "hooks"))...)
		case l == byEvent || configedit.Lookup(doc.Get(item...), "event") == event:
			paths = append(paths, item)
		}
	}
	return paths
}

func itemPaths(doc configedit.Document, list []string) (paths [][]string) {
	items, _ := doc.Get(list...).([]any)
	for i := range items {
		paths = append(paths, slices.Concat(list, []string{strconv.Itoa(i)}))
	}
	return paths
}

// hookPart has the host call smol on one event.
func (t target) hookPart(event string) part {
	format := t.host.hooks
	name := format.file
	if t.Root != "" {
		name = cmp.Or(format.projectFile, name)
	}
	return settingsPart{
		id: event, file: t.file(name), header: format.header, container: format.layout.listPath(event),
		add:    func(doc configedit.Document) error { return t.addHook(doc, event) },
		remove: func(doc configedit.Document) error { return t.removeHooks(doc, event) },
		isIn:   func(doc configedit.Document) bool { return t.ownHooks(doc, event) != nil },
	}.part()
}

// ownHooks returns the paths of the hooks on event that call smol, also those that the user has edited.
func (t target) ownHooks(doc configedit.Document, event string) (paths [][]string) {
	for _, path := range t.host.hooks.layout.hookPaths(doc, event) {
		if commandOf(doc.Get(path...)).callsHookOf(t.host.Name) {
			paths = append(paths, path)
		}
	}
	return paths
}

// addHook brings an earlier hook up to date. If the user has edited that, it stays, and gets no second beside it.
func (t target) addHook(doc configedit.Document, event string) error {
	wanted := t.hookCommand()
	own := t.ownHooks(doc, event)
	if own == nil {
		return doc.Append(t.host.hooks.newItem(event, t.host.protocol().Matcher(event), wanted), t.host.hooks.layout.listPath(event)...)
	}
	i := slices.IndexFunc(own, func(path []string) bool { return commandOf(doc.Get(path...)).isUnedited() })
	if i < 0 {
		return nil
	}
	if err := doc.Set(wanted.Command, slices.Concat(own[i], []string{"command"})...); err != nil {
		return err
	}
	if wanted.Shell != "" {
		if err := doc.Set(wanted.Shell, slices.Concat(own[i], []string{"shell"})...); err != nil {
			return err
		}
	}
	args := slices.Concat(own[i], []string{"args"})
	if wanted.Args == nil {
		return doc.Remove(args...)
	}
	return doc.Set(wanted.Args, args...)
}

// newItem is what is added to the event's list.
func (f hookFormat) newItem(event, matcher string, command hookCommand) any {
	hook := struct {
		Event string `json:"event,omitempty"`
		Type  string `json:"type,omitempty"`
		hookCommand
		Timeout int `json:"timeout"`
	}{Type: "command", hookCommand: command, Timeout: hookSeconds}
	if f.inMilliseconds {
		hook.Timeout *= 1000
	}
	switch f.layout {
	case inGroups:
		if matcher != "" {
			return object{"matcher": matcher, "hooks": []any{hook}}
		}
		return object{"hooks": []any{hook}}
	case oneList:
		hook.Event = event
		hook.Type = ""
	}
	return hook
}

// removeHooks leaves a hook that the user has edited, and a group that holds other hooks too.
func (t target) removeHooks(doc configedit.Document, event string) error {
	for _, path := range slices.Backward(t.ownHooks(doc, event)) {
		if !commandOf(doc.Get(path...)).isUnedited() {
			continue
		}
		isAlone := len(itemPaths(doc, path[:len(path)-1])) == 1
		if t.host.hooks.layout == inGroups && isAlone {
			path = path[:len(path)-2]
		}
		if err := doc.Remove(path...); err != nil {
			return err
		}
	}
	return nil
}
