package history

import (
	"encoding/json"
	"slices"
	"strings"
)

// The roles of a message.
const (
	System     = "system"
	User       = "user"
	Assistant  = "assistant"
	ToolResult = "toolResult"
	Shell      = "bashExecution" // a command that the user ran
)

// The reasons for which a reply ends.
const (
	Stop    = "stop"
	ToolUse = "toolUse"
	Length  = "length"
	Failed  = "error"
	Aborted = "aborted"
)

// Message is one turn, or one tool result.
type Message struct {
	Role    string  `json:"role"`
	Content Content `json:"content,omitzero"`
	Typed   string  `json:"typed,omitempty"` // the command that expanded to Content

	Provider   string `json:"provider,omitempty"`
	Model      string `json:"model,omitempty"`
	Usage      Usage  `json:"usage,omitzero"` // on a tool result, its subagent's
	StopReason string `json:"stopReason,omitempty"`
	Error      string `json:"errorMessage,omitempty"`

	CallID  string  `json:"toolCallId,omitempty"`
	Tool    string  `json:"toolName,omitempty"`
	IsError bool    `json:"isError,omitempty"`
	Details Details `json:"details,omitzero"`
	Millis  int64   `json:"durationMs,omitempty"`

	Command  string `json:"command,omitempty"`
	Output   string `json:"output,omitempty"`
	ExitCode int    `json:"exitCode,omitempty"`

	Time int64 `json:"timestamp"` // Unix milliseconds
}

// Shown is the message as its reader knows it: a command as typed, not as expanded.
func (m Message) Shown() string {
	if m.Typed != "" {
		return m.Typed
	}
	return m.Content.Text()
}

// WithoutReasoning returns the message without its reasoning, and without the signatures, which refer to that.
func (m Message) WithoutReasoning() Message {
	m.Content = slices.DeleteFunc(slices.Clone(m.Content), func(b Block) bool { return b.Type == BlockThinking })
	for i := range m.Content {
		m.Content[i].Signature = ""
	}
	return m
}

// Details is what a tool result holds for people and for the agent, and not for the model.
type Details struct {
	Diff       string `json:"diff,omitempty"`
	Transcript string `json:"transcript,omitempty"` // a subagent's; see Log.Child
	ReadOnly   bool   `json:"readOnly,omitempty"`   // the call only looked at something
	File       View   `json:"file,omitzero"`        // the file that the call read or wrote
}

// A View is a file as the model knows it.
type View struct {
	Path     string `json:"path"` // from the workspace's root
	Checksum string `json:"checksum"`
	Unread   int    `json:"unread,omitempty"`  // the first line that it has not seen; 0 if it has seen all
	Clipped  bool   `json:"clipped,omitempty"` // it has seen only the start of a long line
}

// The types of block.
const (
	BlockText     = "text"
	BlockThinking = "thinking"
	BlockCall     = "toolCall"
	BlockImage    = "image"
)

// Block is a part of a message.
type Block struct {
	Type string `json:"type"`
	// Signature is what the provider sent with a block of any type. Only the model that wrote it gets it back.
	Signature string `json:"thinkingSignature,omitempty"`

	Text  string `json:"text,omitempty"`
	Phase string `json:"phase,omitempty"` // OpenAI's mark on a text: commentary or final_answer

	Thinking string `json:"thinking,omitempty"`

	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Malformed string          `json:"malformed,omitempty"` // arguments that were no JSON object

	Data     []byte `json:"data,omitempty"`
	MimeType string `json:"mimeType,omitempty"`
}

// Content is a list of blocks.
type Content []Block

// Text is content that holds just text.
func Text(text string) Content { return Content{{Type: BlockText, Text: text}} }

// UnmarshalJSON also takes the format's short form, a string.
func (c *Content) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]Block)(c))
	}
	*c = Text("")
	return json.Unmarshal(data, &(*c)[0].Text)
}

// Of returns the blocks of one type.
func (c Content) Of(kind string) (blocks []Block) {
	for _, b := range c {
		if b.Type == kind {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// Text joins the text blocks.
func (c Content) Text() string {
	var texts []string
	for _, b := range c.Of(BlockText) {
		texts = append(texts, b.Text)
	}
	return strings.Join(texts, "\n")
}

// Usage counts tokens. Input leaves out what was read from or written to a cache.
type Usage struct {
	Input      int `json:"input"`
	Output     int `json:"output"`
	CacheRead  int `json:"cacheRead"`
	CacheWrite int `json:"cacheWrite"`
	Total      int `json:"totalTokens"`
	Cost       struct {
		Total   float64 `json:"total"`             // US dollars
		Unknown bool    `json:"unknown,omitempty"` // Total leaves out tokens whose price is not known
	} `json:"cost"`
}

// Add counts more in.
func (u *Usage) Add(more Usage) {
	u.Input += more.Input
	u.Output += more.Output
	u.CacheRead += more.CacheRead
	u.CacheWrite += more.CacheWrite
	u.Total += more.Total
	u.Cost.Total += more.Cost.Total
	u.Cost.Unknown = u.Cost.Unknown || more.Cost.Unknown
}
