package agent

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// A feed holds a session's State, passes events to any number of fronts, and
// remembers them for those that attach later. A slow front holds up nobody.
type feed struct {
	mu       sync.Mutex
	state    State
	save     func(State) error // keeps the State for a resume; nil while there is no log to keep it in
	past     []Event           // since the last Reset, without states and approvals
	live     map[string]Event  // the latest ToolOutput of each open call
	watchers map[*watcher]bool
	closed   bool
}

type watcher struct {
	unread []Event
	wake   chan struct{}
}

func newFeed() *feed { return &feed{live: map[string]Event{}, watchers: map[*watcher]bool{}} }

func (f *feed) currentState() State {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.state
}

// update changes the State. It emits the given events and then the new State, with nothing between them.
func (f *feed) update(change func(*State), before ...Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	previous := f.state
	change(&f.state)
	if len(before) == 0 && reflect.DeepEqual(previous, f.state) {
		return
	}
	f.saveState()
	f.deliver(append(before, Event{Type: Changed, State: new(f.state)}))
}

// saveWith has save called with the State, now and whenever it changes.
func (f *feed) saveWith(save func(State) error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.save = save
	f.saveState()
}

// saveState needs f.mu held.
func (f *feed) saveState() {
	if f.save != nil {
		_ = f.save(f.state) // The log keeps the line, and its next message reports the failure.
	}
}

func (f *feed) emit(events ...Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.deliver(events)
}

func (f *feed) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closed = true
	f.deliver(nil)
}

// deliver needs f.mu held.
func (f *feed) deliver(events []Event) {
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
	case Changed, Asking, Answered: // The State holds these.
	case ToolOutput:
		f.live[e.Task+e.Tool.ID] = e
	case ToolEnd:
		delete(f.live, e.Task+e.Tool.ID)
		f.past = append(f.past, e)
	case Reset:
		f.past = []Event{e}
	case ReplyEnd:
		f.past = append(joinPieces(f.past), e)
	default:
		f.past = append(f.past, e)
	}
}

// joinPieces makes one event of each run of pieces that the latest reply came in.
func joinPieces(past []Event) []Event {
	start := len(past)
	for start > 0 && (past[start-1].Type == Text || past[start-1].Type == Reasoning) {
		start--
	}
	joined, pieces := past[:start], past[start:]
	var text strings.Builder
	for i, piece := range pieces {
		text.WriteString(piece.Text)
		if next := i + 1; next == len(pieces) || pieces[next].Type != piece.Type || pieces[next].Task != piece.Task {
			piece.Text = text.String()
			joined = append(joined, piece)
			text.Reset()
		}
	}
	return joined
}

func (f *feed) watch(ctx context.Context) <-chan []Event {
	f.mu.Lock()
	defer f.mu.Unlock()
	w := &watcher{unread: slices.Clone(f.past), wake: make(chan struct{}, 1)}
	w.unread = slices.AppendSeq(w.unread, maps.Values(f.live))
	w.unread = append(w.unread, Event{Type: Changed, State: new(f.state)})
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
