package compact

import (
	"fmt"
	"slices"

	"smol/agent/history"
	"smol/agent/model"
)

const (
	bytesPerToken  = 3 // a low figure, so that the estimate is high enough for CJK text too
	tokensPerBlock = 5
	tokensPerImage = 1600
)

func estimateEntry(e *history.Entry) (tokens int) {
	message, sent := e.ForModel()
	if !sent {
		return 0
	}
	for _, block := range message.Content {
		tokens += tokensPerBlock + (len(block.Text)+len(block.Thinking)+len(block.Arguments))/bytesPerToken
		if block.Type == history.BlockImage {
			tokens += tokensPerImage
		}
	}
	return tokens
}

// Overhead estimates the tokens that every request spends on the system prompt and the tools.
func Overhead(system string, tools []model.Tool) int {
	size := len(system)
	for _, tool := range tools {
		size += len(fmt.Sprint(tool.Description, tool.Schema))
	}
	return size / bytesPerToken
}

// ContextTokens is the size of the next request: the provider's last count, and
// an estimate for what came after. With no count it estimates all, and adds overhead.
func ContextTokens(branch history.Branch, overhead func() int) (tokens int) {
	summary, window := branch.Window()
	outdated := false // A count from before the compaction includes what the summary replaced.
	for _, e := range slices.Backward(window) {
		outdated = outdated || e.Type == history.TypeCompaction
		if e.Is(history.Assistant) && !outdated && e.Message.Usage.Total > e.Message.Usage.Output {
			return tokens + e.Message.Usage.Total
		}
		tokens += estimateEntry(e)
	}
	return tokens + len(summary)/bytesPerToken + overhead()
}
