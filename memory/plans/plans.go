// Package plans keeps a project's plans as Markdown files under .smol/plans. A
// plan is stored as given, and ticking a task changes only its box.
package plans

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"smol/internal/config"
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
	// Spelt says that Topic holds more than the file's name does.
	Spelt bool `json:"-"`
	// Problem says why a listed plan could not be read.
	Problem string `json:"problem,omitempty"`

	source page.Page
}

func (p *Plan) setText(s string) {
	p.source.Text, p.Tasks, p.Done = s, parseTasks(s), 0
	p.Total = len(p.Tasks)
	for _, t := range p.Tasks {
		if t.Done {
			p.Done++
		}
	}
}

func (ps Plans) load(n name) (Plan, error) {
	f := ps.dir.Join(n.Name())
	source, err := page.Read(f)
	p := Plan{Topic: cmp.Or(n.topic, strings.ReplaceAll(n.untimed(), "-", " ")), Spelt: n.topic != "", Path: f.Path, source: source}
	p.setText(source.Text)
	// A title that says the same as the slug says it with its capitals.
	for l := range page.Markdown(source.Text) {
		if title := page.Clean(l.Body); l.Kind == page.Heading && n.topic == "" && (key(title) == key(n.slug) || key(title) == key(p.Topic)) {
			p.Topic = title
		}
		if l.Kind != page.Blank {
			break
		}
	}
	return p, err
}

// List returns all plans, the latest first.
func (ps Plans) List() ([]Plan, error) {
	names, err := ps.names()
	if err != nil {
		return nil, err
	}
	sortLatest(names)
	ps.spell(names)
	var release func()
	ps.dir, release = ps.dir.Hold()
	defer release()
	list := make([]Plan, len(names))
	for i, n := range names {
		if list[i], err = ps.load(n); err != nil {
			list[i].Problem = err.Error()
		}
	}
	return list, nil
}

// Find returns the latest plan on topic, or with "" the latest of all.
func (ps Plans) Find(topic string) (Plan, error) {
	n, err := ps.find(topic)
	if err != nil {
		return Plan{}, err
	}
	return ps.load(n)
}

// Save stores content as today's plan on topic. If there was one, it is
// replaced and returned as well.
func (ps Plans) Save(ctx context.Context, topic, content string) (saved Plan, replaced *Plan, err error) {
	topic = text.OneLine(topic)
	switch {
	case topic == "" || strings.TrimSpace(content) == "":
		return saved, nil, errors.New("save needs topic and content; nothing was saved. To see the plans, pass action=list")
	case text.Len(topic) > MaxTopic:
		return saved, nil, fmt.Errorf("the topic has %d characters, over the limit of %d; nothing was saved. Shorten it", text.Len(topic), MaxTopic)
	case text.Len(content) > MaxContent:
		return saved, nil, fmt.Errorf("the plan has %d characters, over the limit of %d; nothing was saved. Split it", text.Len(content), MaxContent)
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
		saved.setText(text.Decode([]byte(content)))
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

// Tick marks a task of the plan on topic as done: the one with that number, or
// with 0 the first open one. It returns the plan, and the task as it was.
func (ps Plans) Tick(ctx context.Context, topic string, number int) (p Plan, t Task, err error) {
	err = ps.store.Change(ctx, func(tx *safefile.Tx) error {
		if p, err = ps.Find(topic); err != nil {
			return err
		}
		var open bool
		if t, open = p.Next(); number == 0 && !open {
			return fmt.Errorf("%s has no open task; nothing was changed", p.Path)
		}
		if number < 0 || number > p.Total {
			return fmt.Errorf("%s has %s, so there is no task %d; nothing was changed", p.Path, text.Count(p.Total, "task"), number)
		}
		if number > 0 {
			t = p.Tasks[number-1]
		}
		if t.Done {
			return nil
		}
		tx.Summary, tx.Format = fmt.Sprint("plan done ", t.Number), page.Items
		source := p.source
		p.setText(tick(source.Text, t))
		return source.Write(tx, p.source.Text)
	})
	return p, t, err
}
