package skills

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"smol/internal/safefile"
	"smol/memory/internal/page"
)

// Patch replaces old in a supporting file, or with "" in the SKILL.md. Unless
// all is set, old must be there just once.
func (s Skills) Patch(ctx context.Context, ref Ref, file, old, by string, all bool) (Result, error) {
	return s.change(ctx, ref, "patch", func(tx *safefile.Tx, sk Skill, r *Result) error {
		p, err := sk.page(file)
		if err != nil {
			return err
		}
		var patched string
		if patched, r.Replaced, err = replace(p, old, by, all); err != nil {
			return err
		}
		// Two patches can make a secret of halves, but one that a person put there must not block the rest.
		if err := s.check(patched); err != nil && (s.check(p.Text) == nil || s.check(by) != nil) {
			return err
		}
		if !isMain(file) {
			data, err := p.Bytes(patched)
			if err != nil {
				return err
			}
			return sk.writeFile(tx, r, file, data)
		}
		if patched, err = sk.revised(patched); err != nil {
			return invalid(sk.Name, err)
		}
		r.Path = sk.Path
		return p.Write(tx, patched)
	})
}

func replace(p page.Page, old, by string, all bool) (string, int, error) {
	if !strings.Contains(p.Text, old) {
		old = p.Native(old)
	}
	by = p.Native(by)
	n := strings.Count(p.Text, old)
	switch {
	case n == 0:
		lines := strings.Split(page.Plain(p.Text), "\n")
		return "", 0, fmt.Errorf("old_string is not in the file; nothing was changed.%s", page.Nearest(lines, old))
	case n > 1 && !all:
		return "", 0, fmt.Errorf("old_string is in the file %d times; nothing was changed. Quote more around it, or set replace_all", n)
	case len(p.Text)+n*(len(by)-len(old)) > MaxFile:
		return "", 0, errLargeFile
	}
	return strings.ReplaceAll(p.Text, old, by), n, nil
}

// revised checks a patched SKILL.md. Front matter that the patch left alone
// keeps its bytes; any other is written anew, valid and marked.
func (sk Skill) revised(patched string) (string, error) {
	d, err := parseDocument(patched)
	switch {
	case err != nil:
		return "", err
	case d.front == "":
		return "", errors.New("the patch breaks its front matter")
	case d.front == sk.doc.front:
		if err := d.validate(sk.Name); err != nil {
			return "", err
		}
		return withoutCommands(patched)
	}
	doc, err := compose(sk.Name, "", patched, document{})
	return sk.source.Native(doc), err
}
