package agent_test

import (
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"smol/agent"
	"smol/fixtures/model"
)

const (
	truncates = "package shop\n\nfunc Cents(price float64) int { return int(price * 100) }\n"
	rounds    = "package shop\n\nfunc Cents(price float64) int { return int(price*100 + 0.5) }\n"
	redTest   = "package shop\n\nimport \"testing\"\n\n" +
		"func TestCents(t *testing.T) {\n\tif Cents(19.99) != 1999 {\n\t\tt.Fatal(\"a cent is lost\")\n\t}\n}\n"
)

var tick = model.Use("smol_plan", args{"action": "done"})

func task(role, prompt string) model.Reply {
	return model.Use("task", args{"role": role, "prompt": prompt})
}

func TestSmolAuto(t *testing.T) {
	coding := []step{
		{write("cents_test.go", redTest), "Saved"},
		{bash("go test ./..."), "!a cent is lost"},
		{read("cents.go"), "price * 100"},
		{write("cents.go", rounds), "Saved"},
		{bash("go test ./..."), "ok"},
		{tick, ""},
	}
	documenting := []step{{read("README.md"), ""}, {write("README.md", "Prices are rounded.\n"), "Saved"}, {tick, ""}}
	var reviewers sync.WaitGroup
	reviewers.Add(3)
	r := newRig(t, func(q model.Request) model.Reply {
		brief := q.Messages[0].Text
		switch {
		case strings.HasPrefix(q.System, "You are the Coder") && brief == "Task 1":
			return script(coding)(q)
		case strings.HasPrefix(q.System, "You are the Coder"):
			return script(documenting)(q)
		case strings.HasPrefix(q.System, "You are a Reviewer") && q.Step() == 0:
			reviewers.Done()
			reviewers.Wait() // none answers until all three are in flight
			return together(write("cents.go", ""), model.Use("smol_codemap", args{"action": "init"}))
		case strings.HasPrefix(q.System, "You are a Reviewer"):
			return model.Say("[M] " + brief)
		case q.Step() == 3:
			var findings []string
			for _, result := range q.Results()[3:] {
				findings = append(findings, result.Text)
			}
			return model.Say(strings.Join(findings, "\n") + "\nVerdict: approve")
		}
		return model.Steps(
			model.Use("smol_plan", args{"topic": "Rounding", "content": "- [ ] Round cents\n- [ ] Document it\n"}),
			together(task("coder", "Task 1"), task("coder", "Task 2")),
			together(task("reviewer", "Lens: correctness"), task("reviewer", "Lens: security"), task("reviewer", "Lens: minimalism")),
		)(q)
	})
	r.needSandbox()
	r.shareGoCache()
	r.write("go.mod", "module shop\n\ngo 1.22\n")
	r.write("cents.go", truncates)
	r.write(".smol/smol.json", `{"agents": {"reviewer": {"model": "custom/careful"}}}`)
	f := r.open()
	f.must("/smol-auto round prices")

	check(t, f.results()[1:7], coding)
	contains(t, f.story(), "text: [M] Lens: correctness\n[M] Lens: security\n[M] Lens: minimalism\nVerdict: approve",
		"the reviewer may not make this call")
	if plan := f.State().Plan; r.read("cents.go") != rounds || plan == nil || plan.Done != 2 || plan.Total != 2 {
		t.Errorf("plan %+v after:\n%s", plan, f.story())
	}
	contains(t, r.model.Requests()[0].Last().Text, "# smol-auto", "You are the Conductor", "Request: round prices", "!You are a Reviewer")
	for _, q := range r.model.Requests() {
		_, shell := q.Tool("bash")
		if reviews := strings.HasPrefix(q.System, "You are a Reviewer"); reviews != (q.Model == "careful") || reviews == shell {
			t.Errorf("%.20s runs on %s; has a shell: %v", q.System, q.Model, shell)
		}
	}
	if subs, _ := filepath.Glob(r.opts.Env.Data("agent", "sessions", "*", "*_"+f.State().Session, "*.jsonl")); len(subs) != 5 {
		t.Errorf("subagents' transcripts: %v", subs)
	}
	f.send("/fork here")
	r.opts.Continue = true
	resumed, delegated := r.open(), 0
	for _, e := range resumed.seen {
		if e.Task != "" && e.Type == agent.ToolEnd {
			delegated++
		}
	}
	if want := len(coding) + len(documenting) + 3*2; delegated != want {
		t.Errorf("%d of the subagents' %d calls are replayed:\n%s", delegated, want, resumed.story())
	}
}

