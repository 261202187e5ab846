package sessions

import (
	"cmp"
	"slices"
	"strings"

	"smol/internal/words"
	"smol/sessions/internal/complaint"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

const (
	// maxLookupWords is by how many of a complaint's words it is looked up.
	maxLookupWords = 8
	// maxExamined is how many earlier outputs with those words are read, the latest first.
	maxExamined = 40
	// enoughProofs is after how many sessions with a remedy no more are read.
	enoughProofs = 3
)

// A proof is one earlier failure with its remedy.
type proof struct {
	remedy
	session *store.Session
	id      int // of the message with the remedy
}

// cure words the remedy. The session's folder may be another worktree than the reader's, so it is not named.
func (p proof) cure() string {
	if len(p.session.Project) < len("/a/b") {
		return p.String()
	}
	return strings.ReplaceAll(p.String(), p.session.Project, "<project>")
}

// A history is the commands of a transcript with what followed them.
type history struct {
	*view
	transcript *store.Transcript
	outline    store.Outline
	links      []store.Link
}

func (v *view) history(t *store.Transcript) (h history, err error) {
	h = history{view: v, transcript: t}
	if h.outline, err = v.Outline(t); err != nil {
		return h, err
	}
	h.links, err = v.Links(t)
	return h, err
}

// prove returns the proof of what ended a complaint of a run. Its number is 0 if there is none.
func (h history) prove(run store.Link, c complaint.Complaint) (proof, error) {
	r, err := h.proveRemedy(h.transcript, run, stepsAfter(h.outline, h.links, run.Output), c)
	s := h.SessionOf[h.transcript.Number]
	return proof{r, s, messageID(s, h.transcript, r.number)}, err
}

// runOf returns the command that a message is the output of.
func (h history) runOf(number int) (store.Link, bool) {
	first := firstPart(h.outline, number)
	i := slices.IndexFunc(h.links, func(l store.Link) bool { return l.Kind == transcript.Command && l.Output == first })
	if i < 0 {
		return store.Link{}, false
	}
	return h.links[i], true
}

// proofsOf returns the remedies that some sessions found for a complaint, one of each, the latest first.
// There are none for a line that commands also print when they work, as tests of error handling do.
func (v *view) proofsOf(c complaint.Complaint, admits func(*store.Session) bool) (proofs []proof, err error) {
	rows, err := v.outputsWith(c, admits)
	if err != nil {
		return nil, err
	}
	var h history
	for _, row := range rows[:min(len(rows), maxExamined)] {
		t := v.Transcripts[row.Transcript()]
		if len(proofs) > 0 && proofs[len(proofs)-1].session == v.SessionOf[t.Number] {
			continue
		}
		m, err := v.Message(t, row.Number())
		if err != nil {
			return nil, err
		}
		if !c.IsIn(m.Text) {
			continue
		}
		if h.transcript != t {
			if h, err = v.history(t); err != nil {
				return nil, err
			}
		}
		run, isRun := h.runOf(row.Number())
		switch {
		case !isRun, !run.Failed && onlyLooks(run.Value):
			continue
		case !run.Failed && !strings.ContainsAny(run.Value, "|;\n"):
			return nil, nil
		}
		p, err := h.prove(run, c)
		if err != nil {
			return nil, err
		}
		if p.number > 0 {
			proofs = append(proofs, p)
		}
		if len(proofs) == enoughProofs {
			break
		}
	}
	return proofs, nil
}

// outputsWith returns the outputs in some sessions that have a complaint's words, the latest first.
func (v *view) outputsWith(c complaint.Complaint, admits func(*store.Session) bool) ([]store.RowID, error) {
	stems := words.Terms(c.Key)
	slices.SortStableFunc(stems, func(a, b string) int { return len(b) - len(a) }) // Long words are rare ones.
	rows, err := v.PostingsOfAll(stems[:min(len(stems), maxLookupWords)])
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(row store.RowID) bool { return row.Kind() != transcript.Output })
	if err := v.Focus(rows); err != nil {
		return nil, err
	}
	admitted := map[int64]bool{}
	rows = slices.DeleteFunc(rows, func(row store.RowID) bool {
		number := row.Transcript()
		if _, known := admitted[number]; !known {
			s := v.SessionOf[number]
			admitted[number] = s != nil && slices.Contains(s.Transcripts, v.Transcripts[number]) && admits(s)
		}
		return !admitted[number]
	})
	slices.SortFunc(rows, func(a, b store.RowID) int {
		return cmp.Or(v.SessionOf[b.Transcript()].Time.Compare(v.SessionOf[a.Transcript()].Time), cmp.Compare(b, a))
	})
	return rows, nil
}

// mostAgreed returns the latest proof of the remedy that most of them have. There must be one.
func mostAgreed(proofs []proof) proof {
	votes := map[string]int{}
	for _, p := range proofs {
		votes[p.cure()]++
	}
	return slices.MaxFunc(proofs, func(a, b proof) int { return votes[a.cure()] - votes[b.cure()] })
}

// fits reports whether a remedy is news to someone who ran a command, which is empty if it is not known.
func (r remedy) fits(command string) bool {
	switch {
	case command == "", r.file != "":
		return true
	case r.command != "":
		return !strings.Contains(untrimmed(command), plainCommand(r.command))
	}
	return r.rewrite.fits(command)
}
