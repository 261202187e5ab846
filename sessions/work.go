package sessions

import (
	"cmp"
	"slices"
	"strings"

	"smol/internal/pathname"
	"smol/internal/project"
	"smol/internal/text"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

// Work is what a session and its subagents changed.
type Work struct {
	Files        []EditedFile `json:"files,omitempty"` // the most edited first
	Commits      []Commit     `json:"commits,omitempty"`
	PullRequests []string     `json:"pull_requests,omitempty"`
}

// An EditedFile is a file that was written, moved or deleted. A path inside the project is relative to it.
type EditedFile struct {
	Path  string `json:"path"`
	Edits int    `json:"edits"`
}

// A Commit is one that the session made.
type Commit struct {
	Hash      string `json:"hash"`
	Subject   string `json:"subject,omitempty"`
	MessageID int    `json:"message_id"`
}

// Unfinished is what a session left open, as far as its record tells.
type Unfinished struct {
	// Tasks are the open items of the agent's own list.
	Tasks []string `json:"tasks,omitempty"`
	// FailingCommand is the last command that did more than look around, if it failed.
	FailingCommand string `json:"failing_command,omitempty"`
	// Uncommitted lists the files that it edited after its last commit, if it made any.
	Uncommitted []string `json:"uncommitted,omitempty"`
}

// work sums up a session's references, without the tasks of Unfinished.
func (v *view) work(s *store.Session) (work Work, open Unfinished, err error) {
	var links []store.Link
	for _, t := range s.Transcripts {
		own, err := v.Links(t)
		if err != nil {
			return work, open, err
		}
		links = append(links, own...)
	}
	slices.SortStableFunc(links, func(a, b store.Link) int { return cmp.Compare(a.Time, b.Time) })

	edits := map[string]int{}
	uncommitted := map[string]bool{}
	for _, link := range links {
		switch link.Kind {
		case transcript.FileWritten, transcript.FileMoved, transcript.FileDeleted:
			if link.Failed {
				continue
			}
			file, inProject := relativeTo(s.Project, link.Value)
			edits[file]++
			if inProject && work.Commits != nil && !uncommitted[file] {
				uncommitted[file] = true
				open.Uncommitted = append(open.Uncommitted, file)
			}
		case transcript.Command:
			if onlyLooks(link.Value) {
				continue
			}
			open.FailingCommand = ""
			if link.Failed {
				open.FailingCommand = plainCommand(link.Value)
			}
		case transcript.Commit:
			commit, err := v.commit(s, link)
			if err != nil {
				return work, open, err
			}
			work.Commits = append(work.Commits, commit)
			open.Uncommitted = nil
			clear(uncommitted)
		case transcript.PullRequest:
			if !slices.Contains(work.PullRequests, link.Value) {
				work.PullRequests = append(work.PullRequests, link.Value)
			}
		}
	}
	for file, count := range edits {
		work.Files = append(work.Files, EditedFile{file, count})
	}
	slices.SortFunc(work.Files, func(a, b EditedFile) int { return cmp.Or(b.Edits-a.Edits, cmp.Compare(a.Path, b.Path)) })
	return work, open, nil
}

// relativeTo returns a recorded path without its project's folder, and whether it lies in the project.
// Either may be of another system than this one.
func relativeTo(folder, file string) (string, bool) {
	if rest, ok := project.Below(file, folder); ok {
		return rest, true
	}
	return pathname.Slashed(file), !pathname.IsAbs(file)
}

// commit reads a commit's subject from git's line "[branch hash] subject".
func (v *view) commit(s *store.Session, link store.Link) (Commit, error) {
	t := v.Transcripts[link.Transcript]
	output, err := v.Message(t, link.Number)
	_, rest, _ := strings.Cut(output.Text, link.Value+"] ")
	subject, _, _ := strings.Cut(rest, "\n")
	return Commit{Hash: link.Value, Subject: text.OneLine(text.Printable(subject)), MessageID: messageID(s, t, link.Number)}, err
}
