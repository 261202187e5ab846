package workspace

import (
	"bytes"
	"fmt"
	"slices"
	"sync"
)

const (
	keptBytes   = 128 << 10 // of the unread output, at its start and again at its end
	recentBytes = 4 << 10   // of the latest output, for people to watch
)

// output is what a job has printed, within bounds however much that is.
type output struct {
	mu         sync.Mutex
	head, tail []byte // of what is unread
	dropped    int    // bytes between the two
	recent     []byte
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	n := min(len(p), keptBytes-len(o.head))
	o.head = append(o.head, p[:n]...)
	o.tail = append(o.tail, p[n:]...)
	if len(o.tail) > 2*keptBytes {
		o.dropped += len(o.tail) - keptBytes
		o.tail = slices.Delete(o.tail, 0, len(o.tail)-keptBytes)
	}
	o.recent = append(o.recent, p...)
	o.recent = slices.Delete(o.recent, 0, max(0, len(o.recent)-recentBytes))
	return len(p), nil
}

func (o *output) add(s string) { _, _ = o.Write([]byte(s)) }

func (o *output) takeUnread() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.dropped > 0 {
		o.head = fmt.Appendf(o.head, "\n[%d bytes left out]\n", o.dropped)
	}
	unread := string(o.head) + string(o.tail)
	o.head, o.tail = nil, nil
	o.dropped = 0
	return unread
}

// latest leaves out a first line whose start is gone: the rest of a key in it could not be masked.
func (o *output) latest() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.recent) < recentBytes {
		return string(o.recent)
	}
	return string(o.recent[bytes.IndexAny(o.recent, "\r\n ")+1:])
}
