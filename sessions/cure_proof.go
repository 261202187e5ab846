package sessions

import (
	"path"
	"slices"
	"strings"

	"smol/internal/filekind"
	"smol/internal/markdown"
	"smol/internal/pathname"
	"smol/internal/secrets"
	"smol/internal/text"
	"smol/sessions/internal/complaint"
	"smol/sessions/internal/quote"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

const (
	// rewriteReach is among how many steps after a failure its rewritten command is looked for.
	rewriteReach = 4
	// An edit is a remedy if it took at most maxEdits calls, and the failure had at most maxComplaintsOfEdit.
	maxEdits            = 2
	maxComplaintsOfEdit = 2
	// maxQuotedCommand is the most characters of a command that a remedy shows.
	maxQuotedCommand = 110
)

// A remedy is a cure that the session proves: the command then worked, and only one thing had changed.
// It has one of rewrite, command and file.
type remedy struct {
	number int // of the message that did it, or 0 if there is no remedy

	rewrite rewrite
	command string // what was run before the failed command passed
	file    string // what was edited before it passed
	lines   string // what that edit changed, if it is short
}

// String words what was done. It quotes the agent's own commands, and never their output.
func (r remedy) String() string {
	switch {
	case r.command != "":
		return "running " + quoteCommand(r.command) + " first"
	case r.lines != "":
		return "an edit to " + quoteCommand(r.file) + ": " + quoteCommand(r.lines)
	case r.file != "":
		return "an edit to " + quoteCommand(r.file)
	}
	return r.rewrite.String()
}

func quoteCommand(line string) string {
	return markdown.CodeSpan(text.Clip(text.ForModel(line), maxQuotedCommand))
}

// proveRemedy returns what ended a complaint of a failed command, if the steps after it leave no doubt.
func (v *view) proveRemedy(t *store.Transcript, failed store.Link, steps []store.Link, c complaint.Complaint) (remedy, error) {
	var changes []store.Link
	for i, step := range steps {
		if step.Kind != transcript.Command {
			if isFileChange(step) {
				changes = append(changes, step)
			}
			continue
		}
		var found remedy
		change, isRewrite := rewriteOf(failed.Value, step.Value, c)
		isRewrite = isRewrite && i < rewriteReach && len(changes) == 0
		switch {
		case isRewrite:
			found = remedy{number: step.Number, rewrite: change}
		case plainCommand(step.Value) == plainCommand(failed.Value):
			if folderOf(step.Value) != folderOf(failed.Value) { // The folder may be all that was wrong.
				return remedy{}, nil
			}
			var err error
			if found, err = v.onlyChange(t, failed, changes, c); err != nil {
				return remedy{}, err
			}
		default:
			if !onlyLooks(step.Value) && !onlyChecks(step.Value) {
				changes = append(changes, step)
			}
			continue
		}
		if worked, err := v.workedWithout(t, step, c); err != nil || !worked {
			return remedy{}, err
		}
		if found.isDrastic() {
			return remedy{}, nil
		}
		return found, nil
	}
	return remedy{}, nil
}

func isFileChange(step store.Link) bool {
	return step.Kind == transcript.FileWritten || step.Kind == transcript.FileMoved || step.Kind == transcript.FileDeleted
}

// onlyChange returns the remedy if the changes between two runs are one command, or a few edits of one file.
func (v *view) onlyChange(t *store.Transcript, failed store.Link, changes []store.Link, c complaint.Complaint) (remedy, error) {
	isOther := func(l store.Link) bool { return l.Value != changes[0].Value }
	if len(changes) == 0 || len(changes) > maxEdits || slices.ContainsFunc(changes, isOther) {
		return remedy{}, nil
	}
	change := changes[len(changes)-1]
	if change.Kind != transcript.Command {
		return v.provenEdit(t, failed, change, c)
	}
	line := strings.ReplaceAll(change.Value, "\\\n", "")
	if strings.Contains(line, "\n") { // On a hint's one line it would be another command.
		return remedy{}, nil
	}
	// A change of folder may be all that helped, since the shell of some hosts stays there.
	line = untrimmed(line)
	if folder := folderOf(line); folder == folderOf(failed.Value) {
		line = plainCommand(line)
	} else if path.IsAbs(folder) {
		return remedy{}, nil
	}
	return remedy{number: change.Number, command: line}, nil
}

// provenEdit returns an edit as the remedy, if it would be made in the same place the next time. That is
// not so where the file comes from the command or from another line of the output.
func (v *view) provenEdit(t *store.Transcript, failed, edit store.Link, c complaint.Complaint) (remedy, error) {
	name := pathname.Base(edit.Value)
	output, err := v.outputOf(t, failed)
	isIncidental := !c.Names(name) && (strings.Contains(output, name) || strings.Contains(failed.Value, name))
	if err != nil || name == "" || isIncidental || len(complaint.Find(output)) > maxComplaintsOfEdit {
		return remedy{}, err
	}
	m, err := v.Message(t, edit.Number)
	_, lines := quote.Change(m.Refs)
	lines = text.OneLine(lines)
	if text.Len(lines) > maxQuotedCommand || secrets.IsFile(name) { // Any value there may be a secret that no rule knows.
		lines = ""
	}
	if lines == "" && filekind.IsCode(name) { // Naming a source file without its change would help nobody.
		return remedy{}, err
	}
	return remedy{number: edit.Number, file: name, lines: lines}, err
}

// workedWithout reports whether a run that did not fail is also free of a complaint. Where a pipe hid
// its exit code, it must be free of any.
func (v *view) workedWithout(t *store.Transcript, run store.Link, c complaint.Complaint) (bool, error) {
	output, err := v.outputOf(t, run)
	if strings.Contains(run.Value, "|") {
		return len(complaint.Find(output)) == 0, err
	}
	return !c.IsIn(output), err
}

// outputOf returns the beginning of a run's output, in up to outputParts messages.
func (v *view) outputOf(t *store.Transcript, run store.Link) (string, error) {
	const outputParts = 6
	var output strings.Builder
	for number := run.Output; number > 0 && number <= min(t.Messages, run.Output+outputParts-1); number++ {
		m, err := v.Message(t, number)
		if err != nil {
			return "", err
		}
		if number > run.Output && !m.Continued {
			break
		}
		output.WriteString(m.Text)
	}
	return output.String(), nil
}
