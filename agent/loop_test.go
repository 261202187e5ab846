package agent_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"smol/agent"
	"smol/fixtures/model"
)

func TestAFailureIsAResult(t *testing.T) {
	r := newRig(t, nil)
	r.opts.Tools = []agent.Tool{{Name: "crash", Run: func(context.Context, *agent.Call) (string, error) { panic("oops") }}}
	r.play(r.open(),
		step{model.Use("read", args{"path": "README.md", "limit": "1"}), "1\tA shop."},
		step{model.Use("read", args{"path": "gone"}), "!does not exist"},
		step{model.Use("fly", args{}), "!no such tool"},
		step{model.Use("crash", args{}), "!crashed: oops"},
		step{model.Reply{Calls: []model.Call{{Name: "read", Args: `["README.md"]`}}}, "!not a JSON object"},
		step{model.Use("write", args{"path": "README.md"}), `!needs the argument "content"`},
		step{model.Use("write", args{"path": "README.md", "content": args{"a": 1}}), "!content must be of the type string"},
		step{model.Use("write", args{"file_path": "README.md", "content": ""}), "!it takes content, path"},
	)
	contains(t, r.read("README.md"), "A shop.")
}

func TestRunWithAToolOfOnesOwn(t *testing.T) {
	r := newRig(t, func(q model.Request) model.Reply {
		return model.Steps(model.Use("weather", args{"city": "Oslo"}), model.Say(q.Last().Text))(q)
	})
	r.opts.Tools = []agent.Tool{{
		Name: "weather", Schema: agent.Params(agent.Param{Name: "city", Type: "string", Required: true}),
		Run: func(_ context.Context, c *agent.Call) (string, error) { return "Snow in " + c.String("city"), nil },
	}}
	if answer, err := agent.Run(t.Context(), r.opts, "Weather?"); answer != "Snow in Oslo" || err != nil {
		t.Errorf("got %q, %v", answer, err)
	}
}

func TestReadingCallsRunSideBySideAndWritesAlone(t *testing.T) {
	var meeting sync.WaitGroup
	var running atomic.Int32
	meeting.Add(3)
	meet := model.Use("meet", args{})
	r := newRig(t, model.Steps(together(meet, meet, meet, model.Use("alone", args{})), model.Say("Done.")))
	r.opts.Tools = []agent.Tool{
		{Name: "meet", ReadOnly: true, Run: func(context.Context, *agent.Call) (string, error) {
			running.Add(1)
			defer running.Add(-1)
			meeting.Done()
			meeting.Wait()
			return "met", nil
		}},
		{Name: "alone", Run: func(context.Context, *agent.Call) (string, error) {
			return fmt.Sprint(running.Load(), " beside me"), nil
		}},
	}
	r.open().must("Go.")
	contains(t, r.last().Text(), "met\nmet\nmet\n0 beside me")
}

func TestRateLimitsAndBrokenStreamsAreRetried(t *testing.T) {
	for _, api := range []string{"anthropic", "chat", "responses", "gemini"} {
		t.Run(api, func(t *testing.T) {
			var n atomic.Int32
			r := newRig(t, func(model.Request) model.Reply {
				limited := model.Reply{Status: 429, Header: http.Header{"Retry-After": {"0"}}}
				return []model.Reply{{Text: "Half", Break: true}, limited, {Text: "Whole.", Chunk: 2}}[n.Add(1)-1]
			})
			r.opts.API = api
			f := r.open()
			f.must("Go.")
			contains(t, f.now(), "Trying again", "text: Whole.")
			if !slices.ContainsFunc(f.seen, func(e agent.Event) bool { return e.Type == agent.Discard }) {
				t.Error("the broken reply was not discarded")
			}
			r.opts.Continue = true
			contains(t, r.open().now(), "text: Whole.", "!Half")
		})
	}
}

func TestABadKeyIsNotRetriedOrShown(t *testing.T) {
	r := newRig(t, func(model.Request) model.Reply { return model.Reply{Status: 401, Error: "bad key plainly-a-key"} })
	r.opts.Env.Vars["SMOL_API_KEY"] = "plainly-a-key"
	contains(t, r.open().do("Go."), "SMOL_API_KEY", "!plainly-a-key")
	if n := len(r.model.Requests()); n != 1 {
		t.Errorf("%d requests", n)
	}
}

