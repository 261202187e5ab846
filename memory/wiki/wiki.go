// Package wiki keeps what a team has learnt about a project, as dated lines in
// three pages under .smol/wiki. Whatever else people write in them is kept.
package wiki

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"smol/internal/config"
	"smol/internal/safefile"
	"smol/internal/text"
	"smol/memory/internal/page"
)

// MaxEntry is the most characters in a new entry.
const MaxEntry = 500

// Kinds names the pages.
var Kinds = []string{"memory", "preferences", "pitfalls"}

// Wiki is the wiki of one project.
type Wiki struct {
	dir    safefile.File
	store  safefile.Store
	now    func() time.Time
	redact func(string) string
}

// Open returns the wiki of the project at root. It touches no file.
func Open(env config.Env, root string) Wiki {
	return Wiki{safefile.In(root, ".smol", "wiki"), safefile.New(env.Data(), env.Now), env.Now, page.Redactor(env)}
}

// A Page is the entries of one kind.
type Page struct {
	Kind    string
	Path    string
	Entries []Entry

	source page.Page
}

// Exists reports whether the project has any of the pages.
func (w Wiki) Exists() bool {
	files, _ := w.dir.List() // one that cannot be listed cannot be pointed to
	for _, f := range files {
		if slices.Contains(Kinds, strings.TrimSuffix(f.Name(), ".md")) {
			return true
		}
	}
	return false
}

// Read returns the page of a kind, with its secrets redacted. One that does not exist has no entries.
func (w Wiki) Read(kind string) (Page, error) {
	f := w.dir.Join(kind + ".md")
	source, err := page.Read(f)
	entries := parse(source.Text)
	for i, e := range entries {
		entries[i].Text = w.redact(e.Text)
		entries[i].Section = w.redact(e.Section)
		entries[i].HasSecret = entries[i] != e
	}
	return Page{kind, f.Path, entries, source}, err
}

// OneEntry returns an entry as Add stores it: on one line, without a bullet or a date of its own.
func OneEntry(entry string) string { return Undated(strings.TrimPrefix(text.OneLine(entry), "- ")) }

// Add appends entry to the page of a kind, unless the page has it already, and
// returns the page's path. The first entry of a wiki creates all its pages.
func (w Wiki) Add(ctx context.Context, kind, entry string) (path string, added bool, err error) {
	entry = OneEntry(entry)
	if entry == "" {
		return "", false, errors.New("add needs entry; nothing was changed")
	}
	if n := text.Len(entry); n > MaxEntry {
		return "", false, fmt.Errorf("the entry has %d characters, %d over the limit of %d; nothing was saved. Shorten or split it",
			n, n-MaxEntry, MaxEntry)
	}
	f := w.dir.Join(kind + ".md")
	line := w.now().Format(time.DateOnly) + ": " + entry
	err = w.store.Change(ctx, func(tx *safefile.Tx) error {
		p, err := page.Read(f)
		if err != nil {
			return err
		}
		s := p.Text
		if strings.TrimSpace(s) == "" {
			s = title(kind)
		} else if !strings.HasSuffix(s, "\n") {
			s += p.Native("\n")
		}
		s += p.Native("- " + line + "\n")
		entries := parse(s)
		last := len(entries) - 1
		if last < 0 || entries[last].Text != line {
			return fmt.Errorf("%s ends inside a comment or code block, which would hide the entry; nothing was saved. Close it", f.Path)
		}
		if slices.ContainsFunc(entries[:last], sameAs(entry)) {
			return nil
		}
		added = true
		tx.Summary, tx.Format = "wiki add", page.Items
		if !p.Exists {
			if err := w.createOthers(tx, kind); err != nil {
				return err
			}
		}
		return p.Write(tx, s)
	})
	return f.Path, added, err
}

func title(kind string) string { return "# " + kind + "\n" }

// Ensure creates the pages that are missing, and keeps no record of that.
func (w Wiki) Ensure(ctx context.Context) error {
	for _, kind := range Kinds {
		f := w.dir.Join(kind + ".md")
		if _, err := os.Lstat(f.Path); err == nil {
			continue
		}
		err := w.store.Edit(ctx, f, func(old []byte) ([]byte, error) {
			if old != nil {
				return old, nil
			}
			return []byte(title(kind)), nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (w Wiki) createOthers(tx *safefile.Tx, kind string) error {
	for _, other := range Kinds {
		p, err := page.Read(w.dir.Join(other + ".md"))
		if err == nil && !p.Exists && other != kind {
			if err := p.Write(tx, title(other)); err != nil {
				return err
			}
		}
	}
	return nil
}

// Remove drops the one entry, on the pages of kinds, that holds part. It
// returns the page's path and the entry.
func (w Wiki) Remove(ctx context.Context, kinds []string, part string) (path, dropped string, err error) {
	part = strings.TrimPrefix(strings.TrimSpace(part), "- ")
	if part == "" {
		return "", "", errors.New("remove needs entry, a part of the one to drop; nothing was changed")
	}
	err = w.store.Change(ctx, func(tx *safefile.Tx) error {
		p, e, err := w.pick(kinds, part)
		if err != nil {
			return err
		}
		path, dropped = p.Path, e.Text
		tx.Summary, tx.Format = "wiki remove", page.Items
		return p.source.Write(tx, p.source.Text[:e.start]+p.source.Text[e.end:])
	})
	return path, dropped, err
}

// pick returns the one entry, on the pages of kinds, that holds part.
func (w Wiki) pick(kinds []string, part string) (Page, Entry, error) {
	var entries []Entry
	var pages []Page // of each entry
	var texts []string
	for _, kind := range kinds {
		p, err := w.Read(kind)
		if err != nil {
			return Page{}, Entry{}, err
		}
		for _, e := range p.Entries {
			entries = append(entries, e)
			pages = append(pages, p)
			// Without its date, "use npm" is a whole entry and wins over "never use npm".
			if Undated(e.Text) == part {
				e.Text = part
			}
			texts = append(texts, e.Text)
		}
	}
	picked, err := page.Pick(texts, part)
	if err != nil {
		return Page{}, Entry{}, err
	}
	isCopy := sameAs(entries[picked].Text)
	for i, e := range entries {
		if pages[i].Kind != pages[picked].Kind && i > picked && isCopy(e) {
			return Page{}, Entry{}, fmt.Errorf("that entry is in both %s and %s; nothing was changed. Pass kind",
				pages[picked].Kind, pages[i].Kind)
		}
	}
	return pages[picked], entries[picked], nil
}
