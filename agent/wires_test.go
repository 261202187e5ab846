package agent_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"smol/agent"
	"smol/fixtures/model"
)

// providersRig has keys for the hosted providers, and a stand-in that fails the test on any request that they forbid.
func providersRig(t *testing.T, script model.Script) *rig {
	r := hostedRig(t, nil)
	r.model = model.StartStrict(script, func(objection string) { t.Error(objection) })
	t.Cleanup(r.model.Close)
	r.opts.Env.HTTP = &http.Client{Transport: detour(r.model.URL)}
	const names = "ANTHROPIC OPENAI GEMINI OPENROUTER XAI GROQ CEREBRAS DEEPSEEK MOONSHOT ZAI VENICE AI_GATEWAY OPENCODE"
	for name := range strings.FieldsSeq(names) {
		r.opts.Env.Vars[name+"_API_KEY"] = "k"
	}
	return r
}

func (r *rig) sent(path string) string { return gjson.GetBytes(r.last().Body, path).Raw }

var thoughtfulRead = model.Reply{
	Reasoning: "Hm.", Signature: "signed", Calls: []model.Call{{ID: "call_0", Name: "read", Args: `{"path":"."}`}},
}

func TestClaudeIsAskedToThinkInTheFormThatItTakes(t *testing.T) {
	r := providersRig(t, echo)
	r.opts.Thinking = "high"
	f := r.open()
	for id, want := range map[string]string{
		"claude-opus-4-5-20251101": "enabled", "claude-sonnet-4-20250514": "enabled", "claude-haiku-4-5": "enabled",
		"claude-sonnet-4-6": "adaptive", "claude-opus-5-5": "adaptive",
	} {
		f.send("/model anthropic/" + id)
		f.must("Hello.")
		contains(t, id+r.sent("thinking"), want)
		if marks := bytes.Count(r.last().Body, []byte("cache_control")); marks < 2 || marks > 4 {
			t.Errorf("%d cache marks", marks)
		}
	}
	f.send("/model anthropic/claude-haiku-4-5")
	if f.State().ContextSize != 200_000 {
		t.Errorf("a name without its date: %+v", f.State())
	}
}

func TestAHistoryFitsTheNextModel(t *testing.T) {
	r := providersRig(t, model.Steps(thoughtfulRead, model.Say("Done.")))
	f := r.open()
	f.must("Look.")
	for _, c := range []struct{ model, path, want string }{
		{"gemini", "contents.1.parts.0.thoughtSignature", "c2tpcF90aG91Z2h0X3NpZ25hdHVyZV92YWxpZGF0b3I="},
		{"deepseek", "messages.2.reasoning_content", `" "`},
		{"moonshot", "messages.2.reasoning_content", `" "`},
		{"groq", "messages", "!reasoning_content"},
		{"cerebras", "messages", "!reasoning_content"},
		{"anthropic", `messages.#.content.#(id=="call_0")#.name|@flatten`, `["read"]`}, // the id was given six times
	} {
		f.send("/model " + c.model)
		f.must("Look again.")
		contains(t, c.model+r.sent(c.path), c.want)
	}
}

func TestMistralsRolesAlternate(t *testing.T) {
	r := providersRig(t, model.Steps(thoughtfulRead))
	r.opts.BaseURL, r.opts.Model = r.model.URL, "Devstral-Small.gguf"
	r.configure(args{"agent": args{"steps": 1}})
	f := r.open()
	f.do("Look.")
	f.do("Go on.")
	contains(t, r.sent("messages.#.role"), `["system","user","assistant","tool","assistant","user"]`)
}

func TestReasoningThatWouldBeRefusedIsLeftOut(t *testing.T) {
	r := providersRig(t, model.Steps(thoughtfulRead, model.Say("Done.")))
	f := r.open()
	f.must("Look.")
	f.must("Look again.")
	r.model.Play(func(q model.Request) model.Reply {
		if bytes.Contains(q.Body, []byte("signed")) {
			return model.Reply{Status: 400, Error: "Invalid `signature` in `thinking` block. The block is bound to a different conversation."}
		}
		return model.Reply{Reasoning: "Hm.", Signature: "signed", Text: "Fine."}
	})
	f.must("Go on.")
	f.must("/compact")
	before := len(r.model.Requests())
	f.must("And on.")
	if len(r.model.Requests()) != before+1 || !strings.Contains(r.sent("messages"), `"assistant"`) {
		t.Errorf("reasoning from before the summary was sent, or nothing was kept: %s", r.sent("messages"))
	}
}

