package transcript

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"smol/internal/has"
)

type queuedPrompt struct {
	Offset int64  `json:"offset"` // of its record
	Sum    uint32 `json:"sum"`
}

// queueOperation follows the prompts that are typed while the model works. One that waits for the end
// of the turn is dequeued, and then has a record of its own. One that reaches the model in mid-turn is
// removed, and in many versions is kept nowhere else. popAll takes prompts back into the editor.
func (c *claudeReader) queueOperation(record gjson.Result) {
	const maxQueued = 32
	switch text := textOf(record.Get("content")); record.Get("operation").Str {
	case "enqueue":
		isTyped := text != "" && !has.AnyPrefix(text, claudeNotices...) && !strings.HasPrefix(text, `{"task_id":`)
		isBareCommand := strings.HasPrefix(text, "/") && !strings.ContainsAny(text, " \n")
		if isTyped && !isBareCommand && len(c.Queued) < maxQueued {
			c.Queued = append(c.Queued, queuedPrompt{c.Offset, textSum(text)})
			c.Delivered = nil
		}
	case "remove":
		c.at(record.Get("timestamp").Str)
		for _, queued := range c.Queued { // The record does not say which, and all go together.
			recordsAt(c.source.Name, queued.Offset, func(enqueued gjson.Result) bool {
				c.say(Prompt, textOf(enqueued.Get("content")))
				return false
			})
			c.Delivered = append(c.Delivered, queued.Sum)
		}
		c.Queued = nil
	case "popAll":
		for range c.Queued {
			c.skip("prompt taken back before it was sent")
		}
		c.Queued = nil
	}
}

// wasDelivered settles a prompt's own record with the queue, and reports whether the prompt was read already.
func (c *claudeReader) wasDelivered(text string) bool {
	sum := textSum(text)
	if at := slices.Index(c.Delivered, sum); at >= 0 {
		c.Delivered = slices.Delete(c.Delivered, at, at+1)
		return true
	}
	c.Delivered = nil
	if len(c.Queued) > 0 { // Without an equal, it is the oldest, which the host has reworded.
		at := max(0, slices.IndexFunc(c.Queued, func(queued queuedPrompt) bool { return queued.Sum == sum }))
		c.Queued = slices.Delete(c.Queued, at, at+1)
	}
	return false
}
