package agent_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/tidwall/gjson"

	"smol/fixtures/model"
)

// These tests are about a reply going back to its provider as it came.

func (r *rig) sentExactly(path, want string) {
	r.Helper()
	if got := r.sent(path); !gjson.Valid(want) || !reflect.DeepEqual(gjson.Parse(got).Value(), gjson.Parse(want).Value()) {
		r.Errorf("%s is\n%s\nwant\n%s", path, got, want)
	}
}

func TestOpenAIsItemsGoBackInOrder(t *testing.T) {
	first := model.Reply{
		Reasoning: "Hm.", Signature: "one", Text: "Looking.", Phase: "commentary",
		Calls: []model.Call{{Name: "read", Args: `{ "path" : "<a>" }`}},
	}
	r := providersRig(t, model.Steps(first, model.Reply{Reasoning: "So.", Signature: "two", Text: "Done.", Phase: "final_answer"}))
	r.opts.Model = "openai"
	r.open().must("Look.")
	r.opts.Continue = true
	f := r.open()
	r.model.Play(echo)
	f.must("Go on.") // the stand-in compares each item with the one that it sent
	r.sentExactly("input.#.type", `["reasoning","message","function_call","function_call_output","reasoning","message"]`)
	r.sentExactly("input.#.id", `["rs_1","msg_1","fc_call_1_0","rs_2","msg_2"]`)

	f.send("/model openai/gpt-6-sol")
	f.must("And on.")
	r.sentExactly("input.#.id", `[]`)
	r.sentExactly("input.#.phase", `["commentary","final_answer"]`)
}

