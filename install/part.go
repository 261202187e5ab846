package install

import (
	"bytes"
	"errors"
	"path/filepath"

	"smol/internal/configedit"
	"smol/internal/safefile"
)

// An edit takes a file's old text to its new one. In both, nil stands for no file.
type edit = func(old []byte, made receipt) ([]byte, error)

// A part is one thing that smol adds to one file.
type part struct {
	// id is the same for a part in the user's settings and for its twin in a project's.
	id          string
	file        safefile.File
	add, remove edit
	// isIn reports whether a file's text holds the part, even as the user has edited it.
	isIn func(data []byte) bool
}

// sessionHook is the id of the hook or plugin that runs when a session starts.
const sessionHook = "SessionStart"

func (p part) isPresent() bool { return step{p, keeping}.leavesPart() }

// An action is what a step does with its part.
type action int

const (
	adding action = iota
	removing
	keeping
)

type step struct {
	part
	action action
}

func stepsFor(action action, parts ...part) (steps []step) {
	for _, p := range parts {
		steps = append(steps, step{p, action})
	}
	return steps
}

func (s step) apply(old []byte, made receipt) ([]byte, error) {
	switch s.action {
	case adding:
		return s.add(old, made)
	case removing:
		return s.remove(old, made)
	}
	return old, nil
}

// leavesPart reports whether the part is in its file after this step. A part that the user has edited outlasts its removal.
func (s step) leavesPart() bool {
	data, err := s.file.Read()
	if err != nil {
		return false
	}
	if edited, err := s.apply(data, receipt{}); err == nil {
		data = edited
	}
	return data != nil && s.isIn(data)
}

type object = map[string]any

type field struct {
	name  string
	value any
}

// parseSettings parses one of a host's files. It refuses UTF-16, which the host could not read.
func parseSettings(path string, data []byte) (configedit.Document, error) {
	if bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff}) {
		return nil, errors.New("it is saved as UTF-16; save it as UTF-8")
	}
	return configedit.Parse(path, data)
}

// A settingsPart is a part inside a file of settings that smol shares with the user.
type settingsPart struct {
	id     string
	file   safefile.File
	header []field // what a new file must begin with
	// container is the path of the table or list that holds the part.
	container   []string
	add, remove func(configedit.Document) error
	isIn        func(configedit.Document) bool
}

func (p settingsPart) part() part {
	return part{id: p.id, file: p.file, add: p.addTo, remove: p.removeFrom, isIn: func(data []byte) bool {
		doc, err := parseSettings(p.file.Path, data)
		return err == nil && p.isIn(doc)
	}}
}

func (p settingsPart) addTo(old []byte, made receipt) ([]byte, error) {
	if old == nil {
		old = p.newFile()
	}
	doc, err := parseSettings(p.file.Path, old)
	if err != nil {
		return nil, err
	}
	made.recordContainers(p.file, doc, p.container)
	if err := p.add(doc); err != nil {
		return nil, err
	}
	return doc.Bytes()
}

// removeFrom returns nil if install made the file and nothing has been added to it.
func (p settingsPart) removeFrom(old []byte, made receipt) ([]byte, error) {
	if !bytes.Contains(old, []byte(serverName)) {
		return old, nil // a broken file that never had smol must not fail an uninstall
	}
	doc, err := parseSettings(p.file.Path, old)
	if err != nil || !p.isIn(doc) {
		return old, err
	}
	if err := p.remove(doc); err != nil {
		return nil, err
	}
	if err := made.pruneContainers(p.file, doc, p.container); err != nil {
		return nil, err
	}
	data, err := doc.Bytes()
	if made[p.file.Path] && bytes.Equal(bytes.TrimSpace(data), bytes.TrimSpace(p.newFile())) {
		return nil, err
	}
	return append([]byte{}, data...), err
}

// newFile is the text of the file before anything is added to it. No step can fail on an empty document.
func (p settingsPart) newFile() []byte {
	doc, _ := configedit.Parse(filepath.Base(p.file.Path), nil)
	for _, f := range p.header {
		_ = doc.Set(f.value, f.name)
	}
	data, _ := doc.Bytes()
	return data
}
