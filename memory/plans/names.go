package plans

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"slices"
	"strings"
	"time"
	"unicode"

	"smol/internal/pathname"
	"smol/internal/safefile"
	"smol/internal/text"
	"smol/memory/internal/page"
)

const maxSlug = 60

// ErrNone reports a project without plans.
var ErrNone = errors.New("this project has no plans yet. Save one with topic and content")

// A name is a plan's file name, taken apart.
type name struct {
	fs.DirEntry
	date  string
	slug  string // all that follows the date
	topic string // if a topic file spells it out
}

// names lists the plans, the latest date first.
func (ps Plans) names() ([]name, error) {
	files, err := ps.dir.List()
	if err != nil {
		return nil, err
	}
	const n = len(time.DateOnly)
	var names []name
	for _, f := range slices.Backward(files) {
		stem, ok := strings.CutSuffix(f.Name(), ".md")
		if !ok || f.IsDir() || len(stem) <= n || stem[n] != '-' {
			continue
		}
		if _, err := time.Parse(time.DateOnly, stem[:n]); err == nil {
			names = append(names, name{DirEntry: f, date: stem[:n], slug: stem[n+1:]})
		}
	}
	return names, nil
}

// latestFirst yields names, which are sorted by date, with each day's ordered by when they were last written.
func latestFirst(names []name) iter.Seq[name] {
	return func(yield func(name) bool) {
		for len(names) > 0 {
			end := 1
			for end < len(names) && names[end].date == names[0].date {
				end++
			}
			sortByWriting(names[:end])
			for _, n := range names[:end] {
				if !yield(n) {
					return
				}
			}
			names = names[end:]
		}
	}
}

func sortByWriting(day []name) {
	if len(day) == 1 {
		return
	}
	written := map[string]time.Time{}
	for _, n := range day {
		if info, err := n.Info(); err == nil {
			written[n.Name()] = info.ModTime()
		}
	}
	slices.SortStableFunc(day, func(a, b name) int { return written[b.Name()].Compare(written[a.Name()]) })
}

// latest returns the latest of names, which are sorted by date.
func latest(names []name) (first name) {
	for first = range latestFirst(names) {
		break
	}
	return first
}

// topicFile spells out a topic that its slug does not: "C++ port" and "C# port"
// share one. The plan cannot hold it, being stored as given, and one file for
// all plans would conflict in every merge.
func (ps Plans) topicFile(fileName string) safefile.File {
	return ps.dir.Join(".topics", strings.TrimSuffix(fileName, ".md")+".txt")
}

// spell fills in the topics that have a file. Without one, the slug stands in.
func (ps Plans) spell(names []name) {
	files, _ := ps.dir.Join(".topics").List()
	spelt := make(map[string]bool, len(files))
	for _, f := range files {
		spelt[strings.TrimSuffix(f.Name(), ".txt")+".md"] = true
	}
	for i, n := range names {
		if spelt[n.Name()] {
			names[i].topic = ps.readTopic(n)
		}
	}
}

// readTopic returns what the plan's topic file says, or "" if it has none that can be read.
func (ps Plans) readTopic(n name) string {
	p, _ := page.Read(ps.topicFile(n.Name()))
	return text.Clip(text.OneLine(p.Text), MaxTopic)
}

// key is equal for two ways of writing one topic.
func key(topic string) string {
	return strings.Join(strings.FieldsFunc(strings.TrimRight(page.Fold(topic), "."), func(r rune) bool {
		return r == '-' || r == '_' || unicode.IsSpace(r)
	}), "-")
}

// key returns the key of the plan's topic.
func (n name) key() string { return key(cmp.Or(n.topic, n.slug)) }

// untimed returns the slug of a name of the form YYYY-MM-DD-HHmm-slug.md.
func (n name) untimed() string {
	if clock, slug, ok := strings.Cut(n.slug, "-"); ok && len(clock) == len("1504") && slug != "" {
		if _, err := time.Parse("1504", clock); err == nil {
			return slug
		}
	}
	return n.slug
}

// onTopic picks the latest plan on topic, which may also be a file name or a part of just one topic.
func (ps Plans) onTopic(names []name, topic string) (name, error) {
	ps.spell(names)
	file := strings.TrimSuffix(pathname.Base(topic), ".md") + ".md"
	exact, slug := key(topic), page.Slug(topic, maxSlug, key(topic))
	for _, matches := range []func(name) bool{
		func(n name) bool { return n.Name() == file },
		func(n name) bool { return n.key() == exact || key(n.untimed()) == exact && n.topic == "" },
		func(n name) bool { return strings.Contains(key(n.slug), slug) || strings.Contains(n.key(), exact) },
	} {
		found := slices.DeleteFunc(slices.Clone(names), func(n name) bool { return !matches(n) })
		if len(found) == 0 {
			continue
		}
		otherTopic := func(n name) bool { return key(n.untimed()) != key(found[0].untimed()) && n.key() != found[0].key() }
		if slices.ContainsFunc(found, otherTopic) {
			return name{}, fmt.Errorf("%q fits several plans; nothing was changed. Pass one of these as topic:%s",
				text.Clip(topic, MaxTopic), quote(found))
		}
		return latest(found), nil
	}
	return name{}, fmt.Errorf("no plan is about %q; nothing was changed. The latest are:%s", text.Clip(topic, MaxTopic), quote(names))
}

func quote(names []name) string {
	files := make([]string, len(names))
	for i, n := range names {
		files[i] = n.Name()
	}
	return page.Quote(files)
}

// fileFor returns the file for topic on a day: the one that it has, or a free one.
func (ps Plans) fileFor(topic, date string) (fileName string, err error) {
	names, err := ps.names()
	if err != nil {
		return "", err
	}
	names = slices.DeleteFunc(names, func(n name) bool { return n.date != date })
	ps.spell(names)
	taken := map[string]bool{}
	for _, n := range names {
		if n.key() == key(topic) {
			return n.Name(), nil
		}
		taken[page.Fold(n.slug)] = true
	}
	slug := page.Slug(topic, maxSlug, "plan")
	for n := 2; taken[slug]; n++ {
		suffix := fmt.Sprint("-", n)
		slug = page.Slug(topic, maxSlug-len(suffix), "plan") + suffix
	}
	return date + "-" + slug + ".md", nil
}
