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
	held    []Prompt // left from an earlier run, until Release
	work    *work    // the latest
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
	q.proceed()
	return nil
}

// Hold shows prompts as waiting, in place of those held before, but does not run them.
func (q *Queue) Hold(prompts []Prompt) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.held = prompts
	q.publish()
}

// Release lets the held prompts run, after those that wait.
func (q *Queue) Release() {
	q.starting.Lock()
	defer q.starting.Unlock()
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.held) > 0 && q.life.Err() == nil {
		q.waiting = append(q.waiting, q.held...)
		q.held = nil
		q.proceed()
	}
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

// LaunchNow starts a job that is no prompt. If work is under way the job runs beside it, and the work ends when both have.
func (q *Queue) LaunchNow(job Job) error {
	q.starting.Lock()
	defer q.starting.Unlock()
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.life.Err() != nil:
		return errClosed
	case q.busy():
		q.startBeside(job)
	default:
		q.begin(job)
		q.publish()
	}
	return nil
}

// HasSteering reports whether Steering would take anything.
func (q *Queue) HasSteering() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.work.ctx.Err() == nil && slices.ContainsFunc(q.waiting, Prompt.steers)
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
		if prompt.steers() {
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
	for _, prompt := range slices.Concat(q.waiting, q.held) {
		unsent = append(unsent, prompt.Text)
	}
	q.waiting, q.held = nil, nil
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
