package tools

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"smol/internal/keys"
	"smol/internal/pathname"
	"smol/internal/project"
	"smol/internal/safefile"
	"smol/internal/secrets"
	"smol/memory"
)

// textChecker returns the test, for one call, that refuses text which the writing tools must not store.
func (t *Tools) textChecker() func(string) error {
	redactor := sync.OnceValue(func() secrets.Redactor { return keys.Redactor(t.env) })
	return func(s string) error {
		// A NUL would make git, grep and some hosts take the whole file for binary.
		if strings.Contains(s, "\x00") {
			return errors.New(`nothing was saved: the text holds a NUL character (write it as \0)`)
		}
		if err := redactor().Check(s); err != nil {
			return fmt.Errorf("nothing was saved: %w", err)
		}
		return nil
	}
}

// checkText is textChecker for a call with one text.
func (t *Tools) checkText(s string) error { return t.textChecker()(s) }

// projectFinder adds to a Finder's errors what a model can do about them.
type projectFinder struct{ *project.Finder }

func (f projectFinder) Resolve(arg string) (project.Project, error) {
	p, err := f.Finder.Resolve(arg)
	switch {
	case errors.Is(err, project.ErrOutside):
		err = fmt.Errorf("%w; nothing was done. Leave project out", err)
	case errors.Is(err, project.ErrNone):
		err = fmt.Errorf("%w. Pass the project's folder as project", err)
	case err != nil:
		err = fmt.Errorf("%w; nothing was done. Pass the project's folder as project", err)
	}
	return p, err
}

// write runs a change that is logged as the caller's, made in p. After it p is
// registered, so that the change can be undone wherever p moves.
func (t *Tools) write(ctx context.Context, p project.Project, change func(context.Context) (string, error)) (string, error) {
	reply, err := change(safefile.WithAuthor(ctx, safefile.Author{Host: callerOf(ctx).Host, Project: p.Root}))
	if err == nil {
		// The change is made, and the next call or start tries this again.
		_ = memory.Open(t.env, p).Register(context.WithoutCancel(ctx))
	}
	return reply, err
}

// noteEncoding explains, after a file's text, the signs that stand for bytes which are not UTF-8.
func noteEncoding(content string) string {
	if !strings.Contains(content, "\ufffd") {
		return content
	}
	return strings.TrimRight(content, "\n") + "\n[\ufffd stands for bytes that are not UTF-8. Tell the user to save that file as UTF-8]"
}

// optionalProject is for tools that also work outside a project, where it
// returns the zero Project.
func (t *Tools) optionalProject(arg string) (project.Project, error) {
	p, err := t.finder.Resolve(arg)
	if errors.Is(err, project.ErrNone) {
		return project.Project{}, nil
	}
	return p, err
}

// shortPath names a file from the server's project if it lies there, else from home.
func (t *Tools) shortPath(path string) string {
	if p, err := t.Project(); err == nil {
		if rel, ok := pathname.Inside(path, p.Root); ok {
			return filepath.ToSlash(rel)
		}
	}
	return t.env.Tilde(path)
}

// problem words, for a resource, why one of its files could not be read.
func problem(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
