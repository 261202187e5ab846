package model

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"strings"

	"charm.land/fantasy"
	"charm.land/fantasy/providers/google"
	"charm.land/fantasy/providers/openai"
	"github.com/tidwall/gjson"

	"smol/agent/history"
)

// seal turns what a provider attached to its reasoning into text for the transcript.
func seal(metadata fantasy.ProviderMetadata) string {
	if g, ok := metadata[google.Name].(*google.ReasoningMetadata); ok {
		// Gemini's signature is raw bytes in a string, which JSON would mangle.
		metadata = maps.Clone(metadata)
		metadata[google.Name] = &google.ReasoningMetadata{Signature: base64.StdEncoding.EncodeToString([]byte(g.Signature)), ToolID: g.ToolID}
	}
	data, _ := json.Marshal(metadata)
	return string(data)
}

// unseal undoes seal. Anything else gives nothing.
func unseal(signature string) fantasy.ProviderOptions {
	var raw map[string]json.RawMessage
	if json.Unmarshal([]byte(signature), &raw) != nil {
		return nil
	}
	options, _ := fantasy.UnmarshalProviderOptions(raw)
	if g, ok := options[google.Name].(*google.ReasoningMetadata); ok {
		bytes, _ := base64.StdEncoding.DecodeString(g.Signature)
		g.Signature = string(bytes)
	}
	return options
}

// restoreReasoning returns a rewriter that puts encrypted reasoning back into a
// Responses request, before the call that it led to: fantasy leaves it out. It
// returns nil if there is nothing to put back.
func (m *Model) restoreReasoning(messages []history.Message) func([]byte) []byte {
	if m.api != "responses" {
		return nil
	}
	before := map[string][]string{}
	for _, message := range messages {
		calls := message.Content.Of(history.BlockCall)
		if len(calls) == 0 || !m.wrote(message) {
			continue
		}
		for _, b := range message.Content.Of(history.BlockThinking) {
			if r, ok := unseal(b.Signature)[openai.Name].(*openai.ResponsesReasoningMetadata); ok && r.EncryptedContent != nil {
				item, _ := json.Marshal(map[string]any{"type": "reasoning", "encrypted_content": r.EncryptedContent, "summary": []any{}})
				before[m.callID(calls[0].ID)] = append(before[m.callID(calls[0].ID)], string(item))
			}
		}
	}
	if len(before) == 0 {
		return nil
	}
	return func(body []byte) []byte {
		input := gjson.GetBytes(body, "input")
		var items []string
		for _, item := range input.Array() {
			if item.Get("type").Str == "function_call" {
				items = append(items, before[item.Get("call_id").Str]...)
			}
			items = append(items, item.Raw)
		}
		return []byte(string(body[:input.Index]) + "[" + strings.Join(items, ",") + "]" + string(body[input.Index+len(input.Raw):]))
	}
}
