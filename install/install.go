package install

import (
	"errors"
	"fmt"
	"slices"

	"smol/internal/disk"
)

const projectNote = "The host may ask you to trust this project's settings. " +
	"Do not commit smol's part of them: it names a path on this machine and fits only your own install."

// Install plans to plug smol into the host. If one of the host's files cannot
// be read there is no plan, so that a host is never left half set up.
func (h Host) Install(setup Setup) (Plan, error) {
	if setup.Root != "" && !h.ServesProjects() {
		return Plan{}, errors.New("it has no settings for one project; leave out --project")
	}
	t := newTarget(h, setup)
	if err := errors.Join(h.checkOldest(setup.Env), t.checkFormerFile()); err != nil {
		return Plan{}, err
	}
	steps := t.installSteps(t.unchangedUserExtras())
	if setup.Root != "" {
		steps = append(steps, step{t.projectListPart(), adding})
	}
	plan, err := t.plan(steps)
	if err != nil {
		return Plan{}, err
	}
	if !setup.ToolsOnly {
		plan.addNote(h.fullNote)
	}
	plan.addNote(h.note)
	if setup.Root == "" {
		t.syncProjects(&plan, steps, adding)
	} else {
		plan.addNote(projectNote)
	}
	return plan, nil
}

func (t target) checkFormerFile() error {
	if t.host.formerFile == "" {
		return nil
	}
	former, current := t.file(t.host.formerFile).Path, t.host.userFiles[0]
	if disk.IsFile(former) && !disk.IsFile(t.file(current).Path) {
		return fmt.Errorf("a new %s would override your settings in %s; move them there first", current, t.Env.Tilde(former))
	}
	return nil
}

// Uninstall plans to remove what Install added.
func (h Host) Uninstall(setup Setup) (Plan, error) {
	if setup.Root != "" && !h.ServesProjects() {
		return Plan{}, nil
	}
	t := newTarget(h, setup)
	files := slices.Concat(t.entryChoices()...)
	steps, notes := t.backUpEditedEntries(files)
	for _, file := range files {
		steps = append(steps, step{t.entryPart(file), removing})
	}
	steps = append(steps, stepsFor(removing, t.extras()...)...)
	if setup.Root != "" {
		steps = append(steps, step{t.projectListPart(), removing})
	}
	plan, err := t.plan(steps)
	if err != nil {
		return Plan{}, err
	}
	plan.Notes = append(plan.Notes, notes...)
	if setup.Root == "" {
		t.syncProjects(&plan, steps, removing)
	}
	return plan, nil
}
