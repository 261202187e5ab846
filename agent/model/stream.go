package model

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	"charm.land/fantasy"

	"smol/agent/history"
)

// stall is how long a model may be silent. A local one reads a long prompt for minutes.
const stall = 10 * time.Minute

// Listener hears a reply as it arrives.
type Listener struct {
	Text, Reasoning func(delta string)
	// Retry says that what arrived so far is void, and that the request will be made again.
	Retry func(cause error, wait time.Duration)
}

// stream makes one request. With an error it returns what had arrived.
func (m *Model) stream(ctx context.Context, r Request, listen Listener) (history.Message, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(stall, func() { cancel(errStalled) })
	defer silence.Stop()

	reply := draft{Message: history.Message{Role: history.Assistant, Provider: m.Provider, Model: m.ID}, open: map[string]*growing{}, ids: map[string]bool{}}
	for _, message := range r.Messages {
		reply.ids[message.CallID] = true
	}
	var heard *bytes.Buffer
	if m.api == "gemini" {
		heard = new(bytes.Buffer)
	}
	parts, err := m.open(ctx, r, m.client(func(body []byte) []byte { return m.mend(r, body) }, heard))
	if err == nil {
		for part := range parts {
			silence.Reset(stall)
			err = cmp.Or(err, part.Error)
			reply.add(part, listen)
		}
	}
	if err == nil && reply.StopReason == "" {
		err = fantasy.NewIncompleteStreamError()
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if heard != nil {
		reply.Usage = geminiUsage(heard.Bytes())
	}
	m.bill(&reply.Usage)
	return reply.finish(), err
}

func (m *Model) open(ctx context.Context, r Request, client *http.Client) (fantasy.StreamResponse, error) {
	w := wires[m.api]
	// Given no key, an SDK looks for one of its own.
	provider, err := w.open(m.url, cmp.Or(m.key, "none"), client)
	if err != nil {
		return nil, err
	}
	language, err := provider.LanguageModel(ctx, m.ID)
	if err != nil {
		return nil, err
	}
	r.Thinking = m.Level(r.Thinking)
	r.MaxOutput = min(r.MaxOutput, int(cmp.Or(m.spec.DefaultMaxTokens, 16_384)))
	call := m.call(r)
	call.ProviderOptions = fantasy.ProviderOptions{provider.Name(): w.options(m, r)}
	return language.Stream(ctx, call)
}

// A draft is a reply that is still arriving.
type draft struct {
	history.Message
	blocks []*growing
	open   map[string]*growing
	ids    map[string]bool // of the conversation's calls
}

type growing struct {
	history.Block
	text strings.Builder
}

func (d *draft) block(kind, id string) *growing {
	if d.open[kind+id] == nil {
		d.open[kind+id] = &growing{Block: history.Block{Type: kind}}
		d.blocks = append(d.blocks, d.open[kind+id])
	}
	return d.open[kind+id]
}

func (d *draft) add(part fantasy.StreamPart, listen Listener) {
	switch part.Type {
	case fantasy.StreamPartTypeTextDelta:
		d.block(history.BlockText, part.ID).grow(part.Delta, listen.Text)
	case fantasy.StreamPartTypeTextEnd:
		delete(d.open, history.BlockText+part.ID)
	case fantasy.StreamPartTypeReasoningStart, fantasy.StreamPartTypeReasoningDelta, fantasy.StreamPartTypeReasoningEnd:
		b := d.block(history.BlockThinking, part.ID)
		b.grow(part.Delta, listen.Reasoning)
		if len(part.ProviderMetadata) > 0 {
			b.Signature = seal(part.ProviderMetadata)
		}
		if part.Type == fantasy.StreamPartTypeReasoningEnd {
			delete(d.open, history.BlockThinking+part.ID)
		}
	case fantasy.StreamPartTypeToolCall:
		d.addCall(part.ID, part.ToolCallName, strings.TrimSpace(part.ToolCallInput))
	case fantasy.StreamPartTypeFinish:
		u := part.Usage
		d.Usage = history.Usage{Input: int(u.InputTokens), Output: int(u.OutputTokens), CacheRead: int(u.CacheReadTokens), CacheWrite: int(u.CacheCreationTokens)}
		d.StopReason = cmp.Or(stopReasons[part.FinishReason], history.Stop)
	}
}

var stopReasons = map[fantasy.FinishReason]string{
	fantasy.FinishReasonToolCalls:     history.ToolUse,
	fantasy.FinishReasonLength:        history.Length,
	fantasy.FinishReasonContentFilter: history.Failed,
	fantasy.FinishReasonError:         history.Failed,
}

func (b *growing) grow(delta string, tell func(string)) {
	b.text.WriteString(delta)
	if delta != "" && tell != nil {
		tell(delta)
	}
}

func (d *draft) addCall(id, name, arguments string) {
	// Some local servers give every call the same id, or none. Anthropic refuses a conversation that has one twice.
	if id == "" || d.ids[id] {
		id = "call_" + rand.Text()
	}
	d.ids[id] = true
	call := history.Block{Type: history.BlockCall, ID: id, Name: name, Arguments: json.RawMessage("{}")}
	if strings.HasPrefix(arguments, "{") && json.Valid([]byte(arguments)) {
		call.Arguments = json.RawMessage(arguments)
	} else if arguments != "null" {
		call.Malformed = arguments
	}
	d.blocks = append(d.blocks, &growing{Block: call})
}

func (d *draft) finish() history.Message {
	d.Content = history.Content{}
	for _, b := range d.blocks {
		if b.Type == history.BlockThinking {
			b.Thinking = b.text.String()
		} else {
			b.Text = b.text.String()
		}
		if b.Type != history.BlockText || b.Text != "" {
			d.Content = append(d.Content, b.Block)
		}
	}
	return d.Message
}

var (
	errStalled = errors.New("the model fell silent")
	errForeign = errors.New("redirect refused")
)
