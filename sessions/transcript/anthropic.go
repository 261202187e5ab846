package transcript

import "github.com/tidwall/gjson"

// blocks reads a message's content in the form of Anthropic's API, which many hosts store: a string, or
// a list of blocks. The host's own functions take each text, and each tool's result.
func (r *reader) blocks(content gjson.Result, onText func(string), onResult func(toolResult)) {
	if !content.IsArray() {
		onText(content.Str)
		return
	}
	for _, block := range content.ForEach {
		switch kind := block.Get("type").Str; kind {
		case "text":
			onText(block.Get("text").Str)
		case "thinking":
			r.say(Reasoning, block.Get("thinking").Str)
		case "tool_use", "server_tool_use":
			r.call(block.Get("id").Str, block.Get("name").Str, block.Get("input"))
		case "tool_result":
			onResult(parseToolResult(block))
		case "image", "document", "file", "redacted_thinking":
		default:
			r.unknown(kind)
		}
	}
}

// A toolResult is a block of that name.
type toolResult struct {
	id      string
	content gjson.Result
	failed  bool
}

// parseToolResult goes through the block once, since results are most of a transcript's bytes.
func parseToolResult(block gjson.Result) (result toolResult) {
	for key, value := range block.ForEach {
		switch key.Str {
		case "tool_use_id":
			result.id = value.Str
		case "content":
			result.content = value
		case "is_error":
			result.failed = value.Bool()
		}
	}
	return result
}

// speaker returns the kind of a text by its message's role.
func speaker(role string) Kind {
	if role == "user" {
		return Prompt
	}
	return Answer
}
