package model

import (
	"encoding/base64"
	"hash/fnv"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"smol/agent/history"
)

// Request is one question to a model.
type Request struct {
	System    string
	Messages  []history.Message
	Tools     []Tool
	Thinking  string
	MaxOutput int    // the room that is left in the window
	Session   string // lets a provider keep a session on one cache
}

// Tool is a tool as a model sees it.
type Tool struct {
	Name, Description string
	Schema            map[string]any
}

// A query is a Request fitted to one model. A wire only has to word it.
type query struct {
	Request
	facts  facts
	effort string // see Model.effort
	turns  []turn
}

// A turn is neighbouring messages of one role. Gemini wants the results
// of a reply's calls together, and many local models want roles to alternate.
type turn struct {
	role    string
	parts   []part            // of the user or the assistant
	results []history.Message // of tools
}

// A part is a block, with its native form if the model that is asked wrote it.
type part struct {
	history.Block
	native string
}

func (m *Model) query(r Request) query {
	q := query{Request: r, facts: m.facts(), effort: m.effort(r.Thinking)}
	if q.facts.maxOutput > 0 {
		q.MaxOutput = min(r.MaxOutput, q.facts.maxOutput)
	}
	var images []part
	firstShown := firstWithImages(r.Messages)
	for i, message := range r.Messages {
		switch message.Role {
		case history.User:
			if text := message.Content.Text(); strings.TrimSpace(text) != "" { // Anthropic refuses a blank one
				q.add(history.User, textPart(text))
			}
		case history.Assistant:
			q.add(history.Assistant, m.replay(message, q.facts)...)
		case history.ToolResult:
			message.CallID = m.callID(message.CallID)
			last := q.turnOf(history.ToolResult)
			last.results = append(last.results, message)
		}
		for _, image := range message.Content.Of(history.BlockImage) {
			images = append(images, m.imagePart(image, i >= firstShown))
		}
		// Not every wire has images in tool results, so they follow the turn's last result.
		if i+1 == len(r.Messages) || r.Messages[i+1].Role != history.ToolResult {
			q.add(history.User, images...)
			images = nil
		}
	}
	return q
}

// turnOf returns the last turn, after adding one if that has another role.
func (q *query) turnOf(role string) *turn {
	if len(q.turns) == 0 || q.turns[len(q.turns)-1].role != role {
		q.turns = append(q.turns, turn{role: role})
	}
	return &q.turns[len(q.turns)-1]
}

func (q *query) add(role string, parts ...part) {
	if len(parts) > 0 {
		last := q.turnOf(role)
		last.parts = append(last.parts, parts...)
	}
}

// has reports whether any part fits.
func (q query) has(fits func(part) bool) bool {
	return slices.ContainsFunc(q.turns, func(t turn) bool { return slices.ContainsFunc(t.parts, fits) })
}

// cacheTurns are the turns whose end gets a cache mark: one reads what the
// last request wrote, and one writes for the next. The system prompt has a third.
func (q query) cacheTurns() []int {
	last := len(q.turns) - 1
	for i, t := range slices.Backward(q.turns) {
		if t.role == history.Assistant {
			return []int{i - 1, last}
		}
	}
	return []int{last}
}

func textPart(text string) part {
	return part{Block: history.Block{Type: history.BlockText, Text: text}}
}

// replay is an earlier reply as m takes it. Only the model that finished it gets its reasoning and native forms.
func (m *Model) replay(message history.Message, known facts) (parts []part) {
	own := message.Provider == m.Provider && message.Model == m.ID
	finished := message.Error == "" && message.StopReason != history.Length
	refused := known.reasoningRefusedUpTo > 0 && message.Time <= known.reasoningRefusedUpTo
	if !own || !finished || refused {
		message = message.WithoutReasoning()
	}
	for _, b := range message.Content {
		p := part{Block: b, native: nativeForm(m.api, b.Signature)}
		if b.Type == history.BlockCall {
			p.ID = m.callID(b.ID)
		}
		if message.Provider != m.Provider {
			p.Phase = ""
		}
		blank := b.Type == history.BlockText && strings.TrimSpace(b.Text) == ""
		unusable := b.Type == history.BlockThinking && m.api != "chat" // which alone takes reasoning as plain text
		if p.native != "" || !blank && !unusable {
			parts = append(parts, p)
		}
	}
	return parts
}

// firstWithImages is the first message whose images are sent. Anthropic refuses
// large ones once there are more than 20, and Gemini a request of more than 20 MB.
func firstWithImages(messages []history.Message) int {
	count, size := 0, 0
	for i, message := range slices.Backward(messages) {
		for _, image := range message.Content.Of(history.BlockImage) {
			count++
			size += len(image.Data)
			if count > 20 || size > 12<<20 {
				return i + 1
			}
		}
	}
	return 0
}

func (m *Model) imagePart(image history.Block, recent bool) part {
	switch {
	case !m.facts().images, m.api == "gemini" && image.MimeType == "image/gif":
		return textPart("(You cannot see this image.)")
	case !recent:
		return textPart("(An earlier image is left out.)")
	}
	return part{Block: image}
}

func (p part) base64() string { return base64.StdEncoding.EncodeToString(p.Data) }

func (p part) dataURL() string { return "data:" + p.MimeType + ";base64," + p.base64() }

// isMistral knows Devstral, Mixtral and their kin, whose templates are strict about ids and roles.
func (m *Model) isMistral() bool { return m.api == "chat" && mentions(m.ID, "stral", "mixtral") }

var (
	plainID   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w-]{1,64}$`) })
	mistralID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[[:alnum:]]{9}$`) })
)

// callID replaces an id from elsewhere that m would refuse. Other chat models need their own odd ids back.
func (m *Model) callID(id string) string {
	switch {
	case m.isMistral():
		if mistralID().MatchString(id) {
			return id
		}
	case m.api == "chat", plainID().MatchString(id):
		return id
	}
	hash := fnv.New64a()
	hash.Write([]byte(id))
	digits := strconv.FormatUint(hash.Sum64()|1<<63, 36)
	return digits[len(digits)-9:]
}
