package sessions

import (
	"regexp"
	"slices"
	"sync"

	"smol/sessions/rank"
	"smol/sessions/transcript"
)

var errorPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(error|exception)\b|\b(fail(s|ed|ure)?|fatal|panic|traceback|refused|denied)\b`)
})

// followUp returns what was done about a finding that is a failure: the first edit after it, or else the
// first command, and the last answer before the user spoke again.
func (v *view) followUp(f rank.Hit, snippet string) ([]Message, error) {
	reported := f.Message.Kind == transcript.Output || f.Message.Kind == transcript.Prompt
	const reach = 60
	if f.Number >= f.Transcript.Messages || !reported && f.Message.Kind != transcript.Call {
		return nil, nil
	}
	after, err := v.collect(f.Session, f.Transcript, f.Number+1, f.Transcript.Messages, reach, func(m Message) bool { return !m.Continued })
	if len(after) == 0 {
		return nil, err
	}
	if failure := f.Message.Failed || reported && errorPattern().MatchString(snippet) || !reported && after[0].Failed; !failure {
		return nil, nil
	}
	var action, answer Message
	for _, m := range after {
		if m.Kind == transcript.Prompt && answer.ID != 0 {
			break
		}
		if m.Kind == transcript.Answer {
			answer = m
		} else if m.Kind == transcript.Edit && action.Kind != transcript.Edit || m.Kind == transcript.Call && action.ID == 0 {
			action = m
		}
	}
	steps := slices.DeleteFunc([]Message{action, answer}, func(m Message) bool { return m.ID == 0 })
	slices.SortFunc(steps, func(a, b Message) int { return a.ID - b.ID })
	return steps, nil
}
