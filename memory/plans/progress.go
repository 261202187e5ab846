package plans

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"smol/internal/safefile"
	"smol/internal/text"
	"smol/memory/internal/page"
)

// MaxNote is the most characters in a note on a task, or on closing a plan.
const MaxNote = 2000

// A Choice says which plan a call means.
type Choice struct {
	// Topic is a topic, a part of one, or a file's name. It may be empty.
	Topic string
	// Own holds the paths of the plans that the caller's session has worked on.
	Own []string
}

// Find returns the plan to read: the one on the topic, or else the session's
// own, or else the latest that is open, or else the latest.
func (ps Plans) Find(c Choice) (Plan, error) { return ps.choose(c, 1) }

// choose returns the plan that c means. Without a topic it considers at most
// that many open plans, and refuses to pick one of several.
func (ps Plans) choose(c Choice, consider int) (Plan, error) {
	names, err := ps.names()
	if err != nil {
		return Plan{}, err
	}
	if len(names) == 0 {
		return Plan{}, ErrNone
	}
	if topic := strings.TrimSpace(c.Topic); topic != "" {
		n, err := ps.onTopic(names, topic)
		if err != nil {
			return Plan{}, err
		}
		return ps.load(n)
	}
	own := slices.DeleteFunc(slices.Clone(names), func(n name) bool { return !slices.Contains(c.Own, ps.dir.Join(n.Name()).Path) })
	if len(own) > 0 {
		// Some hosts share one server among sessions, so two own plans may be two sessions'.
		names, consider = own, len(own)
	}
	var open []Plan
	var files []string
	for n := range latestFirst(names) {
		p, err := ps.loadSpelt(n)
		if err != nil && len(open) == 0 {
			return p, err // it may be the open one
		}
		if p.Open() {
			open = append(open, p)
			files = append(files, fmt.Sprintf("%s: %d/%d done", n.Name(), p.Done, p.Total))
		}
		if len(open) == consider {
			break
		}
	}
	switch len(open) {
	case 0:
		return ps.loadSpelt(latest(names))
	case 1:
		return open[0], nil
	}
	return Plan{}, fmt.Errorf("several plans are open; nothing was changed. Pass the one that you mean as topic:%s", page.Quote(files))
}

// Current returns the latest open plan among the few latest. It is quick also where hundreds are finished.
func (ps Plans) Current() (Plan, bool) {
	const recent = 10
	names, _ := ps.names() // a folder that cannot be listed has no plan to point to
	seen := 0
	for n := range latestFirst(names) {
		if p, err := ps.load(n); err == nil && p.Open() {
			p.Topic = cmp.Or(ps.readTopic(n), p.Topic)
			return p, true
		}
		seen++
		if seen == recent {
			break
		}
	}
	return Plan{}, false
}

// Tick marks a task as done: the one with that number, or with 0 the first open
// one. A note is kept under the task. It returns the plan, and the task as it was.
func (ps Plans) Tick(ctx context.Context, c Choice, number int, note string) (Plan, Task, error) {
	var task Task
	p, err := ps.edit(ctx, c, note, func(tx *safefile.Tx, p Plan, note string) (string, error) {
		var open bool
		task, open = p.Next()
		switch {
		case number == 0 && !open:
			return "", fmt.Errorf("%s has no open task; nothing was changed", p.Path)
		case number < 0 || number > p.Total:
			return "", fmt.Errorf("%s has %s, so there is no task %d; nothing was changed", p.Path, text.Count(p.Total, "task"), number)
		case number > 0:
			task = p.Tasks[number-1]
		}
		tx.Summary = fmt.Sprint("plan done ", task.Number)
		edited := p.source.Text
		if note != "" {
			edited = p.withNote(task, note)
		}
		if !task.Done {
			edited = tick(edited, task)
		}
		return edited, nil
	})
	return p, task, err
}

// Close gives up a plan's open tasks, by a line at its end that may hold a reason.
func (ps Plans) Close(ctx context.Context, c Choice, reason string) (Plan, error) {
	return ps.edit(ctx, c, reason, func(tx *safefile.Tx, p Plan, reason string) (string, error) {
		if p.Closed {
			return p.source.Text, nil
		}
		tx.Summary = "plan close"
		line := closedPrefix + ps.now().Format(time.DateOnly)
		if reason != "" {
			line += ": " + reason
		}
		edited := p.source.Text + p.source.Native(lineEndFor(p.source.Text)+"\n"+line+"\n")
		if !isClosed(edited) {
			return "", fmt.Errorf("%s ends inside a comment or code block; nothing was changed. End that first", p.Path)
		}
		return edited, nil
	})
}

// edit gives the chosen plan the text that change returns. Change gets the note as one line.
func (ps Plans) edit(ctx context.Context, c Choice, note string, change func(*safefile.Tx, Plan, string) (string, error)) (Plan, error) {
	const listed = 8 // how many open plans a refusal names
	note = text.OneLine(note)
	if text.Len(note) > MaxNote {
		return Plan{}, fmt.Errorf("the note has %d characters, over the limit of %d; nothing was changed. Shorten it", text.Len(note), MaxNote)
	}
	var p Plan
	err := ps.store.Change(ctx, func(tx *safefile.Tx) (err error) {
		if p, err = ps.choose(c, listed); err != nil {
			return err
		}
		source := p.source
		edited, err := change(tx, p, note)
		if err != nil || edited == source.Text {
			return err
		}
		tx.Format = page.Items
		p.setText(edited)
		return source.Write(tx, edited)
	})
	return p, err
}
