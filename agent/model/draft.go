package model

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"smol/agent/history"
)

// A draft is a reply that is still arriving.
type draft struct {
	listen Listener
	blocks []*draftBlock
	usage  history.Usage

	stop        string // why it ended, in the provider's word
	explanation string // of that, if the provider gave one
}

type draftBlock struct {
	history.Block
	text   strings.Builder // the text, the reasoning or the arguments
	native string
}

// open adds a block.
func (d *draft) open(kind string) *draftBlock {
	b := &draftBlock{Block: history.Block{Type: kind}}
	d.blocks = append(d.blocks, b)
	return b
}

// current returns the last block, after adding one if that is of another kind.
func (d *draft) current(kind string) *draftBlock {
	if n := len(d.blocks); n > 0 && d.blocks[n-1].Type == kind {
		return d.blocks[n-1]
	}
	return d.open(kind)
}

// write adds a piece to a block, and tells the listener.
func (d *draft) write(b *draftBlock, piece string) {
	b.text.WriteString(piece)
	switch {
	case piece == "":
	case b.Type == history.BlockText && d.listen.Text != nil:
		d.listen.Text(piece)
	case b.Type == history.BlockThinking && d.listen.Reasoning != nil:
		d.listen.Reasoning(piece)
	}
}

// message returns what has arrived, as m's answer to q.
func (d *draft) message(m *Model, q query) history.Message {
	reply := history.Message{
		Role: history.Assistant, Provider: m.Provider, Model: m.ID, Content: history.Content{}, Usage: d.usage,
	}
	m.bill(&reply.Usage)
	usedIDs := map[string]bool{"": true}
	for _, message := range q.Messages {
		usedIDs[message.CallID] = true
	}
	for _, b := range d.blocks {
		block, text := b.Block, b.text.String()
		block.Signature = signatureOf(m.api, b.native)
		switch {
		case block.Type == history.BlockCall && block.Name == "": // a gateway's empty piece
			continue
		case block.Type == history.BlockCall:
			// Some local servers give every call the same id, or none. Anthropic refuses an id that occurs twice.
			if usedIDs[block.ID] {
				block.ID = "call_" + rand.Text()
			}
			usedIDs[block.ID] = true
			block.Arguments, block.Malformed = parseArguments(text)
		case text == "" && b.native == "":
			continue
		case text == "" || block.Type == history.BlockThinking: // a block without text is only for the provider
			block.Type = history.BlockThinking
			block.Thinking = text
		default:
			block.Text = text
		}
		reply.Content = append(reply.Content, block)
	}
	return reply
}

func parseArguments(text string) (arguments json.RawMessage, malformed string) {
	text = strings.TrimSpace(text)
	switch {
	case strings.HasPrefix(text, "{") && json.Valid([]byte(text)):
		return json.RawMessage(text), ""
	case text == "null":
		return json.RawMessage("{}"), ""
	}
	return json.RawMessage("{}"), text
}

// The words with which the providers end a reply, in lower case. Any other means that it failed for good.
var (
	finishedStops = strings.Fields("stop end end_turn eos eos_token stop_sequence pause_turn completed " +
		"tool_calls tool_use function_call")
	lengthStops   = strings.Fields("length max_tokens max_output_tokens")
	overflowStops = strings.Fields("model_context_window_exceeded model_length")
	glitchStops   = strings.Fields("error failed network_error insufficient_system_resource " +
		"malformed_function_call malformed_response unexpected_tool_call")
)

// outcome returns the stop reason of a reply whose stream has ended, or why it does not count as finished.
func (d *draft) outcome(m *Model, q query, reply history.Message) (string, error) {
	stop := strings.ToLower(d.stop)
	ending := strings.TrimSuffix(fmt.Sprintf("the reply ended with %q: %s", d.stop, d.explanation), ": ")
	windowWasFull := reply.Usage.Output == 0 && q.facts.window > 0 && reply.Usage.Total >= q.facts.window*99/100
	switch {
	case stop == "":
		return "", errIncomplete
	case slices.Contains(overflowStops, stop), slices.Contains(lengthStops, stop) && windowWasFull:
		return "", &refusal{kind: overflow, message: ending}
	case slices.Contains(lengthStops, stop):
		return history.Length, nil
	case slices.Contains(glitchStops, stop):
		return "", &refusal{kind: glitch, message: ending}
	case !slices.Contains(finishedStops, stop):
		return "", &refusal{kind: permanent, message: ending}
	case len(reply.Content.Of(history.BlockCall)) > 0:
		return history.ToolUse, nil
	case strings.TrimSpace(reply.Content.Text()) != "":
		return history.Stop, nil
	}
	// After a tool's result, a model may have nothing to add. From Gemini, an empty reply is always a fault.
	afterResult := len(q.Messages) > 0 && q.Messages[len(q.Messages)-1].Role == history.ToolResult
	thought := slices.ContainsFunc(reply.Content, func(b history.Block) bool { return b.Thinking != "" })
	if afterResult && !thought && m.api != "gemini" {
		return history.Stop, nil
	}
	return "", &refusal{kind: glitch, message: "the reply was empty"}
}
