package model

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"smol/agent/history"
)

// Gemini's generateContent API. A native form is the part without its text or its call's id and arguments.
//
// Google's Go SDK is not used: it drops the members of a part that it does not know and a signed empty
// text, fails on a gateway's comment lines, and passes over an error inside a stream.

// placeholderSignature is what Google documents for a call that comes from elsewhere. Gemini 3 refuses one without any.
const placeholderSignature = "skip_thought_signature_validator"

func sendGemini(ctx context.Context, m *Model, q query) (*http.Response, error) {
	config := object{}
	if q.facts.maxOutput > 0 {
		config["maxOutputTokens"] = q.MaxOutput
	}
	if q.effort != "" {
		config["thinkingConfig"] = geminiThinking(q)
	}
	var contents []object
	for _, t := range q.turns {
		role := "user"
		if t.role == history.Assistant {
			role = "model"
		}
		contents = append(contents, object{"role": role, "parts": geminiParts(m, t)})
	}
	body := object{
		"systemInstruction": object{"parts": []object{{"text": q.System}}},
		"contents":          contents,
		"generationConfig":  config,
	}
	var declarations []object
	for _, tool := range q.Tools {
		// The older "parameters" takes only a subset of JSON Schema.
		declarations = append(declarations, object{
			"name": tool.Name, "description": tool.Description, "parametersJsonSchema": tool.Schema,
		})
	}
	if declarations != nil {
		body["tools"] = []object{{"functionDeclarations": declarations}}
	}
	return m.fetch(ctx, m.url+"/models/"+m.ID+":streamGenerateContent?alt=sse", body)
}

func geminiThinking(q query) object {
	switch {
	case q.effort == "none":
		return object{"thinkingBudget": 0}
	case len(q.facts.levels) > 0:
		return object{"includeThoughts": true, "thinkingLevel": strings.ToUpper(q.effort)}
	}
	return object{"includeThoughts": true, "thinkingBudget": budgets[q.effort]}
}

func geminiParts(m *Model, t turn) (parts []any) {
	for _, result := range t.results {
		outcome := "output"
		if result.IsError {
			outcome = "error"
		}
		response := object{"id": result.CallID, "name": result.Tool, "response": object{outcome: result.Content.Text()}}
		parts = append(parts, object{"functionResponse": response})
	}
	// Only the first call of a turn has a signature.
	needsSignature := strings.HasPrefix(m.ID, "gemini-") && !strings.HasPrefix(m.ID, "gemini-2")
	for _, p := range t.parts {
		part := cmp.Or(p.native, "{}")
		switch p.Type {
		case history.BlockImage:
			part = with(part, "inlineData", object{"mimeType": p.MimeType, "data": p.base64()})
		case history.BlockCall:
			part = with(part, "functionCall.id", p.ID)
			part = with(part, "functionCall.name", p.Name)
			part = with(part, "functionCall.args", p.Arguments)
			if needsSignature && !gjson.Get(part, "thoughtSignature").Exists() {
				part = with(part, "thoughtSignature", base64.StdEncoding.EncodeToString([]byte(placeholderSignature)))
			}
			needsSignature = false
		default:
			if text := p.Text + p.Thinking; text != "" {
				part = with(part, "text", text)
			}
		}
		parts = append(parts, json.RawMessage(part))
	}
	return parts
}

func geminiReader(d *draft) func(gjson.Result) {
	return func(event gjson.Result) {
		candidate := event.Get("candidates.0")
		for _, part := range candidate.Get("content.parts").Array() {
			readGeminiPart(d, part)
		}
		d.stop = cmp.Or(event.Get("promptFeedback.blockReason").Str, candidate.Get("finishReason").Str, d.stop)
		d.explanation = cmp.Or(candidate.Get("finishMessage").Str, d.explanation)
		if event.Get("promptFeedback.blockReason").Exists() {
			d.explanation = "the prompt was blocked"
		}
		if counts := event.Get("usageMetadata"); counts.Get("promptTokenCount").Exists() { // each has the count so far
			count := func(name string) int { return int(counts.Get(name + "TokenCount").Int()) }
			d.usage = history.Usage{
				Input: count("prompt") - count("cachedContent"), CacheRead: count("cachedContent"),
				Output: count("candidates") + count("thoughts"),
			}
		}
	}
}

// readGeminiPart joins the pieces of a text. A piece's signature stays with the whole.
func readGeminiPart(d *draft, part gjson.Result) {
	call, text := part.Get("functionCall"), part.Get("text").Str
	others := without(part.Raw, "text")
	switch {
	case call.Exists():
		b := d.open(history.BlockCall)
		b.ID, b.Name = call.Get("id").Str, call.Get("name").Str
		b.native = without(part.Raw, "functionCall.args")
		d.write(b, call.Get("args").Raw)
	case text != "":
		kind := history.BlockText
		if part.Get("thought").Bool() {
			kind = history.BlockThinking
		}
		b := d.current(kind)
		if b.text.Len() == 0 && b.native != "" { // a part without text is complete
			b = d.open(kind)
		}
		if !gjson.Get(b.native, "thoughtSignature").Exists() {
			b.native = cmp.Or(others, b.native)
		}
		d.write(b, text)
	case without(part.Raw, "text", "thought") != "": // such as a signature that comes last, on an empty text
		d.open(history.BlockThinking).native = part.Raw
	}
}
