package workspace

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"smol/internal/text"
)

// A sandbox returns the words that go before a command's own to confine it.
type sandbox func(Command) []string

// Sandbox reports why commands cannot be confined here, or nil if they can.
func (w *Workspace) Sandbox() error {
	_, err := w.sandbox()
	return err
}

func (w *Workspace) findSandbox() (sandbox, error) {
	var box sandbox
	switch bwrap, found := w.Program("bwrap"); {
	case runtime.GOOS == "darwin":
		box = w.seatbelt
	case runtime.GOOS != "linux":
		return nil, errors.New("there is no sandbox for " + runtime.GOOS)
	case !found:
		return nil, errors.New("there is no sandbox: install bubblewrap")
	default:
		box = func(c Command) []string { return w.bubblewrap(bwrap, c) }
	}
	if err := w.jobs.prepare(); err != nil {
		return nil, fmt.Errorf("the sandbox has no temporary folder: %w", err)
	}
	// Containers and some distributions forbid what the sandbox needs, so it is tried once.
	if err := try(append(box(Command{}), "/bin/sh", "-c", ":")); err != nil {
		return nil, fmt.Errorf("the sandbox does not start here (%w)%s", err, remedy(err))
	}
	return box, nil
}

// remedy recognises how bubblewrap fails where AppArmor restricts user namespaces.
func remedy(failure error) string {
	if !strings.Contains(failure.Error(), "RTM_NEWADDR") && !strings.Contains(failure.Error(), "uid map") {
		return ""
	}
	return ". On Ubuntu 24.04 that is AppArmor: install apparmor-profiles, copy " +
		"/usr/share/apparmor/extra-profiles/bwrap-userns-restrict to /etc/apparmor.d, and load it with apparmor_parser -r"
}

// try runs a program that should succeed at once.
func try(argv []string) error {
	job := &Job{}
	if err := job.start("/", nil, argv); err != nil {
		return err
	}
	defer job.Stop()
	if code, _ := job.Wait(context.Background(), 10*time.Second); code != 0 {
		return errors.New(text.Clip(text.OneLine(job.Output()), 200))
	}
	return nil
}
