package model

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"
	"github.com/anthropics/anthropic-sdk-go/packages/param"
	"github.com/tidwall/gjson"

	"smol/agent/history"
)

// Anthropic's Messages API. A native form is the block as it started, with its signature.

// usualMaxOutput is for a model that we do not know, since this API insists on a limit.
const usualMaxOutput = 16_384

func sendAnthropic(ctx context.Context, m *Model, q query) (response *http.Response, err error) {
	params := anthropic.MessageNewParams{
		Model:     m.ID,
		MaxTokens: int64(min(q.MaxOutput, cmp.Or(q.facts.maxOutput, usualMaxOutput))),
		System:    []anthropic.TextBlockParam{{Text: q.System, CacheControl: anthropic.NewCacheControlEphemeralParam()}},
	}
	for _, tool := range q.Tools {
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name: tool.Name, Description: anthropic.String(tool.Description),
			InputSchema: param.Override[anthropic.ToolInputSchemaParam](tool.Schema),
		}})
	}
	marked := q.cacheTurns()
	for i, t := range q.turns {
		blocks := anthropicBlocks(t)
		if mark := blocks[len(blocks)-1].GetCacheControl(); mark != nil && slices.Contains(marked, i) {
			*mark = anthropic.NewCacheControlEphemeralParam()
		}
		if t.role == history.Assistant {
			params.Messages = append(params.Messages, anthropic.NewAssistantMessage(blocks...))
		} else {
			params.Messages = append(params.Messages, anthropic.NewUserMessage(blocks...))
		}
	}
	setAnthropicThinking(&params, m, q)

	client := anthropic.Client{Options: []option.RequestOption{ // NewClient would read the process's environment
		option.WithBaseURL(m.url + "/"), option.WithHTTPClient(m.client()), option.WithMaxRetries(0),
	}}
	err = client.Post(ctx, "messages", params, &response, option.WithJSONSet("stream", true))
	return response, err
}

func anthropicBlocks(t turn) (blocks []anthropic.ContentBlockParamUnion) {
	for _, result := range t.results {
		blocks = append(blocks, anthropic.NewToolResultBlock(result.CallID, result.Content.Text(), result.IsError))
	}
	for _, p := range t.parts {
		switch {
		case p.native != "":
			blocks = append(blocks, param.Override[anthropic.ContentBlockParamUnion](restoreAnthropic(p)))
		case p.Type == history.BlockText:
			blocks = append(blocks, anthropic.NewTextBlock(p.Text))
		case p.Type == history.BlockImage:
			blocks = append(blocks, anthropic.NewImageBlockBase64(p.MimeType, p.base64()))
		case p.Type == history.BlockCall:
			blocks = append(blocks, anthropic.NewToolUseBlock(p.ID, p.Arguments, p.Name))
		}
	}
	return blocks
}

func restoreAnthropic(p part) json.RawMessage {
	block := p.native
	switch gjson.Get(block, "type").Str {
	case "thinking":
		block = with(block, "thinking", p.Thinking)
	case "tool_use":
		block = with(with(block, "id", p.ID), "input", p.Arguments)
	}
	return json.RawMessage(block)
}

func setAnthropicThinking(params *anthropic.MessageNewParams, m *Model, q query) {
	const leastBudget = 1024
	budget := min(int64(budgets[q.effort]), params.MaxTokens*3/4)
	switch {
	case q.effort == "":
	case q.effort == "none":
		params.Thinking.OfDisabled = new(anthropic.NewThinkingConfigDisabledParam())
	case takesEffort(m.ID, q.facts):
		// Newer models leave out the text of their thinking unless it is asked for.
		display := anthropic.ThinkingConfigAdaptiveDisplaySummarized
		params.Thinking.OfAdaptive = &anthropic.ThinkingConfigAdaptiveParam{Display: display}
		params.OutputConfig.Effort = anthropic.OutputConfigEffort(q.effort)
	case budget >= leastBudget:
		params.Thinking = anthropic.ThinkingConfigParamOfEnabled(budget)
	}
}

var budgetClaude = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`claude-(3|[a-z]+-4([-.][015])?(-\d{8}|$))`)
})

// takesEffort reports whether a model takes a level and no budget. Claude does
// from 4.6 on, whatever the catalogue says: that lists levels for Opus 4.5 too.
func takesEffort(id string, known facts) bool {
	if strings.Contains(id, "claude-") {
		return !budgetClaude().MatchString(id)
	}
	return len(known.levels) > 0
}

func anthropicReader(d *draft) func(gjson.Result) {
	blocks := map[int64]*draftBlock{}
	return func(event gjson.Result) {
		index, delta := event.Get("index").Int(), event.Get("delta")
		switch event.Get("type").Str {
		case "message_start":
			readAnthropicUsage(&d.usage, event.Get("message.usage"))
		case "content_block_start":
			blocks[index] = startAnthropicBlock(d, event.Get("content_block"))
		case "content_block_delta":
			b := blocks[index]
			if b == nil {
				return
			}
			d.write(b, firstOf(delta, "text", "thinking", "partial_json").Str)
			if piece := delta.Get("signature"); piece.Exists() {
				b.native = with(b.native, "signature", gjson.Get(b.native, "signature").Str+piece.Str)
			}
		case "content_block_stop":
			if b := blocks[index]; b != nil && b.text.Len() == 0 { // a gateway may send a call whole, at its start
				d.write(b, string(b.Arguments))
			}
		case "message_delta":
			d.stop = cmp.Or(delta.Get("stop_reason").Str, d.stop)
			d.explanation = delta.Get("stop_details.explanation").Str
			readAnthropicUsage(&d.usage, event.Get("usage"))
		}
	}
}

func startAnthropicBlock(d *draft, start gjson.Result) *draftBlock {
	b := d.open(history.BlockThinking) // also for redacted thinking, and for what we do not know
	b.native = start.Raw
	switch start.Get("type").Str {
	case "text":
		b.Type = history.BlockText
		b.native = "" // its only other member is citations, of documents that we never send
	case "tool_use":
		b.Type = history.BlockCall
		b.ID, b.Name = start.Get("id").Str, start.Get("name").Str
		b.Arguments = json.RawMessage(start.Get("input").Raw)
		b.native = without(start.Raw, "input")
	}
	d.write(b, firstOf(start, "text", "thinking").Str)
	return b
}

// readAnthropicUsage takes counts that only grow, and of which an event may leave some out.
func readAnthropicUsage(u *history.Usage, counts gjson.Result) {
	for name, field := range map[string]*int{
		"input_tokens": &u.Input, "output_tokens": &u.Output,
		"cache_read_input_tokens": &u.CacheRead, "cache_creation_input_tokens": &u.CacheWrite,
	} {
		*field = cmp.Or(int(counts.Get(name).Int()), *field)
	}
}
