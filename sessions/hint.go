package sessions

import (
	"context"
	"slices"
	"strings"
	"time"

	"smol/sessions/ingest"
	"smol/sessions/internal/complaint"
	"smol/sessions/query"
	"smol/sessions/store"
)

const (
	// failureEnds is how many bytes at each end of an output or a prompt are read.
	failureEnds = 16 << 10
	// maxComplaints is how many of a failure's complaints are looked up: the last one, and the first ones.
	maxComplaints = 4
)

// A Failure is a command that has just failed or, with no Command, a prompt that may hold a pasted error.
type Failure struct {
	Root    string // the project
	Session string // the host's id for the session in which it happened
	Command string
	Text    string // the command's output, or the prompt
	// MayHaveWorked is set where the host does not tell how a command ended.
	MayHaveWorked bool
}

// A Hint says what got an earlier session past an error.
type Hint struct {
	// Cure completes "It was cured by": "running `npm ci` first". It is empty if there is no hint.
	Cure string    `json:"cure"`
	Time time.Time `json:"time"`
	// Session is a unique prefix of that session's id, and MessageID the message that did it.
	Session   string `json:"id"`
	MessageID int    `json:"message_id"`
}

// Hint returns what is proven to have cured the same error in another session of the project. Mostly that
// is nothing. A session gets one hint for an error. Hint reads the archive as it is, and waits for no indexing.
func (a *Archive) Hint(ctx context.Context, f Failure) (hint Hint, err error) {
	if f.MayHaveWorked && onlyLooks(f.Command) { // A command such as cat may only have shown an old error.
		return Hint{}, nil
	}
	complaints := f.complaints()
	if len(complaints) == 0 || f.Session == "" || slices.ContainsFunc(complaints, a.given(f.Session).has) {
		return Hint{}, nil
	}
	settings, err := ingest.LoadSettings(a.env)
	if err != nil || !settings.Hints || a.Summary(f.Root, f.Session).Sessions == 0 {
		return Hint{}, err
	}
	err = a.store.Peek(ctx, func(snapshot *store.Snapshot) error {
		v := &view{snapshot, settings}
		isHere := v.settings.Scope(f.Root)
		isAsker := func(t *store.Transcript) bool { return t.ID == f.Session }
		admits := func(s *store.Session) bool {
			return isHere(s) && v.shows(s) && !slices.ContainsFunc(s.Transcripts, isAsker)
		}
		for _, c := range complaints {
			proofs, err := v.proofsOf(c, admits)
			if err != nil {
				return err
			}
			proofs = slices.DeleteFunc(proofs, func(p proof) bool { return !p.fits(f.Command) })
			if len(proofs) == 0 {
				continue
			}
			isFirst, err := a.given(f.Session).add(c)
			if isFirst {
				hint = v.hintOf(mostAgreed(proofs))
			}
			return err
		}
		return nil
	})
	return hint, a.store.Explain(err)
}

func (f Failure) complaints() []complaint.Complaint {
	content := f.Text
	if len(content) > 2*failureEnds {
		content = content[:failureEnds] + "\n" + content[len(content)-failureEnds:]
	}
	found := complaint.Find(content)
	if f.Command == "" {
		found = pasted(found)
	}
	if len(found) > maxComplaints {
		found = slices.Delete(found, maxComplaints-1, len(found)-1) // A traceback ends in its error.
	}
	return found
}

// pasted returns those lines of a prompt that a program may have written, and the errors that its sentences quote.
func pasted(lines []complaint.Complaint) (found []complaint.Complaint) {
	for _, line := range lines {
		if !strings.ContainsAny(line.Line, ":×✖✘") {
			continue
		}
		found = append(found, line)
		quotes := []string{query.ErrorIn(line.Line)}
		for _, mark := range []string{"`", `"`} {
			if parts := strings.Split(line.Line, mark); len(parts) == 3 {
				quotes = append(quotes, parts[1])
			}
		}
		for _, quoted := range complaint.Find(strings.Join(quotes, "\n")) {
			if quoted.Key != line.Key {
				found = append(found, quoted)
			}
		}
	}
	return found
}

func (v *view) hintOf(p proof) Hint {
	return Hint{Cure: p.cure(), Time: p.session.Time, Session: v.shortID(p.session), MessageID: p.id}
}

// shortID returns a prefix that only this session's id has. Some ids begin with a time, so it is not the shortest.
func (v *view) shortID(s *store.Session) string {
	const length = 13
	prefix := s.ID[:min(len(s.ID), length)]
	if isAmbiguous, err := v.IsAmbiguous(prefix, s.ID); isAmbiguous || err != nil {
		return s.ID
	}
	return prefix
}
