package sessions

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"smol/internal/pathname"
	"smol/sessions/internal/complaint"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

// cureReach is how many messages after a failure its cure is looked for.
const cureReach = 120

// A cure is what was done about a failure, as numbers of messages. Each may be 0, for none.
type cure struct {
	action     int // the edit or command that most likely ended it
	conclusion int // the answer that ended the turn
}

var troublePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(error|exception)\b|\b(fail(s|ed|ure)?|fatal|panic|traceback|refused|denied)\b`)
})

// findCure returns what was done about a message if it is a failure: a call that failed, its output, or
// a prompt or output in which the text of interest, errorText, tells of one. Otherwise it returns the zero cure.
func (v *view) findCure(t *store.Transcript, number int, errorText string) (cure, error) {
	outline, err := v.Outline(t)
	if err != nil || number >= len(outline) {
		return cure{}, err
	}
	links, err := v.Links(t)
	if err != nil {
		return cure{}, err
	}
	var failed store.Link // the command that the message is, or is the output of
	first := firstPart(outline, number)
	isRun := func(l store.Link) bool {
		return l.Kind == transcript.Command && (l.Number == first || l.Output == first)
	}
	if i := slices.IndexFunc(links, isRun); i >= 0 {
		failed = links[i]
	}
	shape := outline[number-1]
	isReport := shape.Kind() == transcript.Prompt || shape.Kind() == transcript.Output && failed.Number > 0
	if !shape.Failed() && !failed.Failed && (!isReport || !troublePattern().MatchString(errorText)) {
		return cure{}, nil
	}

	var c cure
	c.conclusion = conclusionAfter(outline, number)
	steps := stepsAfter(outline, links, number)
	passed, err := v.nextPass(t, steps, failed.Value, errorText)
	if err != nil {
		return cure{}, err
	}
	c.action = chooseAction(steps, passed, failed.Value, errorText)
	if complaints := complaint.Find(errorText); failed.Number > 0 && len(complaints) > 0 {
		proven, err := v.proveRemedy(t, failed, steps, complaints[0])
		c.action = cmp.Or(proven.number, c.action)
		return c, err
	}
	return c, nil
}

// stepsAfter returns the edits and commands that followed a message in its turn, and did not fail.
func stepsAfter(outline store.Outline, links []store.Link, number int) (steps []store.Link) {
	end := number + cureReach
	if conclusion := conclusionAfter(outline, number); conclusion > 0 {
		end = min(end, conclusion)
	}
	for _, l := range links {
		if l.Number > number && l.Number <= end && !l.Failed {
			steps = append(steps, l)
		}
	}
	for i := number; i < min(end, len(outline)); i++ {
		// An edit whose file is not known has no link, but is a step too.
		if s := outline[i]; s.Kind() == transcript.Edit && !s.HasRefs() && !s.Continued() {
			steps = append(steps, store.Link{Number: i + 1, Kind: transcript.FileWritten})
		}
	}
	slices.SortStableFunc(steps, func(a, b store.Link) int { return a.Number - b.Number })
	return steps
}

// firstPart returns the number of a message's first part.
func firstPart(outline store.Outline, number int) int {
	for number > 1 && outline[number-1].Continued() {
		number--
	}
	return number
}

// conclusionAfter returns the number of the last answer after a message and before the user's next
// prompt, or 0. A prompt that comes before any answer does not count.
func conclusionAfter(outline store.Outline, number int) (conclusion int) {
	for i := number; i < len(outline); i++ {
		switch shape := outline[i]; {
		case shape.Continued():
		case shape.Kind() == transcript.Answer:
			conclusion = i + 1
		case shape.Kind() == transcript.Prompt && conclusion > 0:
			return conclusion
		}
	}
	return conclusion
}

// nextPass returns the number of the first step that runs a command again without its error, or 0.
func (v *view) nextPass(t *store.Transcript, steps []store.Link, command, errorText string) (int, error) {
	for _, step := range steps {
		if step.Kind != transcript.Command || command == "" || plainCommand(step.Value) != plainCommand(command) {
			continue
		}
		if step.Output == 0 {
			return step.Number, nil
		}
		// A pipe hides the exit code, so the output must be free of the error too.
		output, err := v.Message(t, step.Output)
		if err != nil || !strings.Contains(output.Text, errorText) {
			return step.Number, err
		}
	}
	return 0, nil
}

// chooseAction returns the number of the step that most likely cured an error, or 0. That is the first
// edit to a file that the error names; or else the last edit, or failing that the last other command, before
// the command passed; or else the first edit or other run of the same program, whichever came sooner.
func chooseAction(steps []store.Link, passed int, command, errorText string) int {
	var edits, changes, retries []int
	for _, step := range steps {
		if passed > 0 && step.Number >= passed {
			break
		}
		switch step.Kind {
		case transcript.FileWritten, transcript.FileMoved, transcript.FileDeleted:
			if name := pathname.Base(step.Value); name != "" && strings.Contains(errorText, name) {
				return step.Number
			}
			edits = append(edits, step.Number)
		case transcript.Command:
			if onlyLooks(step.Value) || plainCommand(step.Value) == plainCommand(command) {
				continue
			}
			changes = append(changes, step.Number)
			if program(step.Value) == program(command) {
				retries = append(retries, step.Number)
			}
		}
	}
	switch {
	case passed > 0 && len(edits) > 0:
		return edits[len(edits)-1]
	case passed > 0 && len(changes) > 0:
		return changes[len(changes)-1]
	case len(retries) > 0 && (len(edits) == 0 || retries[0] < edits[0]):
		return retries[0]
	case len(edits) > 0:
		return edits[0]
	}
	return 0
}