// The project here is a shell script with a test, which runs in no time.
func TestTestFirstIsEnforced(t *testing.T) {
	const failing, passing = `[ "$(sh cents.sh)" = 1999 ]`, "true"
	fix := write("cents.sh", "echo 1999")
	declare := func(command string) model.Reply { return model.Use("declare", args{"test_command": command}) }
	refactor := model.Use("declare", args{"refactor": true})
	red := step{write("cents_test.sh", failing), ""}
	wrong := step{write("cents.sh", "echo 2000"), "Saved"}
	name := step{declare("sh cents_test.sh"), "sh cents_test.sh"}
	run := bash("sh cents_test.sh")
	for title, c := range map[string]struct {
		steps   []step
		verdict string
	}{
		"test first": {[]step{name, red, {run, "!code 1"}, {fix, "Saved"}}, ""},
		"no test": {[]step{
			{fix, "!first write a test"}, {write("docs/x.md", "x"), "Saved"}, {write("ci.yml", "x"), "Saved"},
		}, ""},
		"faked with false": {[]step{
			red, {declare("false"), "!no test command"},
			{declare("sh cents_test.sh; exit 1"), "!no test command"},
			{declare("ls missing"), "!no test command"},
			name, {declare("sh other_test.sh"), "!cannot be changed"},
			{bash("false"), "!code 1"}, {fix, "!first run `sh cents_test.sh`"},
		}, "ends on red"},
		"a runner that is missing": {[]step{
			red, {declare("no-such-tester"), ""}, {bash("no-such-tester"), "!127"}, {fix, "!first run"},
		}, "does not run"},
		"a test that passes": {[]step{
			name, {write("cents_test.sh", passing+" # new"), ""}, {bash("sh cents_test.sh; false"), "!passes, so no test asks"}, {fix, "!first run"},
		}, ""},
		"failure before the test": {[]step{
			name, {bash("sh cents_test.sh missing; false"), "!"}, red, {fix, "!first run"},
		}, "ends on red"},
		"through bash": {[]step{
			name, {bash("echo 'echo 1999' > cents.sh"), "!through bash"}, {write("cents_test.sh", failing), "!through bash"}, {tick, "!not ticked"},
		}, "through bash before a test had failed (cents.sh)"},
		"ending on red": {[]step{name, red, {run, "!"}, wrong, {tick, "!not ticked: it ends on red"}}, "ends on red"},
		"deleting the test": {[]step{
			name, red, {run, "!"}, wrong, {write("cents_test.sh", passing), "Saved"},
		}, "the test that failed is gone"},
		"a refactor":                    {[]step{name, {refactor, "is a refactor"}, {fix, "Saved"}}, ""},
		"a refactor that starts on red": {[]step{name, red, {refactor, "!to pass first"}, {fix, "!first run"}}, "ends on red"},
	} {
		t.Run(title, func(t *testing.T) {
			c.steps = append([]step{{read("cents.sh"), ""}, {read("cents_test.sh"), ""}}, c.steps...)
			r := newRig(t, script(c.steps))
			r.opts.Mode = agent.Bypass
			r.write("cents.sh", "echo 1998")
			r.write("cents_test.sh", passing)
			f := r.open()
			failure := f.do("/smol-fast round prices")
			check(t, f.results()[:len(f.results())-1], c.steps)
			report := f.results()[len(c.steps)]
			if report.Failed != (c.verdict != "") || (failure != "") != report.Failed || !strings.Contains(report.Output, c.verdict) {
				t.Errorf("the task ended with %q and %q, want %q", failure, report.Output, c.verdict)
			}
			r.opts.Continue = true
			check(t, r.open().results(), append(c.steps, step{want: map[bool]string{true: "!"}[c.verdict != ""] + c.verdict}))
		})
	}
}

func TestThePlannerCannotEdit(t *testing.T) {
	steps := []step{
		{write("cents.go", rounds), "!the planner may not"},
		{model.Use("smol_plan", args{"topic": "Rounding", "content": "- [ ] Round"}), "Saved"},
	}
	r := newRig(t, script(steps))
	f := r.open()
	f.must("/smol-plan round prices")
	check(t, f.results(), steps)
	r.play(f, step{write("cents.go", rounds), "Saved"})
}
