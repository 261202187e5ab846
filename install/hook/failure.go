package hook

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// toolUse is what an event says of a tool's call. Hosts differ in the types of its fields.
type toolUse struct {
	Arguments   json.RawMessage `json:"tool_input"`
	Error       json.RawMessage `json:"error"`
	Response    json.RawMessage `json:"tool_response"`
	Result      json.RawMessage `json:"tool_result"`
	IsInterrupt bool            `json:"is_interrupt"`
}

// onFailure says what cured a command's error in an earlier session.
func onFailure(ctx context.Context, c call) ([]string, error) {
	return c.hint(ctx, textOf(c.Error), false)
}

// onCommandEnd is onFailure for a host that reports every command alike. Most write the exit code into the output.
func onCommandEnd(ctx context.Context, c call) ([]string, error) {
	output := textOf(c.Response) + textOf(c.Result)
	codes := regexp.MustCompile(`(?:Exit Code:|with exit code|exited with code) (\d+)`).FindAllStringSubmatch(output, -1)
	if len(codes) > 0 && codes[len(codes)-1][1] == "0" {
		return nil, nil
	}
	return c.hint(ctx, output, len(codes) == 0)
}

func (c call) hint(ctx context.Context, output string, mayHaveWorked bool) ([]string, error) {
	command := gjson.GetBytes(c.Arguments, "command").Str
	if command == "" || c.IsInterrupt {
		return nil, nil
	}
	hint, err := c.source().Hint(ctx, c.Session, command, output, mayHaveWorked)
	return []string{hint}, err
}

// textOf returns the text of a string, of a list of blocks, or of a tool's response.
func textOf(raw json.RawMessage) string {
	value := gjson.ParseBytes(raw)
	if !value.IsArray() && !value.IsObject() {
		return value.Str
	}
	var texts []string
	for key, part := range value.ForEach {
		if value.IsArray() || key.Str == "text" || key.Str == "llmContent" || key.Str == "text_result_for_llm" {
			texts = append(texts, textOf(json.RawMessage(part.Raw)))
		}
	}
	return strings.Join(texts, "\n")
}
