package builtin

import (
	"fmt"
	"slices"
	"strings"

	"smol/agent/history"
	"smol/agent/workspace"
	"smol/internal/safefile"
)

// What the model knows of a file is kept with the result of the call that read or
// wrote it. So it lasts through a resume, and is forgotten with a branch that is left.

// latestView returns the file as the model last saw it. With received it leaves out the
// reads of the reply that is being carried out, whose results the model has not got yet.
// A summary keeps no file's text, so after a compaction every line is unread again.
func latestView(branch history.Branch, path string, received bool) history.View {
	sameReply, summarised := true, false
	for _, e := range slices.Backward(branch) {
		sameReply = sameReply && !e.Is(history.Assistant)
		summarised = summarised || e.Type == history.TypeCompaction
		if !e.Is(history.ToolResult) || e.Message.Details.File.Path != path {
			continue
		}
		if received && sameReply && e.Message.Details.ReadOnly {
			continue
		}
		view := e.Message.Details.File
		if summarised {
			view.Unread = 1
		}
		return view
	}
	return history.View{}
}

// viewAfterRead is what the model knows once it has read a page that begins at line first.
func viewAfterRead(known history.View, path string, data []byte, first int, p page) history.View {
	view := history.View{Path: path, Checksum: safefile.Checksum(data), Unread: 1}
	if known.Checksum == view.Checksum {
		view = known
	}
	view.Clipped = view.Clipped || p.clipped && view.Unread > 0
	if first <= view.Unread && (p.next == 0 || p.next > view.Unread) {
		view.Unread = p.next
	}
	return view
}

// viewAfterEdit is what the model knows once it has changed a part of a file. Unread lines move up as lines are removed.
func viewAfterEdit(known history.View, change workspace.Change) history.View {
	view := history.View{Path: change.Path, Checksum: safefile.Checksum(change.New), Clipped: known.Clipped}
	if known.Unread > 0 {
		removed := max(0, strings.Count(change.Before, "\n")-strings.Count(change.After, "\n"))
		view.Unread = max(1, known.Unread-removed)
	}
	return view
}

// checkView refuses a change that could destroy text which the model has not seen.
func checkView(known history.View, change workspace.Change, replacesAll bool) error {
	switch {
	case len(change.Old) == 0:
		return nil
	case known.Checksum == "":
		return fmt.Errorf("you have not read %s; nothing was written. Read it first", change.Path)
	case known.Checksum != safefile.Checksum(change.Old):
		return fmt.Errorf("%s has changed since you read it; nothing was written. Read it again", change.Path)
	case replacesAll && known.Clipped:
		return fmt.Errorf("%s has a line too long for read, and this would lose its end; nothing was written. Use edit", change.Path)
	case replacesAll && known.Unread > 0:
		return fmt.Errorf("you have not read all of %s; nothing was written. Read on with offset=%d, or use edit", change.Path, known.Unread)
	}
	return nil
}
