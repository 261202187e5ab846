package queue

import (
	"cmp"
	"context"
	"slices"
)

// work is one stretch between idle and idle.
type work struct {
	ctx    context.Context
	cancel context.CancelFunc
	done   chan struct{}
	ended  bool
	err    error

	inTurn bool // a job is running in its turn
	beside int  // how many are running out of turn
}

// The methods in this file need q.mu held.

func (q *Queue) busy() bool { return q.work != nil && !q.work.ended }

func (q *Queue) publish() { q.hooks.Changed(q.busy(), slices.Concat(q.waiting, q.held)) }

// proceed starts a prompt that has come, unless it must wait for its turn.
func (q *Queue) proceed() {
	switch {
	case !q.busy():
		q.begin(q.takePrompt())
	case !q.work.inTurn:
		q.advance()
	}
	q.publish()
}

// begin starts a stretch of work.
func (q *Queue) begin(job Job) {
	ctx, cancel := context.WithCancel(q.life)
	q.work = &work{ctx: ctx, cancel: cancel, done: make(chan struct{})}
	q.startInTurn(job)
}

// takePrompt takes the first prompt that steers, or else the first.
func (q *Queue) takePrompt() Job {
	i := max(0, slices.IndexFunc(q.waiting, Prompt.steers))
	prompt := q.waiting[i]
	q.waiting = slices.Delete(q.waiting, i, i+1)
	return func(ctx context.Context) error { return q.hooks.Run(ctx, prompt) }
}

func (q *Queue) startInTurn(job Job) {
	w := q.work
	w.inTurn = true
	q.start(job, func() { w.inTurn = false })
}

func (q *Queue) startBeside(job Job) {
	w := q.work
	w.beside++
	q.start(job, func() { w.beside-- })
}

func (q *Queue) start(job Job, finished func()) {
	w := q.work
	go func() {
		err := job(w.ctx)
		q.mu.Lock()
		defer q.mu.Unlock()
		finished()
		w.err = cmp.Or(w.err, err)
		if !w.inTurn {
			q.advance()
		}
	}()
}

// advance starts the next prompt, or ends the work. The two are one step, so that no prompt slips between.
func (q *Queue) advance() {
	w := q.work
	if w.ctx.Err() != nil {
		w.err = ErrInterrupted
	}
	if w.err == nil && len(q.waiting) > 0 {
		q.startInTurn(q.takePrompt())
		q.publish()
		return
	}
	if w.beside > 0 {
		return
	}
	w.cancel()
	w.ended = true
	q.publish()
	q.hooks.Done(w.err)
	close(w.done)
	if len(q.waiting) > 0 && q.life.Err() == nil { // sent after an Abort, or left by a failure
		q.proceed()
	}
}
