package agent

import (
	"context"
	"slices"
	"sync"
)

// A feed passes events to any number of fronts, and remembers them for those
// that attach later. A slow front holds up nobody.
type feed struct {
	mu       sync.Mutex
	past     []Event // since the last Reset, without states and approvals
	state    State
	watchers map[*watcher]bool
	closed   bool
}

type watcher struct {
	unread []Event
	wake   chan struct{}
}

// Watch returns the session's events, in batches, until ctx ends or the session
// closes. The first batch is the conversation so far, a reply in progress
// included: a Reset, the transcript, the State, and any approval that waits.
func (s *Session) Watch(ctx context.Context) <-chan []Event {
	f := &s.feed
	f.mu.Lock()
	defer f.mu.Unlock()
	w := &watcher{unread: append(slices.Clone(f.past), Event{Type: Changed, State: new(f.state)}), wake: make(chan struct{}, 1)}
	for _, approval := range f.state.Approvals {
		w.unread = append(w.unread, Event{Type: Asking, Approval: &approval})
	}
	f.watchers[w] = true
	out := make(chan []Event)
	go func() {
		defer close(out)
		f.serve(ctx, w, out)
		f.mu.Lock()
		defer f.mu.Unlock()
		delete(f.watchers, w)
	}()
	return out
}

func (f *feed) serve(ctx context.Context, w *watcher, out chan<- []Event) {
	for ctx.Err() == nil {
		f.mu.Lock()
		batch, closed := w.unread, f.closed
		w.unread = nil
		f.mu.Unlock()
		switch {
		case len(batch) > 0:
			select {
			case out <- batch:
			case <-ctx.Done():
			}
		case closed:
			return
		default:
			select {
			case <-w.wake:
			case <-ctx.Done():
			}
		}
	}
}

// State returns the session's state.
func (s *Session) State() State {
	s.feed.mu.Lock()
	defer s.feed.mu.Unlock()
	return s.feed.state
}

func (f *feed) emit(events ...Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, e := range events {
		f.remember(e)
	}
	for w := range f.watchers {
		w.unread = append(w.unread, events...)
		select {
		case w.wake <- struct{}{}:
		default:
		}
	}
}

func (f *feed) remember(e Event) {
	switch e.Type {
	case Changed:
		f.state = *e.State
	case Asking, Answered:
	case Reset:
		f.past = []Event{e}
	case ReplyEnd:
		f.joinPieces()
		fallthrough
	default:
		f.past = append(f.past, e)
	}
}

// joinPieces makes one event of each run of pieces that the latest reply came in.
func (f *feed) joinPieces() {
	start := len(f.past)
	for start > 0 && (f.past[start-1].Type == Text || f.past[start-1].Type == Reasoning) {
		start--
	}
	joined, text := f.past[:start], []byte(nil)
	for i, e := range f.past[start:] {
		text = append(text, e.Text...)
		if next := start + i + 1; next == len(f.past) || f.past[next].Type != e.Type || f.past[next].Task != e.Task {
			e.Text, text = string(text), nil
			joined = append(joined, e)
		}
	}
	f.past = joined
}

func (f *feed) close() {
	f.mu.Lock()
	f.closed = true
	f.mu.Unlock()
	f.emit()
}
