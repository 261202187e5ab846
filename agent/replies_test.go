package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"smol/fixtures/model"
)

// These tests are about replies that break off, and about servers that only resemble their wire.

func (r *rig) asked(want int) {
	r.Helper()
	if got := len(r.model.Requests()); got != want {
		r.Errorf("the model was asked %d times, want %d", got, want)
	}
}

// chunk is an event of the chat wire, and chunkEnd the last.
func chunk(delta string) string { return `{"choices":[{"index":0,"delta":` + delta + `}]}` }

const chunkEnd = `{"choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}`

func TestOnlyAFinishedReplyCounts(t *testing.T) {
	ending := func(stop string) model.Reply { return model.Reply{Text: "Half", Stop: stop} }
	const refusal = `{"type":"message_delta","delta":{"stop_reason":"refusal","stop_details":{"explanation":"It looks harmful."}}}`
	for _, c := range []struct {
		name, api string
		reply     model.Reply
		failure   string // empty if it is tried again
	}{
		{"error", "chat", ending("error"), ""},
		{"network", "chat", ending("network_error"), ""},
		{"resources", "chat", ending("insufficient_system_resource"), ""},
		{"no reason", "chat", events(chunk(`{"content":"Half"}`), "[DONE]"), ""},
		{"torn event", "chat", events(chunk(`{"content":"Half"}`), `{"choices":[{"del`, chunkEnd), ""},
		{"numeric code", "chat", events(chunk(`{"content":"Half"}`), `{"error":{"code":502,"message":"Provider returned error"}}`), ""},
		{"empty", "chat", model.Reply{}, ""},
		{"malformed call", "gemini", ending("MALFORMED_FUNCTION_CALL"), ""},
		{"unexpected call", "gemini", model.Reply{Stop: "UNEXPECTED_TOOL_CALL"}, ""},
		{"thoughts alone", "gemini", model.Reply{Reasoning: "Half"}, ""},
		{"unavailable", "gemini", events(`{"error":{"code":503,"message":"Try later."}}`), ""},
		{"overloaded", "anthropic", events(`{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`), ""},
		{"unended call", "responses", events(`{"type":"response.output_item.added","output_index":0,"item":{"type":"function_call"}}`,
			`{"type":"response.completed","response":{"output":[]}}`), ""},

		{"web page", "chat", model.Reply{Body: new("<!doctype html><title>Chat</title>")}, "check its URL"},
		{"unknown reason", "chat", ending("novel_reason"), "novel_reason"},
		{"filter", "responses", ending("content_filter"), "content_filter"},
		{"no credit", "chat", events(`{"error":{"code":402,"message":"Insufficient credits"}}`), "Insufficient credits"},
		{"blocked prompt", "gemini", events(`{"promptFeedback":{"blockReason":"PROHIBITED_CONTENT"}}`), "the prompt was blocked"},
		{"refusal", "anthropic", events(refusal), "It looks harmful."},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, inTurn(c.reply, model.Say("Whole.")))
			r.opts.API = c.api
			f := r.open()
			if c.failure != "" {
				contains(t, f.do("Go."), c.failure)
				r.asked(1)
				return
			}
			f.must("Go.")
			contains(t, f.now(), "Trying again", "text: Whole.")
			r.asked(2)
		})
	}
}

func TestAFaultOfTheModelIsPaidForOnlyThrice(t *testing.T) {
	r := newRig(t, model.Steps(model.Reply{Text: "Half", Stop: "error"}))
	contains(t, r.open().do("Go."), `ended with "error"`)
	r.asked(3)
}

func TestAModelMayHaveNothingToAddToAResult(t *testing.T) {
	r := newRig(t, model.Steps(model.Use("read", args{"path": "README.md"}), model.Reply{}))
	r.opts.API = "anthropic"
	r.open().must("Go.")
	r.asked(2)
}

func TestACallThatWasCutOffIsCalledTooLong(t *testing.T) {
	cut := model.Reply{Calls: []model.Call{{Name: "write", Args: `{"path":"a.txt","content":"The fir`}}, Truncated: true}
	for _, api := range []string{"chat", "responses", "anthropic"} {
		t.Run(api, func(t *testing.T) {
			r := providersRig(t, inTurn(cut))
			r.opts.BaseURL, r.opts.Model = r.model.URL, "m1"
			r.opts.API = api
			r.open().must("Go.")
			contains(t, r.last().Last().Text, "output limit", "!JSON")
		})
	}
}

