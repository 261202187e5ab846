package model

import (
	"errors"
	"fmt"
	"hash/fnv"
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
	add := func(role fantasy.MessageRole, part fantasy.MessagePart) {
		if prompt[len(prompt)-1].Role != role {
			prompt = append(prompt, fantasy.Message{Role: role})
		}
		last := &prompt[len(prompt)-1]
		if next, ok := part.(fantasy.TextPart); ok && m.api == "chat" && len(last.Content) == 1 {
			if first, ok := last.Content[0].(fantasy.TextPart); ok { // not every server takes a list of texts
				last.Content, part = nil, fantasy.TextPart{Text: first.Text + "\n\n" + next.Text}
			}
		}
		last.Content = append(last.Content, part)
	}
	var images []history.Block
	for i, message := range r.Messages {
		switch message.Role {
		case history.User:
			add(fantasy.MessageRoleUser, fantasy.TextPart{Text: message.Content.Text()})
		case history.Assistant:
			for _, b := range message.Content {
				switch {
				case b.Type == history.BlockText && strings.TrimSpace(b.Text) != "":
					add(fantasy.MessageRoleAssistant, fantasy.TextPart{Text: b.Text})
				case b.Type == history.BlockCall:
					add(fantasy.MessageRoleAssistant, fantasy.ToolCallPart{ToolCallID: m.callID(b.ID), ToolName: b.Name, Input: string(b.Arguments)})
				case b.Type == history.BlockThinking && m.wrote(message):
					add(fantasy.MessageRoleAssistant, fantasy.ReasoningPart{Text: b.Thinking, ProviderOptions: unseal(b.Signature)})
				}
			}
		case history.ToolResult:
			var output fantasy.ToolResultOutputContent = fantasy.ToolResultOutputContentText{Text: message.Content.Text()}
			if message.IsError {
				output = fantasy.ToolResultOutputContentError{Error: errors.New(message.Content.Text())}
			}
			add(fantasy.MessageRoleTool, fantasy.ToolResultPart{ToolCallID: m.callID(message.CallID), Output: output})
		}
		// Not every wire has images in tool results, so they follow the turn's last one.
		images = append(images, message.Content.Of(history.BlockImage)...)
		if i+1 < len(r.Messages) && r.Messages[i+1].Role == history.ToolResult {
			continue
		}
		for _, image := range images {
			if m.spec.SupportsImages {
				add(fantasy.MessageRoleUser, fantasy.FilePart{Data: image.Data, MediaType: image.MimeType})
			} else {
				add(fantasy.MessageRoleUser, fantasy.TextPart{Text: "(You cannot see images.)"})
			}
		}
		images = nil
	}
	return prompt
}

// wrote reports whether m wrote a whole message. Only then would it accept the message's signatures.
func (m *Model) wrote(message history.Message) bool {
	return message.Provider == m.Provider && message.Model == m.ID && message.Error == ""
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
