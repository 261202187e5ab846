// Package queue runs a session's work, one job at a time, and holds the prompts that wait for their turn.
package queue

import (
	"context"
	"errors"
	"slices"
	"sync"
)

var (
	// ErrInterrupted is how work ends after Abort.
	ErrInterrupted = errors.New("interrupted")
	// ErrBusy refuses what cannot be done while the agent works.
	ErrBusy = errors.New("the agent is working; wait for it or interrupt it first")

	errClosed = errors.New("the session is closed")
)

// A Job is a piece of work.
type Job func(context.Context) error

// Hooks join a Queue to its session. Changed and Done are called in order, and must not call the Queue.
type Hooks struct {
	Run     func(context.Context, Prompt) error // carries out a prompt
	Changed func(busy bool, waiting []Prompt)
	Done    func(error) // the session is idle again
}

// A Queue is safe for concurrent use.
type Queue struct {
	life  context.Context
	hooks Hooks

	// starting is held to start work and throughout WhenIdle, so that the two exclude each other.
	starting sync.Mutex

	mu      sync.Mutex
	waiting []Prompt
	work    *work // the latest
}

// work is one stretch between idle and idle.
type work struct {
	ctx    context.Context
	cancel context.CancelFunc
	done   chan struct{}
	ended  bool
	err    error
}

// New returns an idle Queue. Its work is interrupted when life ends, and no more is taken.
func New(life context.Context, hooks Hooks) *Queue { return &Queue{life: life, hooks: hooks} }

// Add runs a prompt now, or when its turn comes.
func (q *Queue) Add(prompt Prompt) error {
	q.starting.Lock()
	defer q.starting.Unlock()
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.life.Err() != nil {
		return errClosed
	}
	if prompt.Role != "" || !q.busy() {
		prompt.Delivery = FollowUp
	}
	q.waiting = append(q.waiting, prompt)
	if !q.busy() {
		q.begin(nil)
	}
	q.publish()
	return nil
}

// WhenIdle runs f, during which no work can start. It refuses if work is under way.
func (q *Queue) WhenIdle(f func() error) error {
	q.starting.Lock()
	defer q.starting.Unlock()
	if q.life.Err() != nil {
		return errClosed
	}
	if _, busy := q.latest(); busy {
		return ErrBusy
	}
	return f()
}

// Launch starts a job that is no prompt. It refuses if work is under way.
func (q *Queue) Launch(job Job) error {
	return q.WhenIdle(func() error {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.begin(job)
		q.publish()
		return nil
	})
}

// Steering takes the prompts that are to reach the model before its next step.
// Interrupted work takes none: what is sent after an Abort is for the next work.
func (q *Queue) Steering() (taken []Prompt) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.work.ctx.Err() != nil {
		return nil
	}
	var left []Prompt
	for _, prompt := range q.waiting {
		if prompt.Delivery == Steer {
			taken = append(taken, prompt)
		} else {
			left = append(left, prompt)
		}
	}
	if len(taken) > 0 {
		q.waiting = left
		q.publish()
	}
	return taken
}

// Abort interrupts the work, and returns the text of the prompts that were still waiting.
func (q *Queue) Abort() (unsent []string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, prompt := range q.waiting {
		unsent = append(unsent, prompt.Text)
	}
	q.waiting = nil
	if q.work != nil {
		q.work.cancel()
	}
	q.publish()
	return unsent
}

// Wait waits until the session is idle, and returns why its latest work stopped short, if it did.
func (q *Queue) Wait(ctx context.Context) error {
	for {
		w, busy := q.latest()
		if w == nil {
			return nil
		}
		if !busy {
			return w.err
		}
		select {
		case <-w.done:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Drain waits for whatever was under way when life ended.
func (q *Queue) Drain() {
	q.starting.Lock()
	defer q.starting.Unlock()
	_ = q.Wait(context.Background()) // Whoever started the work hears how it ended.
}

func (q *Queue) latest() (w *work, busy bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.work, q.busy()
}

// The methods below need q.mu held.

func (q *Queue) busy() bool { return q.work != nil && !q.work.ended }

func (q *Queue) publish() { q.hooks.Changed(q.busy(), slices.Clone(q.waiting)) }

// begin starts a stretch of work with a job, or without one with the first prompt.
func (q *Queue) begin(job Job) {
	ctx, cancel := context.WithCancel(q.life)
	q.work = &work{ctx: ctx, cancel: cancel, done: make(chan struct{})}
	if job == nil {
		job = q.takePrompt()
	}
	q.start(job)
}

func (q *Queue) takePrompt() Job {
	prompt := q.waiting[0]
	q.waiting = q.waiting[1:]
	return func(ctx context.Context) error { return q.hooks.Run(ctx, prompt) }
}

func (q *Queue) start(job Job) {
	w := q.work
	go func() {
		err := job(w.ctx)
		q.mu.Lock()
		defer q.mu.Unlock()
		w.err = err
		q.advance()
	}()
}

// advance starts the next prompt, or ends the work. The two are one step, so that no prompt slips between.
func (q *Queue) advance() {
	w := q.work
	if w.ctx.Err() != nil {
		w.err = ErrInterrupted
	}
	if w.err == nil && len(q.waiting) > 0 {
		q.start(q.takePrompt())
		q.publish()
		return
	}
	w.cancel()
	w.ended = true
	q.publish()
	q.hooks.Done(w.err)
	close(w.done)
	if len(q.waiting) > 0 && q.life.Err() == nil { // sent after an Abort, or left by a failure
		q.begin(nil)
		q.publish()
	}
}
