package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"smol/agent/model"
)

var (
	// ErrInterrupted is how work ends after Abort.
	ErrInterrupted = errors.New("interrupted")
	// ErrBusy refuses what cannot be done while the agent works.
	ErrBusy = errors.New("the agent is working; wait for it or interrupt it first")

	errClosed = errors.New("the session is closed")
)

// work is one stretch between idle and idle.
type work struct {
	cancel context.CancelFunc
	done   chan struct{}
	over   bool
	err    error
}

// busy needs s.mu held.
func (s *Session) busy() bool { return s.work != nil && !s.work.over }

// enqueue gives the model a prompt: now, or when its turn comes.
func (s *Session) enqueue(q Queued) error {
	s.turn.Lock()
	defer s.turn.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case q.Text == "":
		return errors.New("the prompt is empty")
	case len(q.Text)+len(q.expanded) > maxPrompt:
		return fmt.Errorf("the prompt is over %d MB; put it in a file and name that", maxPrompt>>20)
	case q.Delivery != "" && q.Delivery != Steer && q.Delivery != FollowUp:
		return oneOf("delivery", q.Delivery, Steer, FollowUp)
	case s.life.Err() != nil:
		return errClosed
	case s.model == nil:
		return model.ErrNone
	}
	if q.Delivery = cmp.Or(q.Delivery, s.settings.Delivery); q.role != nil || !s.busy() {
		q.Delivery = FollowUp
	}
	if s.queue = append(s.queue, q); !s.busy() {
		s.begin(nil)
	}
	s.publish()
	return nil
}

// maxPrompt is the size of the largest prompt in bytes, about that of the largest context window.
const maxPrompt = 4 << 20

// whenIdle runs f, during which no work can start.
func (s *Session) whenIdle(f func() error) error {
	s.turn.Lock()
	defer s.turn.Unlock()
	if s.life.Err() != nil {
		return errClosed
	}
	if s.State().Busy {
		return ErrBusy
	}
	return f()
}

// launch starts work that is no prompt.
func (s *Session) launch(job func(context.Context) error) error {
	return s.whenIdle(func() error {
		s.change(func() { s.begin(job) })
		return nil
	})
}

// begin runs first, if there is one, and then the queue until that is empty. It needs s.mu held.
func (s *Session) begin(first func(context.Context) error) {
	ctx, cancel := context.WithCancel(s.life)
	w := &work{cancel: cancel, done: make(chan struct{})}
	s.work = w
	go func() {
		s.loadKeys()
		var err error
		if first != nil {
			err = first(ctx)
		}
		for {
			s.readPlan(s.life)
			q, ok := s.next(ctx, w, err)
			if !ok {
				return
			}
			err = s.thread().carryOut(ctx, q)
		}
	}()
}

// next takes the next prompt, or ends the work. The two are one step, so that no prompt slips between.
func (s *Session) next(ctx context.Context, w *work, err error) (Queued, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if ctx.Err() != nil {
		err = ErrInterrupted
	}
	if err == nil && len(s.queue) > 0 {
		q := s.queue[0]
		s.queue = s.queue[1:]
		return q, true
	}
	w.cancel()
	w.over, w.err = true, err
	done := Event{Type: Done}
	if err != nil {
		done.Error = err.Error()
	}
	s.publish()
	s.feed.emit(done)
	close(w.done)
	if len(s.queue) > 0 && s.life.Err() == nil { // sent after an Abort, or left by a failure
		s.begin(nil)
		s.publish()
	}
	return Queued{}, false
}

// steering takes the prompts that are to reach the model before its next step.
func (s *Session) steering(ctx context.Context) (taken []Queued) {
	s.change(func() {
		s.queue = slices.DeleteFunc(s.queue, func(q Queued) bool {
			steers := q.Delivery == Steer && ctx.Err() == nil
			if steers {
				taken = append(taken, q)
			}
			return steers
		})
	})
	return taken
}

// Abort interrupts the work. It returns the prompts that were still waiting, for the editor.
func (s *Session) Abort() (unsent []string) {
	s.change(func() {
		for _, q := range s.queue {
			unsent = append(unsent, q.Text)
		}
		if s.queue = nil; s.work != nil {
			s.work.cancel()
		}
	})
	return unsent
}

// Wait waits until the session is idle, and returns why its latest work stopped short, if it did.
func (s *Session) Wait(ctx context.Context) error {
	for {
		s.mu.Lock()
		w, busy := s.work, s.busy()
		s.mu.Unlock()
		if w == nil {
			return nil
		} else if !busy {
			return w.err
		}
		select {
		case <-w.done:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
