package model

import (
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"charm.land/fantasy"
	"charm.land/fantasy/providers/anthropic"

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

// call words r in fantasy's terms.
func (m *Model) call(r Request) fantasy.Call {
	call := fantasy.Call{Prompt: m.prompt(r)}
	// Anthropic insists on a limit. Others choose better than we would for a model that we do not know.
	if m.spec.DefaultMaxTokens > 0 || m.api == "anthropic" {
		call.MaxOutputTokens = new(int64(r.MaxOutput))
	}
	for _, t := range r.Tools {
		call.Tools = append(call.Tools, fantasy.FunctionTool{Name: t.Name, Description: t.Description, InputSchema: t.Schema})
	}
	if m.api == "anthropic" || m.api == "openrouter" {
		// One mark keeps the tools and the system prompt, one reads the last request's cache, one writes the next.
		mark := anthropic.NewProviderCacheControlOptions(&anthropic.ProviderCacheControlOptions{CacheControl: anthropic.CacheControl{Type: "ephemeral"}})
		last := len(call.Prompt) - 1
		previous := last
		for previous > 0 && call.Prompt[previous].Role != fantasy.MessageRoleAssistant {
			previous--
		}
		for _, i := range []int{0, max(previous-1, 0), last} {
			call.Prompt[i].ProviderOptions = mark
		}
	}
	return call
}

func (m *Model) prompt(r Request) fantasy.Prompt {
	prompt := fantasy.Prompt{fantasy.NewSystemMessage(r.System)}
	// Neighbours of one role share a message: Gemini wants a turn's results together, and many local models want roles to alternate.
	add := func(role fantasy.MessageRole, parts ...fantasy.MessagePart) {
		for _, part := range parts {
			if role == fantasy.MessageRoleUser && prompt[len(prompt)-1].Role == fantasy.MessageRoleTool && m.byMistral() {
				prompt = append(prompt, fantasy.Message{Role: fantasy.MessageRoleAssistant, Content: []fantasy.MessagePart{fantasy.TextPart{Text: "Noted."}}})
			}
			if prompt[len(prompt)-1].Role != role {
				prompt = append(prompt, fantasy.Message{Role: role})
			}
			last := &prompt[len(prompt)-1]
			i := slices.IndexFunc(last.Content, func(p fantasy.MessagePart) bool { return p.GetType() == fantasy.ContentTypeText })
			if next, ok := part.(fantasy.TextPart); ok && m.api == "chat" && i >= 0 { // not every server takes a list of texts
				last.Content[i] = fantasy.TextPart{Text: last.Content[i].(fantasy.TextPart).Text + "\n\n" + next.Text}
			} else {
				last.Content = append(last.Content, part)
			}
		}
	}
	var images []fantasy.MessagePart
	shown := firstShown(r.Messages)
	for i, message := range r.Messages {
		switch message.Role {
		case history.User:
			add(fantasy.MessageRoleUser, fantasy.TextPart{Text: message.Content.Text()})
		case history.Assistant:
			add(fantasy.MessageRoleAssistant, m.said(message)...)
		case history.ToolResult:
			var output fantasy.ToolResultOutputContent = fantasy.ToolResultOutputContentText{Text: message.Content.Text()}
			if message.IsError {
				output = fantasy.ToolResultOutputContentError{Error: errors.New(message.Content.Text())}
			}
			add(fantasy.MessageRoleTool, fantasy.ToolResultPart{ToolCallID: m.callID(message.CallID), Output: output})
		}
		for _, image := range message.Content.Of(history.BlockImage) {
			images = append(images, m.picture(image, i >= shown))
		}
		// Not every wire has images in tool results, so they follow the turn's last one.
		if i+1 == len(r.Messages) || r.Messages[i+1].Role != history.ToolResult {
			add(fantasy.MessageRoleUser, images...)
			images = nil
		}
	}
	return prompt
}

// byMistral knows Devstral, Mixtral and their kin, whose templates refuse a user's turn straight after a result.
func (m *Model) byMistral() bool {
	id := strings.ToLower(m.ID)
	return strings.Contains(id, "stral") || strings.Contains(id, "mixtral")
}

// said is an earlier reply, as m takes it.
func (m *Model) said(message history.Message) (parts []fantasy.MessagePart) {
	reasoned := m.rereads(message) && message.Reasons()
	for _, b := range message.Content {
		switch {
		case b.Type == history.BlockText && strings.TrimSpace(b.Text) != "":
			parts = append(parts, fantasy.TextPart{Text: b.Text})
		case b.Type == history.BlockThinking && m.rereads(message):
			parts = append(parts, fantasy.ReasoningPart{Text: b.Thinking, ProviderOptions: unseal(b.Signature)})
		case b.Type == history.BlockCall:
			if part, needed := m.standIn(); needed && !reasoned {
				parts, reasoned = append(parts, part), true
			}
			parts = append(parts, fantasy.ToolCallPart{ToolCallID: m.callID(b.ID), ToolName: b.Name, Input: string(b.Arguments)})
		}
	}
	return parts
}

// firstShown is the first message whose images are sent. Anthropic refuses large ones
// once there are more than 20, and Gemini a request of more than 20 MB.
func firstShown(messages []history.Message) int {
	count, size := 0, 0
	for i, message := range slices.Backward(messages) {
		for _, image := range message.Content.Of(history.BlockImage) {
			if count, size = count+1, size+len(image.Data); count > 20 || size > 12<<20 {
				return i + 1
			}
		}
	}
	return 0
}

func (m *Model) picture(image history.Block, recent bool) fantasy.MessagePart {
	switch {
	case !m.spec.SupportsImages, m.api == "gemini" && image.MimeType == "image/gif":
		return fantasy.TextPart{Text: "(You cannot see this image.)"}
	case !recent:
		return fantasy.TextPart{Text: "(An earlier image is left out.)"}
	}
	return fantasy.FilePart{Data: image.Data, MediaType: image.MimeType}
}

// callID replaces another provider's id if it is one that Anthropic or OpenAI would refuse.
func (m *Model) callID(id string) string {
	odd := strings.ContainsFunc(id, func(r rune) bool {
		return r != '_' && r != '-' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	})
	if m.api != "anthropic" && m.api != "responses" || !odd && len(id) <= 64 {
		return id
	}
	hash := fnv.New64a()
	hash.Write([]byte(id))
	return fmt.Sprintf("call_%x", hash.Sum64())
}