func TestSchemasArriveWhole(t *testing.T) {
	r := providersRig(t, echo)
	r.opts.Tools = []agent.Tool{{Name: "paint", Schema: args{
		"type": "object", "properties": args{"colour": args{"$ref": "#/$defs/colour"}}, "$defs": args{"colour": args{"enum": []string{"teal"}}},
	}}}
	f := r.open()
	for _, name := range []string{"anthropic", "openai", "gemini", "groq"} {
		f.send("/model " + name)
		f.must("Hello.")
		tool, _ := r.last().Tool("paint")
		contains(t, name+string(tool.Schema), `"$defs":`, "teal")
	}
}

// inTurn gives these replies to the first requests, and echoes after them.
func inTurn(replies ...model.Reply) model.Script {
	var asked atomic.Int32
	return func(q model.Request) model.Reply {
		if n := int(asked.Add(1)); n <= len(replies) {
			return replies[n-1]
		}
		return echo(q)
	}
}

func events(all ...string) model.Reply { return model.Reply{Events: all} }

// stream has the rig ask a server that sends these events, a list to each request in turn.
func (r *rig) stream(api string, replies ...[]string) {
	var script []model.Reply
	for _, reply := range replies {
		script = append(script, events(reply...))
	}
	r.model.Play(inTurn(script...))
	r.opts.API = api
}

func TestGeminisRunningCountIsNotAddedUp(t *testing.T) {
	const chunk = `{"candidates":[{"content":{"role":"model","parts":[{"text":"Hi"}]}%s}],"usageMetadata": ` +
		`{"promptTokenCount":9000,"cachedContentTokenCount":8000,"thoughtsTokenCount":500,"candidatesTokenCount":%d,"totalTokenCount":9500}}`
	r := newRig(t, nil)
	r.stream("gemini", []string{fmt.Sprintf(chunk, "", 1), fmt.Sprintf(chunk, "", 2), fmt.Sprintf(chunk, `,"finishReason":"STOP"`, 3)})
	f := r.open()
	f.must("Hello.")
	if s := f.State(); s.TokensIn != 9000 || s.TokensOut != 503 || s.ContextUsed != 9503 {
		t.Errorf("state: %+v", s)
	}
}

func TestAFailureInsideAResponsesStream(t *testing.T) {
	const failed = `{"type":"response.failed","response":{"error":{"code":%q,"message":%q}}}`
	r := newRig(t, echo)
	r.open().must("Hello.")
	r.stream("responses", []string{fmt.Sprintf(failed, "rate_limit_exceeded", "Slow down.")},
		[]string{fmt.Sprintf(failed, "context_length_exceeded", "Your input exceeds the context window of this model.")})
	r.opts.Continue = true
	f := r.open()
	f.must("Go on.")
	contains(t, f.story(), "Trying again", "compacted: ")
}

func picture(width, height int) string {
	var out bytes.Buffer
	_ = png.Encode(&out, image.NewGray(image.Rect(0, 0, width, height)))
	return out.String()
}

func TestNothingInAResultSpoilsLaterRequests(t *testing.T) {
	r := newRig(t, nil)
	r.opts.Mode = agent.Bypass
	r.write("page.png", picture(1, 8001))
	r.write("torn.png", picture(1, 1)[:12])
	steps := []step{
		{bash("echo ' '"), "(no output)"},
		{task("scout", " "), "!prompt is empty"},
		{model.Use("read", args{"path": "page.png"}), "!8000 pixels"},
		{model.Use("read", args{"path": "torn.png"}), "!nor an image"},
	}
	for i := range 22 {
		r.write(fmt.Sprint(i), picture(1, 1))
		steps = append(steps, step{model.Use("read", args{"path": fmt.Sprint(i)}), "image"})
	}
	r.play(r.open(), steps...)
	if n := bytes.Count(r.last().Body, []byte("data:image/png")); n != 20 || r.last().Last().Images != 1 {
		t.Errorf("%d images were sent", n)
	}
}
