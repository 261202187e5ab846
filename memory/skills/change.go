package skills

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"smol/internal/safefile"
	"smol/internal/text"
)

// A Ref names a skill. With no Scope it is the user's, or else the project's.
type Ref struct{ Scope, Name string }

// A Result says what a change touched.
type Result struct {
	Path     string
	Link     string // the link that was made for Claude Code, if any
	LinkErr  error  // why that link could not be made
	Replaced int    // by Patch
}

// Create makes a new skill from a whole SKILL.md, or from a description and a body.
func (s Skills) Create(ctx context.Context, ref Ref, description, content string) (Result, error) {
	if err := checkName(ref.Name); err != nil {
		return Result{}, err
	}
	doc, err := s.compose(ref.Name, description, content, document{})
	if err != nil {
		return Result{}, err
	}
	scope := cmp.Or(ref.Scope, User)
	dir := s.ownFolder(scope).Join(ref.Name)
	return s.commit(ctx, "create", func(tx *safefile.Tx, r *Result) (Skill, error) {
		r.Path = dir.Join(mainFile).Path
		if err := s.checkUnused(scope, dir, ref.Name); err != nil {
			return Skill{}, err
		}
		return Skill{Name: ref.Name, Scope: scope, dir: dir}, tx.Write(dir.Join(mainFile), []byte(doc))
	})
}

// checkUnused refuses a name that is taken, or that would shadow one of the user's skills.
func (s Skills) checkUnused(scope string, dir safefile.File, name string) error {
	for _, in := range s.scopes("") {
		switch sk, err := s.Find(in, name); {
		case err != nil:
		case !sk.Writable:
			return fmt.Errorf("the user already has a skill named %s, at %s; nothing was saved. Choose another name", name, sk.Path)
		case in == scope:
			return fmt.Errorf("skill %s already exists, at %s; nothing was saved. Use edit or patch, or choose another name",
				name, sk.Path)
		}
	}
	if entries, err := dir.List(); err != nil {
		return err
	} else if isLink(dir.Path) || len(entries) > 0 {
		return fmt.Errorf("%s already exists but is no skill; nothing was saved. Choose another name", dir.Path)
	}
	return nil
}

func (s Skills) compose(name, description, content string, old document) (string, error) {
	if text.Len(content) > MaxContent {
		return "", invalid(name, errTooLong)
	}
	doc, err := compose(name, description, content, old)
	if err != nil {
		return "", invalid(name, err)
	}
	return doc, s.check(description + "\n" + content)
}

func invalid(name string, err error) error {
	return fmt.Errorf("skill %s was not saved: %w", name, err)
}

// Edit replaces a skill's description, its body, or its whole SKILL.md.
func (s Skills) Edit(ctx context.Context, ref Ref, description, content string) (Result, error) {
	if strings.TrimSpace(description+content) == "" {
		return Result{}, errors.New("edit needs content or description; nothing was changed")
	}
	return s.change(ctx, ref, "edit", func(tx *safefile.Tx, sk Skill, r *Result) error {
		doc, err := s.compose(sk.Name, description, content, sk.doc)
		if err != nil {
			return err
		}
		r.Path = sk.Path
		return sk.source.Write(tx, sk.source.Native(doc))
	})
}

// WriteFile creates or replaces a supporting file.
func (s Skills) WriteFile(ctx context.Context, ref Ref, file, content string) (Result, error) {
	if isMain(file) {
		return Result{}, errors.New("write_file needs the file_path of a supporting file; nothing was saved. For SKILL.md, use edit or patch")
	}
	if len(content) > MaxFile {
		return Result{}, errLargeFile
	}
	if err := s.check(file + "\n" + content); err != nil {
		return Result{}, err
	}
	return s.change(ctx, ref, "write_file", func(tx *safefile.Tx, sk Skill, r *Result) error {
		return sk.writeFile(tx, r, file, []byte(content))
	})
}

var errLargeFile = fmt.Errorf("the file would be over the limit of %d MiB; nothing was saved. Split it", MaxFile>>20)

func (sk Skill) writeFile(tx *safefile.Tx, r *Result, file string, data []byte) error {
	f, err := sk.writableFile(file)
	if err != nil {
		return err
	}
	r.Path = f.Path
	if bytes.HasPrefix(data, []byte("#!")) {
		return tx.WriteExecutable(f, data)
	}
	return tx.Write(f, data)
}

// RemoveFile removes a supporting file.
func (s Skills) RemoveFile(ctx context.Context, ref Ref, file string) (Result, error) {
	if isMain(file) {
		return Result{}, errors.New("remove_file needs the file_path of a supporting file; nothing was removed. " +
			"To drop the whole skill, use delete")
	}
	return s.change(ctx, ref, "remove_file", func(tx *safefile.Tx, sk Skill, r *Result) error {
		f, err := sk.file(file)
		if err != nil {
			return err
		}
		if data, err := f.Read(); err != nil {
			return err
		} else if data == nil {
			return sk.missing(file)
		}
		r.Path = f.Path
		return tx.Remove(f)
	})
}

// Delete removes a skill and its link. Of a skill that is itself a link, only
// the link goes.
func (s Skills) Delete(ctx context.Context, ref Ref) (Result, error) {
	return s.change(ctx, ref, "delete", func(tx *safefile.Tx, sk Skill, r *Result) error {
		r.Path = sk.dir.Path
		return errors.Join(s.unlink(tx, sk), tx.Remove(sk.dir))
	})
}

// change runs edit on one of our own skills.
func (s Skills) change(ctx context.Context, ref Ref, action string, edit func(*safefile.Tx, Skill, *Result) error) (Result, error) {
	return s.commit(ctx, action, func(tx *safefile.Tx, r *Result) (Skill, error) {
		sk, err := s.Find(ref.Scope, ref.Name)
		switch {
		case err != nil:
			return sk, err
		case sk.Problem != "":
			return sk, errors.New(sk.Problem)
		case !sk.Writable:
			return sk, fmt.Errorf("%s is the user's own skill and is read-only here; nothing was changed. "+
				"Suggest the change to the user", sk.Path)
		}
		return sk, edit(tx, sk, r)
	})
}

// commit makes a change, and with it the skill's link if that is missing. A
// link that cannot be made, as on Windows without the right, stops nothing.
func (s Skills) commit(ctx context.Context, action string, plan func(*safefile.Tx, *Result) (Skill, error)) (Result, error) {
	var r Result
	attempt := func(tx *safefile.Tx) error {
		sk, err := plan(tx, &r)
		tx.Summary, tx.Group = "skill "+action+" "+sk.Name, sk.dir.Path
		if err == nil && action != "delete" && r.LinkErr == nil {
			r.Link, r.LinkErr = s.link(tx, sk)
		}
		return err
	}
	err := s.store.Change(ctx, attempt)
	if err != nil && r.Link != "" {
		r = Result{LinkErr: cmp.Or(errors.Unwrap(err), err)} // without "nothing was changed"
		err = s.store.Change(ctx, attempt)
	}
	return r, err
}
