package model

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"charm.land/fantasy"
	"charm.land/fantasy/providers/google"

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

// rereads reports whether m takes back a message's reasoning: only if it wrote the whole message.
// Groq and Cerebras refuse even their own.
func (m *Model) rereads(message history.Message) bool {
	return message.Provider == m.Provider && message.Model == m.ID && message.Error == "" && m.Provider != "groq" && m.Provider != "cerebras"
}

// standIn is what goes before a call that has no reasoning of m's own, for the models that refuse such a call.
func (m *Model) standIn() (part fantasy.ReasoningPart, needed bool) {
	switch id := strings.ToLower(m.ID); {
	case m.api == "gemini": // Google documents this value for a history that comes from elsewhere
		part.ProviderOptions = fantasy.ProviderOptions{google.Name: &google.ReasoningMetadata{Signature: "skip_thought_signature_validator"}}
		return part, strings.HasPrefix(id, "gemini-") && !strings.HasPrefix(id, "gemini-2")
	case m.api == "chat" && slices.Contains([]string{"deepseek", "moonshot", "opencode-zen"}, m.Provider):
		part.Text = " " // Kimi takes an empty text for none
		return part, m.spec.CanReason && (strings.Contains(id, "deepseek") || strings.Contains(id, "kimi"))
	}
	return part, false
}