func TestFieldsThatWeDoNotKnowGoBack(t *testing.T) {
	const read = `"name":"read","arguments":"{\"path\":\".\"}"`
	start := func(index int, block string) string {
		return fmt.Sprintf(`{"type":"content_block_start","index":%d,"content_block":%s}`, index, block)
	}
	delta := func(index int, delta string) string {
		return fmt.Sprintf(`{"type":"content_block_delta","index":%d,"delta":%s}`, index, delta)
	}
	parts := func(parts string) string { return `{"candidates":[{"content":{"parts":[` + parts + `]}}]}` }
	for _, c := range []struct {
		name, api  string
		stream     []string
		path, want string
	}{
		{"Anthropic", "anthropic", []string{
			start(0, `{"type":"redacted_thinking","data":"sealed"}`),
			start(1, `{"type":"text","text":""}`), delta(1, `{"type":"text_delta","text":"Looking."}`),
			start(2, `{"type":"thinking","thinking":"","signature":"","novel":1}`), delta(2, `{"type":"thinking_delta","thinking":"Hm."}`),
			delta(2, `{"type":"signature_delta","signature":"signed"}`),
			start(3, `{"type":"tool_use","id":"t","name":"read","input":{},"caller":{"type":"direct"}}`),
			delta(3, `{"type":"input_json_delta","partial_json":"{\"path\":\".\"}"}`),
			`{"type":"message_delta","delta":{"stop_reason":"tool_use"}}`,
		}, "messages.1.content", `[{"type":"redacted_thinking","data":"sealed"},{"type":"text","text":"Looking."},
			{"type":"thinking","thinking":"Hm.","signature":"signed","novel":1},
			{"type":"tool_use","id":"t","name":"read","input":{"path":"."},"caller":{"type":"direct"}}]`},
		{"Gemini", "gemini", []string{
			parts(`{"text":"H","thought":true}`), parts(`{"text":"m.","thought":true},{"text":"Look"}`), parts(`{"text":"ing."}`),
			parts(`{"functionCall":{"id":"g","name":"read","args":{"path":"."}},"thoughtSignature":"b25l","novel":1}`),
			parts(`{"text":"","thoughtSignature":"dHdv"}`), `{"candidates":[{"finishReason":"STOP"}]}`,
		}, "contents.1.parts", `[{"text":"Hm.","thought":true},{"text":"Looking."},
			{"functionCall":{"id":"g","name":"read","args":{"path":"."}},"thoughtSignature":"b25l","novel":1},
			{"text":"","thoughtSignature":"dHdv"}]`},
		{"OpenRouter", "chat", []string{
			chunk(`{"reasoning":"H","reasoning_details":[{"type":"reasoning.text","text":"H","index":0,"format":"f"}]}`),
			chunk(`{"reasoning":"m.","reasoning_details":[{"type":"reasoning.text","text":"m.","index":0}]}`),
			chunk(`{"reasoning_details":[{"type":"reasoning.text","signature":"signed","index":0},{"type":"reasoning.encrypted","data":"x"}]}`),
			chunk(`{"tool_calls":[{"index":0,"id":"c","function":{` + read + `},"extra_content":{"google":{"thought_signature":"s"}}}]}`),
			chunkEnd,
		}, "messages.2", `{"role":"assistant","content":null,"reasoning_details":[
			{"type":"reasoning.text","text":"Hm.","signature":"signed","index":0,"format":"f"},{"type":"reasoning.encrypted","data":"x"}],
			"tool_calls":[{"id":"c","type":"function","function":{` + read + `},"extra_content":{"google":{"thought_signature":"s"}}}]}`},
		{"Ollama", "chat", []string{chunk(`{"reasoning":"Hm."}`), chunk(`{"content":"Yes."}`), chunkEnd},
			"messages.2", `{"role":"assistant","content":"Yes.","reasoning":"Hm."}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, nil)
			r.model = model.Start(nil) // A strict stand-in would refuse these signatures, which it did not write.
			t.Cleanup(r.model.Close)
			r.opts.BaseURL = r.model.URL + "/v1"
			r.stream(c.api, c.stream)
			r.open().must("Look.")
			r.opts.Continue = true
			r.open().must("Go on.")
			r.sentExactly(c.path, c.want)
		})
	}
}

func TestMistralsChunksAreTextAndReasoning(t *testing.T) {
	thinking := func(text string) string {
		return `{"type":"thinking","thinking":[{"type":"text","text":"` + text + `"}]}`
	}
	r := newRig(t, nil)
	r.stream("chat", []string{
		chunk(`{"content":[` + thinking("17 by ") + `]}`), chunk(`{"content":[` + thinking("23.") + `,{"type":"text","text":"It is "}]}`),
		chunk(`{"content":"391."}`), chunkEnd,
	})
	f := r.open()
	f.must("Multiply.")
	contains(t, f.now(), "text: It is 391.", "!{")
	f.must("Again.")
	r.sentExactly("messages.2.content", `[`+thinking("17 by 23.")+`,{"type":"text","text":"It is 391."}]`)
}

func TestARefusalOfReasoningIsRemembered(t *testing.T) {
	for api, refusal := range map[string]string{
		"chat":      "property 'reasoning_content' is unsupported",
		"anthropic": "Invalid `signature` in `thinking` block",
	} {
		t.Run(api, func(t *testing.T) {
			r := newRig(t, func(q model.Request) model.Reply {
				switch step := q.Step(); {
				case bytes.Contains(q.Body, []byte("Hm.")):
					return model.Reply{Status: 400, Error: refusal}
				case step < 5:
					return model.Reply{Reasoning: "Hm.", Calls: []model.Call{model.NewCall("read", args{"path": fmt.Sprint(step)})}}
				}
				return model.Say("Done.")
			})
			r.opts.API = api
			r.open().must("Go.")
			if n := len(r.model.Requests()); n > 6+2 { // newer signatures get one more chance
				t.Errorf("six steps took %d requests", n)
			}
		})
	}
}

func TestAServerThatWantsReasoningBeforeEachCallGetsSome(t *testing.T) {
	look := model.Steps(model.Use("read", args{"path": "."}), model.Say("Done."))
	r := newRig(t, func(q model.Request) model.Reply {
		if len(q.Messages) > 1 && q.Messages[1].Reasoning == "" {
			return model.Reply{Status: 400, Error: "The `reasoning_content` in the thinking mode must be passed back to the API."}
		}
		return look(q)
	})
	r.open().must("Go.")
	r.asked(3)
}

// The sessions in testdata/sessions were written by release 0.1.0, and end between a call's result and the next reply.
func TestSessionsOfTheFirstReleaseGoOn(t *testing.T) {
	for _, provider := range []string{"anthropic", "openai", "gemini", "deepseek"} {
		t.Run(provider, func(t *testing.T) {
			r := providersRig(t, echo)
			data, err := os.ReadFile(filepath.Join("testdata", "sessions", provider+".jsonl"))
			if err != nil {
				t.Fatal(err)
			}
			f := r.open()
			f.must("Hello.")
			sessions, _ := f.Sessions(t.Context(), "")
			r.write(filepath.Join(filepath.Dir(sessions[0].Path), "2027-01-02T09-00-00-000Z_"+gjson.GetBytes(data, "id").Str+".jsonl"),
				string(bytes.ReplaceAll(data, []byte("/home/dev/shop"), []byte(filepath.ToSlash(r.dir)))))
			r.opts.Resume = gjson.GetBytes(data, "id").Str
			f = r.open()
			contains(t, f.now(), "Hm.", "text: Looking.")
			f.must("Go on.")
			contains(t, f.State().Model+r.last().Text(), provider+"/", "Read the README.", "Looking.", "A shop.", "Go on.")
		})
	}
}
