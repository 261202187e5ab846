package model

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
	"github.com/tidwall/gjson"

	"smol/agent/history"
)

// OpenAI's Responses API. A native form is the whole output item, since
// OpenAI discards the reasoning that follows an item that was altered in any way.

// postToOpenAI makes a streaming request on one of OpenAI's two wires.
func postToOpenAI(ctx context.Context, m *Model, path string, params any) (response *http.Response, err error) {
	client := openai.Client{Options: []option.RequestOption{ // NewClient would read the process's environment
		option.WithBaseURL(m.url + "/"), option.WithHTTPClient(m.client()), option.WithMaxRetries(0),
	}}
	err = client.Post(ctx, path, params, &response, option.WithJSONSet("stream", true))
	return response, err
}

func sendResponses(ctx context.Context, m *Model, q query) (*http.Response, error) {
	params := responses.ResponseNewParams{Model: m.ID, Store: openai.Bool(false), PromptCacheKey: openai.String(q.Session)}
	if q.facts.maxOutput > 0 {
		params.MaxOutputTokens = openai.Int(int64(q.MaxOutput))
	}
	systemRole := responses.EasyInputMessageRoleSystem
	if q.facts.thinks {
		params.Include = []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent}
		params.Reasoning.Effort = openai.ReasoningEffort(q.effort)
	}
	if q.Thinking != "off" {
		params.Reasoning.Summary = openai.ReasoningSummaryAuto
	}
	if q.facts.thinks && strings.HasPrefix(m.ID, "gpt-") {
		systemRole = responses.EasyInputMessageRoleDeveloper
	}
	for _, tool := range q.Tools {
		params.Tools = append(params.Tools, responses.ToolUnionParam{OfFunction: &responses.FunctionToolParam{
			Name: tool.Name, Description: openai.String(tool.Description), Parameters: tool.Schema,
			Strict: openai.Bool(false), // a strict schema has no optional arguments
		}})
	}
	input := responses.ResponseInputParam{responses.ResponseInputItemParamOfMessage(q.System, systemRole)}
	for _, t := range q.turns {
		input = append(input, responsesItems(t)...)
	}
	params.Input.OfInputItemList = input
	return postToOpenAI(ctx, m, "responses", params)
}

func responsesItems(t turn) (items responses.ResponseInputParam) {
	for _, result := range t.results {
		items = append(items, responses.ResponseInputItemParamOfFunctionCallOutput(result.CallID, result.Content.Text()))
	}
	if t.role == history.User {
		return append(items, responsesPrompt(t.parts))
	}
	for _, p := range t.parts {
		var item responses.ResponseInputItemUnionParam
		switch {
		case p.native != "":
			item = param.Override[responses.ResponseInputItemUnionParam](restoreResponses(p))
		case p.Type == history.BlockCall:
			item = responses.ResponseInputItemParamOfFunctionCall(string(p.Arguments), p.ID, p.Name)
		default:
			item = responses.ResponseInputItemParamOfMessage(p.Text, responses.EasyInputMessageRoleAssistant)
			item.OfMessage.Phase = responses.EasyInputMessagePhase(p.Phase)
		}
		items = append(items, item)
	}
	return items
}

// restoreResponses alters an item only where a server would refuse it as it came.
func restoreResponses(p part) json.RawMessage {
	item := p.native
	if p.Type == history.BlockCall {
		item = with(item, "call_id", p.ID)
	}
	if p.Malformed != "" {
		item = with(item, "arguments", string(p.Arguments))
	}
	return json.RawMessage(item)
}

func responsesPrompt(parts []part) responses.ResponseInputItemUnionParam {
	var content responses.ResponseInputMessageContentListParam
	for _, p := range parts {
		piece := responses.ResponseInputContentParamOfInputText(p.Text)
		if p.Type == history.BlockImage {
			piece = responses.ResponseInputContentParamOfInputImage(responses.ResponseInputImageDetailAuto)
			piece.OfInputImage.ImageURL = openai.String(p.dataURL())
		}
		content = append(content, piece)
	}
	return responses.ResponseInputItemParamOfMessage(content, responses.EasyInputMessageRoleUser)
}

