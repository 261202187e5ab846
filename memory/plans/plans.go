// Package plans keeps a project's plans as Markdown files under .smol/plans. A
// plan is stored as given, and ticking a task changes only its box.
package plans

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"smol/internal/config"
	"smol/internal/parallel"
	"smol/internal/safefile"
	"smol/internal/text"
	"smol/memory/internal/page"
)

// The most characters in a topic and in a plan.
const (
	MaxTopic   = 80
	MaxContent = 1_000_000
)

// Plans is the plans of one project.
type Plans struct {
	dir   safefile.File
	store safefile.Store
	now   func() time.Time
}

// Open returns the plans of the project at root. It touches no file.
func Open(env config.Env, root string) Plans {
	return Plans{safefile.In(root, ".smol", "plans"), safefile.New(env.Data(), env.Now), env.Now}
}

// A Plan is one file.
type Plan struct {
	Topic string `json:"topic"`
	Path  string `json:"path"`
	Done  int    `json:"done"`
	Total int    `json:"total"`
	Tasks []Task `json:"tasks"`
	// Closed says that the plan was given up, whatever its tasks say.
	Closed bool `json:"closed,omitempty"`
	// Spelt says that Topic holds more than the file's name does.
	Spelt bool `json:"-"`
	// Problem says why a listed plan could not be read.
	Problem string `json:"problem,omitempty"`

	source page.Page
	slug   string
}

// Slug returns the plan's name as a few words without any sign, which is safe to show unasked and works as a topic.
func (p Plan) Slug() string {
	const maxShown = 40
	return page.Slug(p.slug, maxShown, "plan")
}

// Open reports whether the plan has a task left to do.
func (p Plan) Open() bool { return !p.Closed && p.Done < p.Total }

func (p *Plan) setText(s string) {
	p.source.Text = s
	p.Tasks = parseTasks(s)
	p.Closed = isClosed(s)
	p.Done, p.Total = 0, len(p.Tasks)
	for _, t := range p.Tasks {
		if t.Done {
			p.Done++
		}
	}
}

func (ps Plans) load(n name) (Plan, error) {
	f := ps.dir.Join(n.Name())
	source, err := page.Read(f)
	topic := cmp.Or(n.topic, strings.ReplaceAll(n.untimed(), "-", " "))
	p := Plan{Topic: topic, Spelt: n.topic != "", Path: f.Path, source: source, slug: n.untimed()}
	p.setText(source.Text)
	// A title that says the same as the slug says it with its capitals.
	for l := range page.Markdown(source.Text) {
		title := page.Clean(l.Body)
		if l.Kind == page.Heading && n.topic == "" && (key(title) == key(n.slug) || key(title) == key(topic)) {
			p.Topic = title
		}
		if l.Kind != page.Blank {
			break
		}
	}
	return p, err
}

// loadSpelt is load for a name whose topic file has not been looked for.
func (ps Plans) loadSpelt(n name) (Plan, error) {
	n.topic = ps.readTopic(n)
	return ps.load(n)
}

// List returns all plans, the latest first.
func (ps Plans) List(ctx context.Context) ([]Plan, error) {
	names, err := ps.names()
	if err != nil {
		return nil, err
	}
	names = slices.Collect(latestFirst(names))
	ps.spell(names)
	var release func()
	ps.dir, release = ps.dir.Hold()
	defer release()
	list := make([]Plan, len(names))
	err = parallel.Each(ctx, len(names), func(i int) error {
		p, err := ps.load(names[i])
		if err != nil {
			p.Problem = err.Error()
		}
		list[i] = p
		return nil
	})
	return list, err
}

// Save stores content as today's plan on topic. If there was one, it is
// replaced and returned as well.
func (ps Plans) Save(ctx context.Context, topic, content string) (saved Plan, replaced *Plan, err error) {
	topic = text.OneLine(topic)
	switch {
	case topic == "" || strings.TrimSpace(content) == "":
		return saved, nil, errors.New("save needs topic and content; nothing was saved. To see the plans, pass action=list")
	case text.Len(topic) > MaxTopic:
		return saved, nil, fmt.Errorf("the topic has %d characters, over the limit of %d; nothing was saved. Shorten it",
			text.Len(topic), MaxTopic)
	case text.Len(content) > MaxContent:
		return saved, nil, fmt.Errorf("the plan has %d characters, over the limit of %d; nothing was saved. Split it",
			text.Len(content), MaxContent)
	}
	date := ps.now().Format(time.DateOnly)
	err = ps.store.Change(ctx, func(tx *safefile.Tx) error {
		fileName, err := ps.fileFor(topic, date)
		if err != nil {
			return err
		}
		f := ps.dir.Join(fileName)
		old, err := page.Read(f)
		if err != nil {
			return err
		}
		saved = Plan{Topic: topic, Path: f.Path}
		saved.setText(strings.TrimPrefix(content, "\ufeff"))
		tx.Summary = "plan save"
		switch {
		case old.Exists:
			replaced = &Plan{Topic: topic, Path: f.Path}
			replaced.setText(old.Text)
		case fileName == date+"-"+key(topic)+".md":
			err = tx.Remove(ps.topicFile(fileName)) // left by a plan that was deleted
		default:
			err = tx.Write(ps.topicFile(fileName), []byte(topic+"\n"))
		}
		if err != nil {
			return err
		}
		return tx.Write(f, []byte(content))
	})
	return saved, replaced, err
}
