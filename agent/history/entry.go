// Package history keeps conversations as append-only JSONL trees, in version 3
// of pi's session format. Each entry is written whole as it happens, so a crash
// loses at most the one being written, and whatever remains can be continued.
package history

import (
	"encoding/json"
	"strings"
	"time"
)

// Version is the format's version.
const Version = 3

// Header is a file's first line.
type Header struct {
	Type    string    `json:"type"`
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Time    time.Time `json:"timestamp"`
	Cwd     string    `json:"cwd"`
	Parent  string    `json:"parentSession,omitempty"` // the file that this one was forked or delegated from
}

// The types of entry.
const (
	TypeMessage    = "message"
	TypeNote       = "custom_message" // text for the model that the user did not type
	TypeMark       = "custom"         // for the agent itself: see Mark
	TypeCompaction = "compaction"
	TypeModel      = "model_change"
	TypeThinking   = "thinking_level_change"
)

// Entry is a node of the tree. Which fields it has depends on its Type.
type Entry struct {
	Type   string    `json:"type"`
	ID     string    `json:"id"`
	Parent *string   `json:"parentId"`
	Time   time.Time `json:"timestamp"`

	Message *Message `json:"message,omitempty"`

	CustomType string  `json:"customType,omitempty"`
	Content    Content `json:"content,omitempty"`
	Display    bool    `json:"display,omitempty"`
	Details    Details `json:"details,omitzero"`

	Data json.RawMessage `json:"data,omitempty"` // of a mark

	Summary      string `json:"summary,omitempty"`
	FirstKept    string `json:"firstKeptEntryId,omitempty"`
	TokensBefore int    `json:"tokensBefore,omitempty"`
	Usage        Usage  `json:"usage,omitzero"`

	Provider string `json:"provider,omitempty"`
	Model    string `json:"modelId,omitempty"`
	Thinking string `json:"thinkingLevel,omitempty"`
}

// Is reports whether e is a message with that role.
func (e *Entry) Is(role string) bool { return e.Message != nil && e.Message.Role == role }

// Input is what the user typed to make the entry, if anything.
func (e *Entry) Input() string {
	switch {
	case e.Is(User):
		return strings.TrimSpace(e.Message.Shown())
	case e.Is(Shell):
		return "!" + e.Message.Command
	}
	return ""
}

// Note is an entry that tells the model something, unseen by the user.
func Note(text string) Entry { return Entry{Type: TypeNote, CustomType: "smol", Content: Text(text)} }

// Say is the entry for a message.
func Say(m Message) Entry { return Entry{Type: TypeMessage, Message: &m} }