func TestEveryProvidersOverflowLeadsToACompaction(t *testing.T) {
	refused := func(message string) model.Reply { return model.Reply{Status: 400, Error: message} }
	for _, c := range []struct {
		name, api string
		reply     model.Reply
	}{
		{"Anthropic", "anthropic", refused("prompt is too long: 213462 tokens > 200000 maximum")},
		{"Anthropic, midway", "anthropic", model.Reply{Text: "Half", Stop: "model_context_window_exceeded"}},
		{"OpenAI", "responses", refused("Your input exceeds the context window of this model.")},
		{"Gemini", "gemini", refused("The input token count exceeds the maximum number of tokens allowed (1048576).")},
		{"xAI", "chat", refused("This model's maximum prompt length is 131072 but the request contains 537812 tokens.")},
		{"Groq", "chat", refused("Please reduce the length of the messages or completion.")},
		{"Kimi", "chat", refused("Your request exceeded model token limit: 262144")},
		{"z.ai", "chat", model.Reply{Status: 400, Body: new(`{"code":"1261","message":"Prompt too long"}`)}},
		{"z.ai, midway", "chat", model.Reply{Text: "Half", Stop: "model_context_window_exceeded"}},
		{"Cerebras", "chat", model.Reply{Status: 400, Body: new("")}},
		{"a proxy", "chat", model.Reply{Status: 413, Body: new("<html>413</html>")}},
		{"no room left", "chat", events(`{"choices":[{"finish_reason":"length"}],"usage":{"prompt_tokens":100000}}`)},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, inTurn(model.Say("One."), c.reply, model.Say("A summary."), model.Say("Two.")))
			r.opts.API = c.api
			f := r.open()
			f.must("First.")
			f.must("Second.")
			contains(t, f.story(), "compacted: A summary.")
			contains(t, r.last().Text(), "A summary.", "Second.", "!Half")
		})
	}
}

func TestACutOffSummaryNeverReplacesTheConversation(t *testing.T) {
	cut := model.Reply{Text: "The user asked for a", Truncated: true}
	r := providersRig(t, inTurn(model.Say("One."), model.Say("Two."), cut, cut, model.Say("Three."), cut, model.Say("All of it.")))
	f := r.open()
	f.must("Remember the pelican.")
	f.must("Second.")
	contains(t, f.do("/compact"), "did not finish the summary", "as it was")
	f.must("Third.")
	contains(t, r.last().Text(), "pelican", "!The user asked")

	f.must("/compact")
	contains(t, r.sent("max_tokens")+f.story(), "32000", "compacted: All of it.", "!The user asked")
}

func TestAnImageDoesNotBreakATextOnlyModel(t *testing.T) {
	for message, status := range map[string]int{
		"No endpoints found that support image input":                   404,
		"unknown variant `image_url`, expected `text`":                  400,
		"m1 is not a multimodal model":                                  400,
		"image input is not supported - hint: you may need the mmproj.": 500,
	} {
		t.Run(message, func(t *testing.T) {
			look := model.Steps(model.Use("read", args{"path": "page.png"}), model.Say("Done."))
			r := newRig(t, func(q model.Request) model.Reply {
				if strings.Contains(string(q.Body), "data:image") {
					return model.Reply{Status: status, Error: message}
				}
				return look(q)
			})
			r.write("page.png", picture(1, 1))
			f := r.open()
			f.must("Look.")
			f.must("Look again.")
			contains(t, f.story()+r.last().Text(), "It gets no more images", "You cannot see this image")
			r.asked(5) // the refusal is remembered
		})
	}
}

func TestAPassingFaultCostsNoImages(t *testing.T) {
	r := newRig(t, inTurn(model.Use("read", args{"path": "page.png"}), model.Reply{Status: 503, Error: "The image service is down."}))
	r.write("page.png", picture(1, 1))
	r.open().must("Look.")
	contains(t, string(r.last().Body), "data:image/png")
}

