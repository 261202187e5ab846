package agent_test

import (
	"path/filepath"
	"slices"
	"testing"

	"smol/agent"
	"smol/fixtures/model"
)

func TestAResumeRestoresTheModelAndTheMode(t *testing.T) {
	r := newRig(t, echo)
	r.opts.Env.Vars["SMOL_API_KEY"] = "a-made-up-key"
	f := r.open()
	f.must("One.")
	f.send("/mode ro")
	f.send("/model custom/m2")
	f.send(pick(t, f.send("/tree"), "you: One.").Input)

	f = r.restart(f)
	contains(t, f.now(), "left in the mode ro", "!copy")
	r.play(f, step{write("new.txt", "x"), "!mode is ro"})
	q, state := r.last(), f.State()
	if q.Model != "m2" || q.Header.Get("Authorization") != "Bearer a-made-up-key" || state.ContextSize != 100_000 {
		t.Errorf("%s got %v; state %+v", q.Model, q.Header, state)
	}

	first := f.State().Session
	f.send("/new")
	f.send("/mode edit")
	f.send("/model custom/m1")
	f.send("/resume " + first)
	if state := f.State(); state.Session != first || state.Mode != agent.ReadOnly || state.Model != "custom/m2" {
		t.Errorf("state: %+v", state)
	}

	r.opts.Model, r.opts.Mode = "custom/m1", agent.Edit
	r.opts.SessionFirst = true
	if state := r.open().State(); state.CopyOf != first || state.Mode != agent.ReadOnly || state.Model != "custom/m2" {
		t.Errorf("state: %+v", state)
	}

	f.send("/mode bypass")
	r.opts.Mode = agent.ReadOnly
	if mode := r.open().State().Mode; mode != agent.ReadOnly {
		t.Errorf("the flag gave way to %s", mode)
	}
}

func TestTwoAgentsNeverWriteOneSession(t *testing.T) {
	r := newRig(t, echo)
	first := r.open()
	first.must("One.")
	r.opts.Continue = true
	second := r.open()
	contains(t, second.now(), "user: One.", "is open in another smol-agent")
	if files, _ := filepath.Glob(r.opts.Env.Data("agent", "sessions", "*", "*.jsonl")); len(files) != 1 {
		t.Errorf("looking at a session left the files %v", files)
	}
	second.must("From the second.")
	first.must("From the first.")
	contains(t, r.restart(first).now(), "One.", "From the first.", "!From the second.", "!is open")
	contains(t, r.restart(second).now(), "One.", "From the second.", "!From the first.", "!is open")
}

func TestWaitingPromptsLastThroughARestart(t *testing.T) {
	r := newRig(t, model.Steps(model.Reply{Text: "Let me", Hold: make(chan struct{})}))
	r.write("~/.smol/prompts/fix.md", "Fix issue $1.")
	f := r.open()
	f.send("Go.")
	f.until(agent.Text)
	f.send("/fix 12")

	r.model.Play(echo)
	r.opts.Unattended = true
	f = r.restart(f)
	contains(t, f.now(), "This reply was interrupted.")
	f.must("From a script.")
	contains(t, r.last().Text(), "!Fix issue")

	r.opts.Unattended = false
	f = r.restart(f)
	if state := f.State(); state.Busy || len(state.Queue) != 1 || state.Queue[0].Text != "/fix 12" {
		t.Fatalf("state: %+v", state)
	}
	f.must("Continue.")
	contains(t, f.story(), "text: Heard Continue.\nuser: /fix 12\ntext: Heard Fix issue 12.")
	if queue := r.restart(f).State().Queue; len(queue) > 0 {
		t.Errorf("still waiting: %v", queue)
	}
}

func TestASessionCanHaveItsIDFromTheStart(t *testing.T) {
	r := newRig(t, echo)
	r.opts.SaveEmpty = true
	f := r.open()
	f.send("/mode ro")
	id := f.State().Session
	f = r.restart(f)
	if listed, _ := f.Sessions(t.Context(), ""); f.State().Session != id || f.State().Mode != agent.ReadOnly || len(listed) > 0 {
		t.Errorf("state %+v; listed %v", f.State(), listed)
	}
	f.must("/new some text")
	if state := f.State(); state.Session == id || state.Title != "some text" {
		t.Errorf("state: %+v", state)
	}
}

func TestASteerOvertakesAFollowUp(t *testing.T) {
	hold := make(chan struct{})
	r := newRig(t, func(q model.Request) model.Reply {
		if len(q.Messages) == 1 {
			return model.Reply{Text: "First.", Hold: hold}
		}
		return echo(q)
	})
	f := r.open()
	f.send("Go.")
	f.until(agent.Text)
	if err := f.Prompt("later", agent.FollowUp); err != nil {
		t.Fatal(err)
	}
	f.send("now")
	close(hold)
	f.until(agent.Done)
	contains(t, f.story(), "user: now\ntext: Heard now\nuser: later\ntext: Heard later")
}

func TestTheModeRoRefusesAnApprovalThatWaits(t *testing.T) {
	r := newRig(t, model.Steps(model.Use("bash", args{"command": "touch made", "unsandboxed": true}), model.Say("Done.")))
	f := r.open()
	f.send("Go.")
	f.until(agent.Asking)
	f.send("/mode ro")
	f.until(agent.Done)
	check(t, f.results(), []step{{want: "!mode is ro"}})
}

func TestForksCanBeToldApart(t *testing.T) {
	r := newRig(t, echo)
	f := r.open()
	f.must("apples")
	f.send("/fork here")
	f.must("pears")
	f.send("/fork here")
	f.must("plums")
	var labels []string
	for _, choice := range f.send("/resume").Ask.Choices {
		labels = append(labels, choice.Label)
	}
	slices.Sort(labels)
	if !slices.Equal(labels, []string{"apples", "apples (fork) → pears", "apples (fork) → plums"}) {
		t.Errorf("labels: %q", labels)
	}
}

func TestSessionsFollowARenamedProject(t *testing.T) {
	r := newRig(t, echo)
	r.sh(commit)
	f := r.open()
	f.must("About pelicans.")
	id := f.State().Session
	if err := f.Close(); err != nil {
		t.Fatal(err)
	}
	r.sh("cd ..; mv shop store; git init -q shop")

	r.opts.Continue = true
	if _, err := agent.Open(t.Context(), r.opts); err == nil {
		t.Error("the new project at the old path has the session")
	}
	r.opts.Env.Dir = r.opts.Env.Expand("~/store")
	f = r.open()
	f.must("Go on.")
	contains(t, f.State().Session+r.last().Text(), id, "About pelicans.", "the workspace has moved to "+r.opts.Env.Dir)
	f.send("/fork here")
	contains(t, r.restart(f).now(), "user: About pelicans.")
}
