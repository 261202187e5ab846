package model

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"smol/agent/history"
)

// OpenAI's Chat Completions API, as its many imitators speak it. The request is
// plain JSON, since nearly every message has members that OpenAI's own types lack.

func sendChat(ctx context.Context, m *Model, q query) (*http.Response, error) {
	body := object{"model": m.ID, "messages": chatMessages(m, q)}
	if !q.facts.refusesUsage {
		body["stream_options"] = object{"include_usage": true}
	}
	switch {
	case q.facts.maxOutput == 0: // the server chooses better than we would for a model that we do not know
	case m.Provider == "openai":
		body["max_completion_tokens"] = q.MaxOutput
	default:
		body["max_tokens"] = q.MaxOutput
	}
	var tools []object
	for _, tool := range q.Tools {
		function := object{"name": tool.Name, "description": tool.Description, "parameters": tool.Schema}
		tools = append(tools, object{"type": "function", "function": function})
	}
	if tools != nil {
		body["tools"] = tools
	}
	setChatThinking(body, m.dialect, q)
	return postToOpenAI(ctx, m, "chat/completions", body)
}

func setChatThinking(body object, d dialect, q query) {
	isListed := slices.Contains(q.facts.levels, q.effort)
	switch {
	case q.effort == "":
	case d.reasoningObject:
		body["reasoning"] = object{"effort": q.effort}
	case d.thinkingSwitch && q.effort == "none":
		body["thinking"] = object{"type": "disabled"}
	case d.thinkingSwitch:
		if q.facts.canStopThinking {
			body["thinking"] = object{"type": "enabled"}
		}
		if isListed {
			body["reasoning_effort"] = q.effort
		}
	case isListed || q.effort != "none":
		body["reasoning_effort"] = q.effort
	}
}

func chatMessages(m *Model, q query) []object {
	messages := []object{{"role": "system", "content": q.System}}
	var marked []int
	if m.dialect.cacheMarks && strings.Contains(m.ID, "claude") {
		markForCache(messages[0])
		marked = q.cacheTurns()
	}
	for i, t := range q.turns {
		for _, result := range t.results {
			messages = append(messages, object{
				"role": "tool", "tool_call_id": result.CallID, "content": result.Content.Text(),
			})
		}
		switch t.role {
		case history.Assistant:
			messages = append(messages, chatReply(m, q, t.parts))
		case history.User:
			if m.isMistral() && i > 0 && q.turns[i-1].role == history.ToolResult { // it would refuse a prompt here
				messages = append(messages, object{"role": "assistant", "content": "Noted."})
			}
			messages = append(messages, object{"role": "user", "content": chatPrompt(t.parts)})
		}
		if slices.Contains(marked, i) {
			markForCache(messages[len(messages)-1])
		}
	}
	return messages
}

// chatPrompt is one string unless there are images, since not every server takes a list.
func chatPrompt(parts []part) any {
	text := joinText(parts)
	var content []object
	if text != "" {
		content = append(content, object{"type": "text", "text": text})
	}
	withImages := false
	for _, p := range parts {
		if p.Type == history.BlockImage {
			content = append(content, object{"type": "image_url", "image_url": object{"url": p.dataURL()}})
			withImages = true
		}
	}
	if withImages {
		return content
	}
	return text
}

func joinText(parts []part) string {
	var texts []string
	for _, p := range parts {
		if p.Type == history.BlockText {
			texts = append(texts, p.Text)
		}
	}
	return strings.Join(texts, "\n\n")
}

func markForCache(message object) {
	if text, ok := message["content"].(string); ok {
		message["content"] = []object{{"type": "text", "text": text}}
	}
	content := message["content"].([]object)
	content[len(content)-1]["cache_control"] = object{"type": "ephemeral"}
}

func chatReply(m *Model, q query, parts []part) object {
	message := object{"role": "assistant", "content": nil}
	if text := joinText(parts); text != "" {
		message["content"] = text
	}
	var calls []json.RawMessage
	for _, p := range parts {
		switch p.Type {
		case history.BlockThinking:
			addChatReasoning(message, p, joinText(parts))
		case history.BlockCall:
			call := with(cmp.Or(p.native, "{}"), "id", p.ID)
			call = with(call, "type", "function")
			call = with(call, "function", object{"name": p.Name, "arguments": string(p.Arguments)})
			calls = append(calls, json.RawMessage(call))
		}
	}
	if m.dialect.refusesContent {
		delete(message, "reasoning_content")
	}
	if calls == nil {
		return message
	}
	message["tool_calls"] = calls
	needsReasoning := m.dialect.needsReasoning && q.facts.thinks && mentions(m.ID, "deepseek", "kimi")
	if (needsReasoning || q.facts.needsReasoning) && message["reasoning_content"] == nil {
		message["reasoning_content"] = " " // Kimi takes an empty text for none
	}
	return message
}

// addChatReasoning puts reasoning back where it came from; chatStream.readReasoning says where that can be.
func addChatReasoning(message object, p part, text string) {
	details := gjson.Get(p.native, "details")
	switch field := cmp.Or(gjson.Get(p.native, "field").Str, "reasoning_content"); {
	case details.Exists():
		message["reasoning_details"] = json.RawMessage(details.Raw)
	case field == "content":
		chunks := []object{{"type": "thinking", "thinking": []object{{"type": "text", "text": p.Thinking}}}}
		if text != "" {
			chunks = append(chunks, object{"type": "text", "text": text})
		}
		message["content"] = chunks
	case p.Thinking != "":
		message[field] = p.Thinking
	}
}