func TestCallsFromGateways(t *testing.T) {
	call := func(head, name, arguments string) string {
		return chunk(fmt.Sprintf(`{"tool_calls":[{%s"function":{"name":%q,"arguments":%q}}]}`, head, name, arguments))
	}
	const a, b, start = `{"path":"a"}`, `{"path":"b"}`, `{"path":`
	for name, stream := range map[string][]string{
		"one index, two ids": {
			call(`"index":0,"id":"x",`, "read", start), call(`"index":0,`, "", `"a"}`), call(`"index":0,"id":"y",`, "read", b),
		},
		"no index, no id": {call("", "read", a), call("", "read", b)},
		"one id for both": {call(`"index":0,"id":"x",`, "read", a), call(`"index":1,"id":"x",`, "read", b)},
		"interleaved": {
			call(`"index":0,"id":"x",`, "read", start), call(`"index":1,"id":"y",`, "read", start),
			call(`"index":0,`, "", `"a"}`), call(`"index":1,`, "", `"b"}`),
		},
		"everything repeated": {
			call(`"index":0,"id":"x",`, "read", start), call(`"index":0,"id":"x",`, "read", `"a"}`),
			call(`"index":0,"id":"x",`, "read", ""), call(`"index":1,"id":"y",`, "read", b),
		},
		"arguments as an object": {
			chunk(`{"tool_calls":[{"id":"x","function":{"name":"read","arguments":` + a + `}}]}`), call(`"id":"y",`, "read", b),
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := providersRig(t, inTurn(events(append(stream, chunkEnd)...)))
			r.opts.Model = "xai"
			r.write("a", "apples")
			r.write("b", "bananas")
			r.open().must("Go.")
			results := r.last().Results()
			if len(results) != 2 || !strings.Contains(results[0].Text, "apples") || !strings.Contains(results[1].Text, "bananas") {
				t.Errorf("results: %+v", results)
			}
		})
	}
}

func TestStreamsOfLookAlikeServers(t *testing.T) {
	const gemini = `{"candidates":[{"content":{"parts":[{"text":"Whole."}]},"finishReason":"STOP"}]}`
	for _, c := range []struct {
		name, api string
		reply     model.Reply
	}{
		{"signs of life", "chat", events(": PROCESSING", "ping", `{"choices":[],"error":null}`, chunk(`{"content":"Whole."}`), chunkEnd)},
		{"no stream", "chat", model.Reply{Body: new(`{"choices":[{"message":{"content":"Whole."},"finish_reason":"stop"}]}`)}},
		{"no last line end", "gemini", model.Reply{Body: new(": hello\r\n\r\ndata:" + gemini)}},
		{"no event names", "anthropic", events(`{"type":"content_block_start","index":0,"content_block":{"type":"text","text":"Whole."}}`,
			`{"type":"message_delta","delta":{"stop_reason":"end_turn"}}`)},
		{"only the last event", "responses", events(`{"type":"response.completed","response":{"output":` +
			`[{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Whole."}]}]}}`)},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, inTurn(c.reply))
			r.opts.API = c.api
			f := r.open()
			f.must("Go.")
			contains(t, f.now(), "text: Whole.")
			r.asked(1)
		})
	}
}

func TestAServerThatRefusesToCountIsNotAskedToAgain(t *testing.T) {
	const refusal = `{"object":"error","message":{"detail":[{"type":"extra_forbidden","loc":["body","stream_options"]}]}}`
	r := newRig(t, inTurn(model.Reply{Status: 422, Body: new(refusal)}))
	f := r.open()
	f.must("One.")
	f.must("Two.")
	contains(t, string(r.last().Body), "!stream_options")
}

func TestUsageAndCostWhereGatewaysPutThem(t *testing.T) {
	r := newRig(t, inTurn(
		events(`{"choices":[{"delta":{"content":"Hi."},"finish_reason":"stop"}],"usage":{"prompt_tokens":50,"cost":0.25}}`),
		events(`{"choices":[{"delta":{"content":"Hi."},"finish_reason":"stop","usage":{"prompt_tokens":900,"completion_tokens":7}}]}`),
	))
	f := r.open()
	f.must("One.")
	if s := f.State(); s.Cost != 0.25 || s.CostUnknown {
		t.Errorf("state: %+v", s)
	}
	f.must("Two.")
	if s := f.State(); s.TokensIn != 950 || s.TokensOut != 7 || !s.CostUnknown {
		t.Errorf("state: %+v", s)
	}
}
