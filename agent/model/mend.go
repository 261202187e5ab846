package model

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"charm.land/fantasy/providers/openai"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"smol/agent/history"
)

// What fantasy leaves out of a request, or misreads in a response, is put right here.

// mend returns a request's body with what fantasy left out.
func (m *Model) mend(r Request, body []byte) []byte {
	switch m.api {
	case "responses":
		return m.restoreReasoning(r.Messages, body)
	case "anthropic": // without its $defs, a schema's references would dangle
		for i, tool := range r.Tools {
			if defs := tool.Schema["$defs"]; defs != nil {
				body, _ = sjson.SetBytes(body, fmt.Sprintf("tools.%d.input_schema.$defs", i), defs)
			}
		}
	case "gemini": // its own kind of schema would lose enums, and is refused for an object without properties
		if len(r.Tools) > 0 {
			var declarations []map[string]any
			for _, tool := range r.Tools {
				declarations = append(declarations, map[string]any{"name": tool.Name, "description": tool.Description, "parametersJsonSchema": tool.Schema})
			}
			body, _ = sjson.SetBytes(body, "tools.0.functionDeclarations", declarations) // the path is valid, and the schemas came from JSON
		}
	}
	return body
}

// restoreReasoning puts encrypted reasoning back into a Responses request, before the call that it led to.
func (m *Model) restoreReasoning(messages []history.Message, body []byte) []byte {
	before := map[string][]string{}
	for _, message := range messages {
		calls := message.Content.Of(history.BlockCall)
		if len(calls) == 0 || !m.rereads(message) {
			continue
		}
		for _, b := range message.Content.Of(history.BlockThinking) {
			if r, ok := unseal(b.Signature)[openai.Name].(*openai.ResponsesReasoningMetadata); ok && r.EncryptedContent != nil {
				item, _ := json.Marshal(map[string]any{"type": "reasoning", "encrypted_content": r.EncryptedContent, "summary": []any{}})
				before[m.callID(calls[0].ID)] = append(before[m.callID(calls[0].ID)], string(item))
			}
		}
	}
	var items []string
	for _, item := range gjson.GetBytes(body, "input").Array() {
		if item.Get("type").Str == "function_call" {
			items = append(items, before[item.Get("call_id").Str]...)
		}
		items = append(items, item.Raw)
	}
	body, _ = sjson.SetRawBytes(body, "input", []byte("["+strings.Join(items, ",")+"]"))
	return body
}

// geminiUsage reads the last count in a response. Every chunk has the count so far, and fantasy adds them all up.
func geminiUsage(response []byte) history.Usage {
	_, rest, _ := bytes.Cut(response[max(0, bytes.LastIndex(response, []byte(`"usageMetadata"`))):], []byte(":"))
	count := func(name string) int { return int(gjson.GetBytes(rest, name+"TokenCount").Int()) }
	return history.Usage{Input: count("prompt") - count("cachedContent"), CacheRead: count("cachedContent"), Output: count("candidates") + count("thoughts")}
}