func TestItStops(t *testing.T) {
	r := newRig(t, model.Steps(model.Use("read", args{"path": "README.md"})))
	r.configure(args{"agent": args{"steps": 6}})
	f := r.open()
	contains(t, f.do("Go."), "same read call 5 times")
	r.model.Play(func(q model.Request) model.Reply { return model.Use("read", args{"path": fmt.Sprint(len(q.Messages))}) })
	contains(t, f.do("Go."), "limit of 6 steps")
	r.model.Play(model.Steps(model.Reply{Text: "And so", Truncated: true}))
	contains(t, f.do("Go."), "output limit")
}

func TestSteeringAndFollowingUp(t *testing.T) {
	hold := make(chan struct{})
	first := model.Use("read", args{"path": "README.md"})
	first.Text, first.Hold = "Looking.", hold
	r := newRig(t, func(q model.Request) model.Reply {
		if len(q.Messages) == 1 {
			return first
		}
		return model.Say("Heard " + q.Last().Text)
	})
	f := r.open()
	f.send("Go.")
	f.until(agent.Text)
	if err := f.Prompt("later", agent.FollowUp); err != nil {
		t.Fatal(err)
	}
	f.send("now")
	if queue := f.State().Queue; len(queue) != 2 {
		t.Errorf("queue: %v", queue)
	}
	contains(t, f.now(), "user: Go.\ntext: Looking.") // a front that attaches in mid-stream misses nothing
	f.refuses("/new", "working")
	close(hold)
	f.until(agent.Done)
	contains(t, f.story(), "A shop.\n\nuser: now\ntext: Heard now\nuser: later\ntext: Heard later")
}

func TestAbortLeavesAValidTranscript(t *testing.T) {
	r := newRig(t, model.Steps(model.Reply{Text: "Let me", Hold: make(chan struct{})}))
	r.opts.Mode = agent.Bypass
	f := r.open()
	f.send("One.")
	f.until(agent.Text)
	f.send("Unsent.")
	if unsent := f.Abort(); !slices.Equal(unsent, []string{"Unsent."}) {
		t.Errorf("unsent: %q", unsent)
	}
	contains(t, f.until(agent.Done).Error, "interrupted")

	r.model.Play(model.Steps(together(bash("sleep 1000"), write("never", "x"))))
	f.send("Two.")
	f.until(agent.ToolStart)
	f.Abort()
	contains(t, f.until(agent.Done).Error, "interrupted")

	r.model.Play(model.Steps(model.Say("Back.")))
	r.opts.Continue = true
	r.open().must("Three.")
	contains(t, r.last().Text(), "Let me\nTwo.", "Error: interrupted\nError: interrupted\nThree.", "!Unsent")
	if r.read("never") != "" {
		t.Error("a call ran after the abort")
	}
}

func TestThePrefixStaysTheSameAndEveryEighthTurnIsNudged(t *testing.T) {
	r := newRig(t, nil)
	r.opts.API = "anthropic"
	r.write("AGENTS.md", "\uFEFFUse tabs.\r\n")
	r.write("~/.smol/memories/USER.md", "Answer in Dutch.")
	steps := []step{
		{model.Use("memory", args{"action": "add", "content": "The port is 81."}), ""},
		{read("AGENTS.md"), "Use tabs."},
		{write("AGENTS.md", "Use spaces."), "Saved"},
	}
	for i := range 6 {
		steps = append(steps, step{model.Use("read", args{"path": "README.md", "limit": i + 1}), "A shop."})
	}
	f := r.open()
	r.play(f, steps...)
	requests := r.model.Requests()
	r.opts.Continue = true
	r.play(r.open(), steps[3:]...)
	requests = append(requests, r.model.Requests()...)

	contains(t, requests[0].System, "Use tabs.\n", "Answer in Dutch.", "!is 81")
	for i, q := range requests {
		for _, field := range []string{"system", "tools"} {
			if gjson.GetBytes(q.Body, field).Raw != gjson.GetBytes(requests[0].Body, field).Raw {
				t.Errorf("request %d has another %s", i+1, field)
			}
		}
		if nudged := strings.HasPrefix(q.Last().Text, "smol reminder: if you have learned"); nudged != ((i+1)%8 == 0) {
			t.Errorf("request %d: nudged is %v", i+1, nudged)
		}
		if marks := strings.Count(string(q.Body), `"cache_control"`); marks != min(i+2, 3) {
			t.Errorf("request %d has %d cache marks", i+1, marks)
		}
	}
	f.send("/new")
	r.play(f)
	contains(t, r.last().System, "Use spaces.", "The port is 81.")
}

