package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"smol/agent"
	"smol/fixtures/brave"
	"smol/fixtures/model"
)

type object = map[string]any

func TestASecondRunKnowsWhatTheFirstLearned(t *testing.T) {
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	mode := "edit"
	if _, err := exec.LookPath("bwrap"); runtime.GOOS == "windows" || err != nil && os.Getenv("CI") != "true" {
		mode = "bypass"
	}
	for _, wire := range []model.Wire{model.Anthropic, model.Chat, model.Responses, model.Gemini} {
		t.Run(string(wire), func(t *testing.T) {
			test := model.Use("bash", object{"command": "go test -vet=off ./..."})
			d := newDesk(t, model.Steps(
				test,
				model.Use("web_search", object{"query": "go round half up"}),
				model.Use("read", object{"path": "cents.go"}),
				model.Use("edit", object{"path": "cents.go", "old_string": "price * 100", "new_string": "price*100 + 0.5"}),
				test,
				model.Use("memory", object{"action": "add", "content": "Prices round half up."}),
				model.Use("skill_manage", object{
					"action": "create", "name": "fix-rounding", "description": "When cents go missing", "content": "Add 0.5 first.",
				}),
				model.Reply{Text: "Fixed: it truncated.", Chunk: 3},
			))
			search := brave.Start(nil)
			defer search.Close()
			d.home.Env = append(append(d.home.Env, search.Env()...), "GOCACHE="+strings.TrimSpace(string(cache)), "GOTOOLCHAIN=local")
			d.put("shop/go.mod", "module shop\n\ngo 1.22\n")
			d.put("shop/cents.go", "package shop\n\nfunc Cents(price float64) int { return int(price * 100) }\n")
			d.put("shop/cents_test.go", "package shop\n\nimport \"testing\"\n\nfunc TestCents(t *testing.T) {\n"+
				"\tif got := Cents(19.99); got != 1999 {\n\t\tt.Fatal(\"checkout total is\", got)\n\t}\n}\n")
			last := func() model.Request { return d.model.Requests()[len(d.model.Requests())-1] }

			answer, _ := d.run(d.agent("--api", string(wire), "--mode", mode, "-p", "Fix the failing test."), 0)
			results := last().Results()
			if answer != "Fixed: it truncated.\n" || len(results) != 7 || last().Wire != wire {
				t.Fatalf("the answer is %q, after %v", answer, results)
			}
			d.holds(results[0].Text, "checkout total is 1998")
			d.holds(results[1].Text, "Guide 1 to go round half up")
			d.holds(results[4].Text, "ok  \tshop")

			d.model.Play(model.Steps(model.Use("session_search", object{"query": "checkout total is 1998"}), model.Say("Seen before.")))
			d.run(d.agent("--api", string(wire), "-p", "Has this come up?"), 0)
			d.holds(last().System, "Prices round half up.", "fix-rounding: When cents go missing")
			d.holds(last().Last().Text, "Fix the failing test.", "TestCents")
		})
	}
}

func TestPrintMode(t *testing.T) {
	d := newDesk(t, func(q model.Request) model.Reply {
		if q.Last().Text == "fail" {
			return model.Reply{Status: 400, Error: "no such model"}
		}
		return model.Say("\x1b]0;title\aHeard " + q.Last().Text)
	})
	piped := d.agent("-p", "Review", "this")
	piped.Stdin = strings.NewReader("a diff\n")
	if out, errs := d.run(piped, 0); out != "Heard Review this\n\na diff\n" || errs != "" {
		t.Errorf("stdout %q, stderr %q", out, errs)
	}

	piped = d.agent("-p")
	piped.Stdin = strings.NewReader("!touch planted")
	out, _ := d.run(piped, 0)
	d.holds(out, "Heard !touch planted")

	out, _ = d.run(d.agent("-c", "--json", "again"), 0)
	var kinds []string
	for line := range strings.Lines(out) {
		var e agent.Event
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatal(err)
		} else if e.Type != agent.Changed {
			kinds = append(kinds, string(e.Type))
		}
	}
	if got := strings.Join(kinds, " "); got != "user text reply_end done" {
		t.Errorf("events: %s", got)
	}

	for input, want := range map[string]string{
		"/help": "/smol-auto", "/mode": "/mode bypass", "/tree": "you: again", "/export": "Exported to", "!echo hello": "hello\n",
	} {
		out, _ = d.run(d.agent("-c", "-p", input), 0)
		d.holds(out, want)
	}
	out, _ = d.run(d.agent("-c", "-p", "/fork here"), 0)
	if out != "" {
		t.Errorf("a fork printed %q", out)
	}
	out, errs := d.run(d.agent("-p", "fail"), 1)
	d.holds(errs, "no such model")
	if out != "" {
		t.Errorf("stdout %q", out)
	}
	d.run(d.agent("--no-smol", "-p", "alone"), 0)
	if requests := d.model.Requests(); len(requests[len(requests)-1].Tools) != 4 {
		t.Errorf("without the server the tools are %v", requests[len(requests)-1].Tools)
	}
}

func TestWithNoModelItSaysHowToGetOne(t *testing.T) {
	d := newDesk(t, nil)
	_, errs := d.run(d.bare("-p", "Hello."), 1)
	d.holds(errs, "ANTHROPIC_API_KEY", "Ollama", "--base-url")
	if strings.Count(errs, "\n") != 3 {
		t.Errorf("not three lines:\n%s", errs)
	}

	// The provider is moved to the scripted model, so that its key has somewhere to go.
	d.model.Play(model.Steps(model.Say("Hello.")))
	d.put(".smol/config.json", `{"agent": {"providers": {"anthropic": {"url": "`+d.model.URL+`"}}}}`)
	d.home.Env = append(d.home.Env, "ANTHROPIC_AUTH_TOKEN=another-token", "OPENAI_API_KEY=", "OPENAI_ORG_ID=an-org")
	login := d.bare("-p", "/login anthropic")
	login.Stdin = strings.NewReader("a-made-up-key\r\n")
	d.run(login, 0)
	if info, err := os.Stat(d.home.Dir + "/.smol/agent/auth.json"); err != nil || info.Mode() != 0o600 && runtime.GOOS != "windows" {
		t.Fatal(info, err)
	}
	d.run(d.bare("-p", "Hello."), 0)
	q := d.model.Requests()[0]
	if q.Header.Get("X-Api-Key") != "a-made-up-key" || q.Header.Get("Authorization") != "" || !strings.HasPrefix(q.Model, "claude") {
		t.Errorf("%s got %v", q.Model, q.Header)
	}
}

func TestNoKeyGoesToAnotherServer(t *testing.T) {
	d := newDesk(t, model.Steps(model.Say("Hello.")))
	for _, name := range []string{
		"OPENAI_API_KEY", "OPENAI_ORG_ID", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GEMINI_API_KEY", "GOOGLE_API_KEY",
	} {
		d.home.Env = append(d.home.Env, name+"=planted-"+name)
	}
	for _, api := range []string{"anthropic", "chat", "responses", "gemini"} {
		d.run(d.agent("--api", api, "-p", "Hello."), 0)
	}
	for _, q := range d.model.Requests() {
		if sent, _ := json.Marshal(q.Header); strings.Contains(string(sent)+string(q.Body)+q.Path, "planted") {
			t.Errorf("%s got %s", q.Wire, sent)
		}
	}
}
