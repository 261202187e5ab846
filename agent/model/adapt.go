package model

import (
	"errors"
	"math"

	"smol/agent/history"
)

// adapt learns from a refusal what m does not take, for this request and all later ones.
// It reports whether the request would now differ, and what the user should hear of that, if anything.
func (m *Model) adapt(q query, err error) (changed bool, notice string) {
	r, refused := errors.AsType[*refusal](err)
	// llama.cpp refuses an image with the status of a passing fault.
	if !refused || r.kind != permanent && !r.says("image input is not supported") {
		return false, ""
	}
	isImage := func(p part) bool { return p.Type == history.BlockImage }
	isReasoning := func(p part) bool { return p.Type == history.BlockThinking || p.native != "" }
	switch {
	case q.has(isImage) && r.says("image", " vision", "multimodal", "must be a string"):
		m.learn(func(f *facts) { f.images = false })
		return true, "It gets no more images"
	case !q.facts.needsReasoning && r.says("reasoning_content") && r.says("missing", "must be passed"):
		m.learn(func(f *facts) { f.needsReasoning = true })
	case q.has(isReasoning) && rejectsReasoning(r):
		m.learn(func(f *facts) { f.reasoningRefusedUpTo = refusedUpTo(q, r) })
	case q.Thinking == "off" && q.effort != "" && r.says("thinking", "reasoning", "effort"):
		m.learn(func(f *facts) { f.refusesOff = true })
	case !q.facts.refusesUsage && r.says("stream_options"):
		m.learn(func(f *facts) { f.refusesUsage = true })
	default:
		return false, ""
	}
	return true, ""
}

// rejectsReasoning reports that a provider refuses earlier reasoning. That may be bound to
// another account, or to a tool list that has changed since, or the server may take none back.
func rejectsReasoning(r *refusal) bool {
	return r.says("signature", "encrypted content", "encrypted_content", "not persisted", "type 'reasoning'") ||
		takesNoReasoning(r)
}

func takesNoReasoning(r *refusal) bool {
	return r.says("reasoning_content", "reasoning_details", "property 'reasoning'")
}

// refusedUpTo is the time of the latest message whose reasoning to leave out from now on.
// Later reasoning gets one chance, since it was made with the present account and tools.
func refusedUpTo(q query, r *refusal) int64 {
	if q.facts.reasoningRefusedUpTo > 0 || takesNoReasoning(r) {
		return math.MaxInt64
	}
	latest := int64(1)
	for _, message := range q.Messages {
		latest = max(latest, message.Time)
	}
	return latest
}
