package sessions

import (
	"path"
	"slices"
	"strings"
	"time"

	"smol/internal/markdown"
	"smol/internal/text"
	"smol/internal/words"
	"smol/sessions/internal/blame"
	"smol/sessions/internal/quote"
	"smol/sessions/store"
	"smol/sessions/transcript"
)

const (
	sayingLength = 400 // the characters of a prompt, or of the agent's words
	editLength   = 200 // the most characters of an edit
	listedLength = 160 // the most characters of a prompt in a list
	// shortPrompt is the length below which a prompt, such as "yes, do it", needs the one before it.
	shortPrompt = 30
	// sayingReach is how many messages before an edit the agent's reason for it is looked for.
	sayingReach = 12
)

// A story gathers the messages that tell why an edit was made.
type story struct {
	view    *view
	session *store.Session
	topic   []string // the stems of the line and of its file's name
	length  int
	told    []Passage
}

func (v *view) blameHit(c contributor, target Target) (BlameHit, error) {
	t := v.Transcripts[c.edit.Transcript]
	m, err := v.Message(t, c.edit.Number)
	if err != nil {
		return BlameHit{}, err
	}
	hit := BlameHit{
		Hit: newHit(c.edit.Session, t, c.edit.Number, m.Kind), Exact: c.basis == blame.Wrote, Basis: c.basis,
		Lines: c.lines, Edits: c.edits, File: c.edit.Name, Commit: c.commit, EditTime: time.UnixMilli(c.edit.Time),
	}
	hit.Session = v.located(c.edit.Session)
	line := ""
	if c.lines != nil {
		line = target.line(c.lines[0])
	}
	hit.Snippet = wordEdit(m, c.edit, line)
	st := story{view: v, session: c.edit.Session, topic: words.Terms(line + " " + path.Base(target.File)), length: sayingLength}
	if c.basis == blame.Edited {
		st.length = listedLength
	}
	if hit.Prompt, err = st.addPrompts(t, c.edit.Number, c.edit.Time); err != nil {
		return hit, err
	}
	if c.basis != blame.Edited {
		err = st.addSayings(t, c.edit.Number, hit.passage(hit.Snippet, false))
	}
	hit.Passages = st.told
	return hit, err
}

// wordEdit puts on one line what a message did to the edit's file, beginning near a line if it has that.
func wordEdit(m store.Message, e blame.Edit, line string) string {
	refs := slices.DeleteFunc(slices.Clone(m.Refs), func(ref transcript.Ref) bool { return ref.Value != e.Value })
	for i, ref := range refs {
		if at := strings.Index(ref.Added, line); at > editLength/2 {
			refs[i].Added, refs[i].Removed = ref.Added[at:], ""
		}
	}
	_, lines := quote.Change(refs)
	if lines == "" {
		lines = m.Text
	}
	if at := strings.Index(lines, line); at > editLength/2 {
		lines = "… " + lines[strings.LastIndexByte(lines[:at], '\n')+1:]
	}
	head, _ := text.Split(lines, 4*editLength)
	return text.Clip(text.OneLine(text.Printable(head)), editLength)
}

// addPrompts adds the user's prompt that led to a message at some time, and returns it. If that says
// little, the one before it comes first. What a subagent was told follows.
func (st *story) addPrompts(t *store.Transcript, number int, editTime int64) (prompt string, err error) {
	main, before := t, number
	if t.ID != st.session.ID {
		main = st.session.Transcripts[0]
		before = main.Messages
	}
	outline, err := st.view.Outline(main)
	if err != nil {
		return "", err
	}
	var prompts []Passage
	for at := min(before, len(outline)); at > 0; at-- {
		if shape := outline[at-1]; shape.Kind() != transcript.Prompt || shape.Continued() {
			continue
		}
		p, m, err := st.passage(main, at)
		if err != nil {
			return "", err
		}
		isTelling := text.Len(p.Text) >= shortPrompt
		if m.Time > editTime && main != t || !isTelling && prompts != nil {
			continue
		}
		prompts = slices.Insert(prompts, 0, p)
		if isTelling {
			break
		}
	}
	if prompts != nil {
		prompt = prompts[len(prompts)-1].Text
	}
	st.told = append(st.told, prompts...)
	if main != t && st.length == sayingLength {
		return prompt, st.add(t, 1)
	}
	return prompt, nil
}

// addSayings adds an edit, after the agent's last words before it and before those that ended its turn.
func (st *story) addSayings(t *store.Transcript, number int, edit Passage) error {
	outline, err := st.view.Outline(t)
	if err != nil {
		return err
	}
	var reasoning, reason, conclusion int
	for at := number - 1; at > max(0, number-sayingReach) && reasoning == 0 && outline[at-1].Kind() != transcript.Prompt; at-- {
		switch shape := outline[at-1]; {
		case shape.Continued():
		case shape.Kind() == transcript.Reasoning:
			reasoning = at
		case shape.Kind() == transcript.Answer && reason == 0:
			reason = at
		}
	}
	for at := number + 1; at <= len(outline) && outline[at-1].Kind() != transcript.Prompt; at++ {
		if shape := outline[at-1]; shape.Kind() == transcript.Answer && !shape.Continued() {
			conclusion = at
		}
	}
	if err := st.add(t, reasoning, reason); err != nil {
		return err
	}
	st.told = append(st.told, edit)
	return st.add(t, conclusion)
}

// add adds the messages of some numbers, of which 0 stands for none.
func (st *story) add(t *store.Transcript, numbers ...int) error {
	for _, number := range numbers {
		if number == 0 {
			continue
		}
		p, _, err := st.passage(t, number)
		if err != nil {
			return err
		}
		st.told = append(st.told, p)
	}
	return nil
}

func (st *story) passage(t *store.Transcript, number int) (Passage, store.Message, error) {
	m, err := st.view.Message(t, number)
	return newHit(st.session, t, number, m.Kind).passage(st.gist(m), false), m, err
}

// gist shortens a message to its beginning and, if that lies further on, the line that says most about the topic.
// That is never a line of a code block: a plan often holds the very code that is asked about, which gives no reason.
func (st *story) gist(m store.Message) string {
	content := m.Text
	plain := func(s string, length int) string {
		head, _ := text.Split(s, 4*length)
		return text.Clip(text.OneLine(text.Printable(head)), length)
	}
	best, most := 0, 1
	if len(content) > st.length && st.length == sayingLength {
		var fences markdown.FenceScanner
		for line := range text.Lines(content) {
			if fences.Scan(line.Text) != markdown.Outside {
				continue
			}
			stems := words.Terms(line.Text)
			shared := len(slices.DeleteFunc(stems, func(stem string) bool { return !slices.Contains(st.topic, stem) }))
			if shared > most {
				best, most = line.Start, shared
			}
		}
	}
	if best < st.length/2 {
		return plain(content, st.length)
	}
	opening, rest := st.length/3, 2*st.length/3
	if m.Kind == transcript.Prompt { // A prompt states its reason at the start, often below a title.
		opening, rest = 3*st.length/4, st.length/2
	}
	return strings.TrimSuffix(plain(content[:best], opening), "…") + " … " + plain(content[best:], rest)
}
