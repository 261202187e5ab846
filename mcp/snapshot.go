package mcp

import (
	"sync"
	"time"

	"smol/internal/notice"
	"smol/tools"
)

const (
	// maxReplySnapshot is the most characters of a snapshot in a tool's reply.
	maxReplySnapshot = 6400
	// conversationGap is the pause after which a call counts as the first of a new conversation.
	// An editor keeps one server for all of them, and does not say when one begins.
	conversationGap = 30 * time.Minute

	missingSnapshotHint = "If smol's saved memory is nowhere in your context, call memory with action=read first."
)

// pendingSnapshot adds to a conversation's first reply whatever memory has not reached the model another way.
type pendingSnapshot struct {
	opts Options

	mu        sync.Mutex
	lastCall  time.Time
	lastTools *tools.Tools
}

// take returns the text to put after a reply from current. fromRoots says that its project is not the one that the server started in.
// hasEntries says that the reply lists the memory's entries itself, as it does when the model follows missingSnapshotHint.
func (p *pendingSnapshot) take(current *tools.Tools, fromRoots, hasEntries bool, now time.Time) string {
	p.mu.Lock()
	isFirst := current != p.lastTools || now.Sub(p.lastCall) > conversationGap
	p.lastCall = now
	p.lastTools = current
	p.mu.Unlock()

	if !isFirst {
		return ""
	}
	lacksAll := p.opts.NoSnapshot && p.opts.HookHasRun != nil && !p.opts.HookHasRun()
	lacksProject := !p.opts.NoSnapshot && fromRoots // The instructions were written before the project was known.
	var snapshot string
	switch {
	case !lacksAll && !lacksProject:
		return ""
	case hasEntries:
		snapshot = current.SnapshotHead(maxReplySnapshot)
	case lacksAll:
		snapshot = current.Snapshot(maxReplySnapshot)
	default:
		snapshot = current.ProjectSnapshot(maxReplySnapshot)
	}
	if snapshot == notice.Snapshot { // a heading with nothing under it
		return ""
	}
	return "\n\n" + snapshot
}
