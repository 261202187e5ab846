package model

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"smol/agent/history"
)

// chatStream follows one reply on the chat wire. That has one text and one reasoning, however their pieces alternate.
// The native form of the reasoning names the field that it came in, and that of a call has the call's other members.
type chatStream struct {
	*draft
	text, reasoning *draftBlock
	details         []*reasoningDetail
	calls           map[string]*draftBlock // the latest for each index
}

// A reasoningDetail is one of OpenRouter's reasoning_details, which hold the signatures of the models behind it.
type reasoningDetail struct {
	members object
	text    strings.Builder // arrives in pieces
	textKey string
}

func chatReader(d *draft) func(gjson.Result) {
	return (&chatStream{draft: d, calls: map[string]*draftBlock{}}).read
}

func (s *chatStream) read(event gjson.Result) {
	choice := event.Get("choices.0")
	delta := firstOf(choice, "delta", "message")
	s.readReasoning(delta)
	s.readContent(delta.Get("content"))
	s.writeText(delta.Get("refusal").Str)
	for _, call := range delta.Get("tool_calls").Array() {
		s.readCall(call)
	}
	if counts := firstOf(event, "usage", "choices.0.usage", "x_groq.usage"); counts.IsObject() {
		s.usage = openAIUsage(counts)
	}
	s.stop = cmp.Or(choice.Get("finish_reason").Str, s.stop)
	if s.stop != "" && s.details != nil {
		s.keepDetails()
	}
}

func (s *chatStream) writeText(piece string) {
	if piece == "" {
		return
	}
	if s.text == nil {
		s.text = s.open(history.BlockText)
	}
	s.write(s.text, piece)
}

func (s *chatStream) writeReasoning(field, piece string) {
	if s.reasoning == nil {
		s.reasoning = s.open(history.BlockThinking)
		s.reasoning.native = with("{}", "field", field)
	}
	s.write(s.reasoning, piece)
}

// readContent takes a string, or Mistral's list of text and thinking chunks.
func (s *chatStream) readContent(content gjson.Result) {
	if !content.IsArray() {
		s.writeText(content.Str)
		return
	}
	for _, chunk := range content.Array() {
		s.writeText(chunk.Get("text").Str)
		for _, piece := range chunk.Get("thinking").Array() {
			s.writeReasoning("content", cmp.Or(piece.Get("text").Str, piece.Str))
		}
	}
}

func (s *chatStream) readReasoning(delta gjson.Result) {
	for _, field := range []string{"reasoning_content", "reasoning", "reasoning_text"} {
		if piece := delta.Get(field).Str; piece != "" {
			s.writeReasoning(field, piece)
			break // some servers send the same text in two fields
		}
	}
	for _, piece := range delta.Get("reasoning_details").Array() {
		s.readDetail(piece)
	}
}

// readDetail joins the pieces of a text or a summary. Any other detail comes whole.
func (s *chatStream) readDetail(piece gjson.Result) {
	members, ok := piece.Value().(object)
	if !ok {
		return
	}
	textKey := map[string]string{"reasoning.text": "text", "reasoning.summary": "summary"}[piece.Get("type").Str]
	var detail *reasoningDetail
	if n := len(s.details); n > 0 && textKey != "" {
		last := s.details[n-1]
		if last.textKey == textKey && (members["index"] == nil || last.members["index"] == members["index"]) {
			detail = last
		}
	}
	if detail == nil {
		detail = &reasoningDetail{members: object{}, textKey: textKey}
		s.details = append(s.details, detail)
	}
	if textKey != "" {
		detail.text.WriteString(piece.Get(textKey).Str)
	}
	for key, value := range members {
		if value != nil && value != "" {
			detail.members[key] = value
		}
	}
}

func (s *chatStream) keepDetails() {
	var all []object
	for _, detail := range s.details {
		if detail.textKey != "" {
			detail.members[detail.textKey] = detail.text.String()
		}
		all = append(all, detail.members)
	}
	s.writeReasoning("reasoning", "")
	s.reasoning.native = with(s.reasoning.native, "details", all)
}

func (s *chatStream) readCall(piece gjson.Result) {
	index, id := piece.Get("index").String(), piece.Get("id").Str
	name := piece.Get("function.name").Str
	arguments := piece.Get("function.arguments").String() // an object, from some servers
	call := s.calls[index]
	if i := slices.IndexFunc(s.blocks, func(b *draftBlock) bool { return id != "" && b.ID == id }); i >= 0 && name == "" {
		call = s.blocks[i]
	}
	if call == nil || name != "" && startsAnotherCall(call, id, arguments) {
		call = s.open(history.BlockCall)
		s.calls[index] = call
	}
	call.ID = cmp.Or(call.ID, id)
	call.Name = cmp.Or(call.Name, name)
	call.native = cmp.Or(without(piece.Raw, "index", "id", "type", "function"), call.native) // as Gemini's signature
	s.write(call, arguments)
}

// startsAnotherCall tells a new call from more of the open one, where a gateway gives all calls the same index.
func startsAnotherCall(open *draftBlock, id, arguments string) bool {
	if id != "" && open.ID != "" && id != open.ID {
		return true
	}
	return strings.HasPrefix(arguments, "{") && json.Valid([]byte(open.text.String()))
}
