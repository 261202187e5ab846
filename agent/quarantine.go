package agent

import (
	"context"
	"fmt"
	"path/filepath"

	"smol/agent/internal/permission"
	"smol/agent/workspace"
	"smol/internal/text"
)

// reportQuarantine tells the user what the sandbox has set aside in a new repository, and asks whether to put it back.
// The question holds nothing up: it may come from a background job, and the file is harmless where it is.
func (p *parts) reportQuarantine(life context.Context, q workspace.Quarantine) {
	reason := fmt.Sprintf("%s appeared while a sandboxed command ran, and could make git run a program: %s.", q.Path, q.Cause)
	if q.Err != nil {
		p.feed.Warnf("%s It could not be set aside (%v). Look at it before you run git there.", reason, q.Err)
		return
	}
	root := p.workspace.Root
	restore := "mv " + text.ShellWord(filepath.Join(root, q.Aside)) + " " + text.ShellWord(filepath.Join(root, q.Path))
	p.feed.Warnf("%s It is set aside. If it is yours, restore it with: %s", reason, restore)
	if !p.approver.Attended() {
		return
	}
	go func() {
		approval := Approval{Tool: "git", Reason: reason + " Put it back?", Command: restore, Scope: "this file"}
		if p.approver.Approve(life, permission.Request{Approval: approval, Subject: q.Path + q.Cause}) != nil {
			return
		}
		if err := p.workspace.Restore(q); err != nil {
			p.feed.Warnf("%s was not restored: %v.", q.Path, err)
			return
		}
		p.feed.Noticef("Restored %s.", q.Path)
	}()
}
