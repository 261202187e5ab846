package transcript

// A Kind says who produced a message, and how. The values are stored in archives.
type Kind uint8

// The kinds of message.
const (
	Prompt Kind = iota
	Answer
	Reasoning
	Call
	Output
	Summary // stands for what came before it, after a compaction
	Edit    // a call of a tool that writes files
	Title   // no reader yields one: the archive indexes a session's title under this kind
	Recall  // a call that searched the past: part of the story, but never worth finding
)

func (k Kind) String() string {
	return [...]string{"user", "assistant", "reasoning", "call", "output", "summary", "edit", "title", "call"}[k]
}

// MarshalText writes the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// A Message is one thing that was said or done. Its text is never empty, so a call that succeeded
// in silence has no Output. A call that failed always has one.
type Message struct {
	Kind   Kind
	Time   int64 // Unix milliseconds
	Text   string
	Failed bool
	// Call is a checksum of the host's id for a tool call. A call and its Output share it; 0 is unknown.
	Call uint32
	Refs []Ref
}