// responsesStream follows the output items of one response.
type responsesStream struct {
	*draft
	items map[string]*draftBlock // by output_index, or by id from a server that has no indexes
}

func responsesReader(d *draft) func(gjson.Result) {
	return responsesStream{d, map[string]*draftBlock{}}.read
}

func (s responsesStream) read(event gjson.Result) {
	key := firstOf(event, "output_index", "item_id", "item.id").String()
	switch strings.TrimPrefix(event.Get("type").Str, "response.") {
	case "output_item.added":
		s.item(key, event.Get("item.type").Str)
	case "output_text.delta", "refusal.delta":
		s.write(s.item(key, "message"), event.Get("delta").Str)
	case "reasoning_summary_text.delta", "reasoning_text.delta":
		s.write(s.item(key, "reasoning"), event.Get("delta").Str)
	case "reasoning_summary_part.added":
		if b := s.item(key, "reasoning"); b.text.Len() > 0 {
			s.write(b, "\n\n")
		}
	case "output_item.done":
		s.finishItem(s.item(key, event.Get("item.type").Str), event.Get("item"))
	case "completed", "incomplete", "failed":
		s.finish(event.Get("response"), strings.TrimPrefix(event.Get("type").Str, "response."))
	}
}

func (s responsesStream) item(key, itemType string) *draftBlock {
	if s.items[key] == nil {
		s.items[key] = s.open(blockType(itemType))
	}
	return s.items[key]
}

func blockType(itemType string) string {
	switch itemType {
	case "message":
		return history.BlockText
	case "function_call":
		return history.BlockCall
	}
	return history.BlockThinking // also for an item that we do not know
}

func (s responsesStream) finishItem(b *draftBlock, item gjson.Result) {
	b.native = item.Raw
	b.Phase = item.Get("phase").Str
	b.ID, b.Name = item.Get("call_id").Str, item.Get("name").Str
	if b.text.Len() > 0 {
		return
	}
	s.write(b, item.Get("arguments").Str)
	for _, piece := range item.Get("[summary.#.text,content.#.text]|@flatten").Array() {
		s.write(b, piece.Str)
	}
}

func (s responsesStream) finish(response gjson.Result, status string) {
	// Some servers end their items only here, and Azure adds the encrypted reasoning only here.
	for i, item := range response.Get("output").Array() {
		if i == len(s.blocks) {
			s.open(blockType(item.Get("type").Str))
		}
		b := s.blocks[i]
		gainsReasoning := item.Get("encrypted_content").Str != "" && gjson.Get(b.native, "encrypted_content").Str == ""
		if b.Type == blockType(item.Get("type").Str) && (b.native == "" || gainsReasoning) {
			s.finishItem(b, item)
		}
	}
	s.usage = openAIUsage(response.Get("usage"))
	s.stop = cmp.Or(response.Get("incomplete_details.reason").Str, status)

	isUnfinishedCall := func(b *draftBlock) bool { return b.Type == history.BlockCall && b.native == "" }
	if s.stop == "completed" && slices.ContainsFunc(s.blocks, isUnfinishedCall) {
		s.stop = "" // the stream has lost events
	}
	s.blocks = slices.DeleteFunc(s.blocks, isUnfinishedCall)
}

// openAIUsage reads the counts of both of OpenAI's wires, wherever their imitators put them.
func openAIUsage(counts gjson.Result) history.Usage {
	count := func(paths ...string) int { return int(firstOf(counts, paths...).Int()) }
	u := history.Usage{
		Output: count("output_tokens", "completion_tokens"),
		CacheRead: count("input_tokens_details.cached_tokens", "prompt_tokens_details.cached_tokens",
			"prompt_cache_hit_tokens", "cached_tokens"),
		CacheWrite: count("input_tokens_details.cache_write_tokens", "prompt_tokens_details.cache_write_tokens"),
	}
	u.Input = max(0, count("input_tokens", "prompt_tokens")-u.CacheRead-u.CacheWrite)
	u.Cost.Total = counts.Get("cost").Num // OpenRouter's
	return u
}