func TestItCompactsInASmallWindow(t *testing.T) {
	var turns atomic.Int32
	r := newRig(t, func(q model.Request) model.Reply {
		if len(q.Body) > 16_000*4 {
			return model.Reply{Status: 500, Header: http.Header{"Retry-After": {"9999"}}, Error: "the window overflowed"}
		} else if len(q.Tools) == 0 {
			return model.Say("SUMMARY of the reading")
		}
		switch n := turns.Add(1); {
		case n == 1:
			return together(model.Use("smol_plan", args{"topic": "Rounding", "content": "- [ ] Round half up"}),
				model.Use("smol_codemap", args{"action": "init"}))
		case n < 25:
			return together(model.Use("read", args{"path": "big.txt", "offset": n}), model.Use("read", args{"path": "big.txt", "offset": -n}))
		}
		return model.Say("Done.")
	})
	r.opts.Context = 16_000
	r.write("cart/cart.go", "// Package cart adds up.\npackage cart\n")
	r.write("big.txt", strings.Repeat("A line of about forty characters or so.\n", 5000))
	f := r.open()
	f.must("Read it all.")
	contains(t, f.story(), "compacted: SUMMARY")
	contains(t, r.last().Text(), "SUMMARY of the reading", "Round half up", "cart")
	if state := f.State(); state.ContextUsed > 16_000 || state.Plan == nil || state.Plan.Total != 1 {
		t.Errorf("state: %+v", state)
	}

	f.must("/compact Keep the line numbers.")
	contains(t, r.last().Text(), "Keep the line numbers.")
	r.opts.Context = 8000
	contains(t, r.open().do("Go."), "8000 tokens", "needs 16000")
}

func TestAnOverflowLeadsToACompaction(t *testing.T) {
	r := newRig(t, func(q model.Request) model.Reply {
		if len(q.Tools) > 0 && len(q.Messages) > 2 && !strings.Contains(q.Text(), "Short.") {
			return model.Reply{Status: 400, Error: "the request exceeds the available context size"}
		}
		return model.Say(map[bool]string{true: "Short.", false: "Long."}[len(q.Tools) == 0])
	})
	f := r.open()
	f.must("One.")
	f.must("Two.")
	contains(t, f.story(), "compacted: Short.")
	contains(t, r.last().Last().Text, "Two.")
}

func TestOpaqueFieldsGoBackAfterAResume(t *testing.T) {
	for api, signature := range map[string]string{"anthropic": "signed", "responses": "encrypted", "gemini": "\xff\x00raw"} {
		t.Run(api, func(t *testing.T) {
			think := model.Use("read", args{"path": "README.md"})
			think.Reasoning, think.Signature = "Hmm.", signature
			r := newRig(t, model.Steps(think, model.Say("Done.")))
			r.opts.API, r.opts.Thinking = api, "high"
			r.open().must("One.")
			r.opts.Continue, r.opts.Thinking = true, ""
			f := r.open()
			f.must("Two.")
			if got := r.last().Messages[1].Signature; got != signature || f.State().Thinking != "high" {
				t.Errorf("signature %q, thinking %s", got, f.State().Thinking)
			}
			f.send("/model custom/m2")
			f.must("Three.")
			if q := r.last(); q.Model != "m2" || q.Messages[1].Signature != "" {
				t.Errorf("%s got the signature %q", q.Model, q.Messages[1].Signature)
			}
		})
	}
}
