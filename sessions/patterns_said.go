package sessions

import (
	"strings"

	"smol/sessions/internal/refrain"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

// maxTypedPrompt is the length of the longest prompt that is taken for the user's own words, in bytes.
// Longer ones are mostly pasted, or filled in by a host.
const maxTypedPrompt = 700

// A Saying is something that the user said in several sessions, in the same or other words.
type Saying struct {
	Text     string `json:"text"`
	Also     string `json:"also,omitempty"` // how another session put it
	Sessions int    `json:"sessions"`
	// Session and MessageID say where Text stands.
	Session   string `json:"id"`
	MessageID int    `json:"message_id"`
}

func (v *view) sayings(sessions []*store.Session) ([]Saying, error) {
	var prompts []refrain.Prompt
	seen := map[refrain.Prompt]bool{} // A fork repeats the prompts of its origin.
	for place, s := range sessions {
		t := s.Transcripts[0] // A subagent's prompts are a model's words.
		outline, err := v.Outline(t)
		if err != nil {
			return nil, err
		}
		for i, shape := range outline {
			if shape.Kind() != transcript.Prompt || shape.Continued() || t.Parent != "" {
				continue
			}
			m, err := v.Message(t, i+1)
			if err != nil {
				return nil, err
			}
			said := refrain.Prompt{Text: m.Text, Session: int(t.Lineage), Number: i + 1}
			if len(m.Text) <= maxTypedPrompt && !seen[said] {
				said.Text = strings.Clone(m.Text) // It would hold its whole chunk in memory.
				seen[said] = true
				said.Session = place
				prompts = append(prompts, said)
			}
		}
	}
	sayings := []Saying{}
	for _, r := range refrain.Find(prompts, minRecurrence, maxPatterns) {
		id := v.shortID(sessions[r.In.Session])
		sayings = append(sayings, Saying{Text: r.Text, Also: r.Also, Sessions: r.Sessions, Session: id, MessageID: r.In.Number})
	}
	return sayings, nil
}
