package agent_test

import (
	"strings"
	"testing"

	"smol/agent"
	"smol/fixtures/model"
	"smol/fixtures/system"
)

const needsPostgres = "package shop\n\nimport \"testing\"\n\nfunc TestDB(t *testing.T) {\n\tt.Fatal(\"needs postgres\")\n}\n"

// coded runs the steps as a Coder, and returns why its task failed, if it did.
func (r *rig) coded(f *front, steps ...step) string {
	r.Helper()
	r.model.Play(script(steps))
	before := len(f.results())
	f.do("/smol-fast round prices")
	results := f.results()[before:]
	check(r.T, results[:len(results)-1], steps)
	_, failure, _ := strings.Cut(results[len(results)-1].Output, "the task failed: ")
	return failure
}

func TestAnUnrelatedFailureNeitherBlocksNorUnlocks(t *testing.T) {
	r := newRig(t, nil)
	r.shareGoCache()
	r.opts.Mode = agent.Bypass
	r.opts.Env.Vars["GOFLAGS"] = "-vet=off"
	r.write("go.mod", "module shop\n\ngo 1.22\n")
	r.write("cents.go", truncates)
	r.write("cents_test.go", needsPostgres)
	r.write("store/store_test.go", needsPostgres)
	_, newTest, _ := strings.Cut(redTest, "\"testing\"\n")
	failure := r.coded(r.open(),
		step{read("cents.go"), ""}, step{read("cents_test.go"), ""},
		step{write("empty_test.go", "package shop\n"), "Saved"},
		step{bash("go test ./..."), "!needs postgres"},
		step{write("cents.go", rounds), "!first write a test"},
		step{write("other_test.go", "package shop\n\nimport \"testing\"\n\nfunc TestNothing(*testing.T) {}\n"), "Saved"},
		step{bash("go test ./..."), "!`go test -run '^(TestNothing)$' .` passes"},
		step{write("cents_test.go", needsPostgres+"\n// A cent must not be lost."+newTest), "Saved"},
		step{bash("go test ./..."), "!a cent is lost"},
		step{write("cents.go", rounds), "Saved"},
	)
	if failure != "" {
		t.Error(failure)
	}
}

// The suite is a script that cannot be told which tests to run, and always has one that fails.
func TestTheUsersTestCommandIsJudgedAgainstHowItFailedBefore(t *testing.T) {
	r := newRig(t, nil)
	r.opts.Mode = agent.Bypass
	r.write("cents.sh", "echo 1998")
	r.write("Makefile", "test:\n\ttrue\n")
	r.write("suite", `for t in tests/*; do sh $t && echo "ok $t" || echo "not ok $t ($$ms)"; done
		echo "$(ls tests | wc -l) tests failed"; exit 1`)
	r.write("tests/db.sh", "false")
	f := r.open()
	f.send(f.send(pick(t, f.send("/settings"), "Test command").Input).Draft + "sh suite")
	contains(t, r.read("~/.smol/config.json"), `"~/shop": "sh suite"`)

	contains(t, r.coded(f,
		step{read("cents.sh"), ""},
		step{bash("echo true > tests/cents.sh"), ""},
		step{bash("sh suite"), "!fails only as it did before"},
		step{bash(`echo '[ "$(sh cents.sh)" = 1999 ]' > tests/cents.sh`), ""},
		step{bash("sh suite"), "!not ok tests/cents.sh"},
		step{write("cents.sh", "echo 2000"), "Saved"},
		step{tick, "!it ends on red"},
		step{write("cents.sh", "echo 1999"), "Saved"},
	)+".", "!red")
	contains(t, r.coded(f,
		step{model.Use("declare", args{"refactor": true}), "is a refactor"},
		step{read("cents.sh"), ""},
		step{write("cents.sh", "echo 1"), "Saved"},
	), "ends on red")
}

func TestAPackageThatFailsBeforeItsTestsUnlocksNothing(t *testing.T) {
	const (
		head     = "package shop\n\nimport \"testing\"\n\n"
		failMain = head + "func TestMain(*testing.M) { panic(\"needs postgres\") }\n"
		passes   = head + "func TestNothing(*testing.T) {}\n"
		outside  = "package cart_test\n\nimport (\n\"testing\"\n\"shop/cart\"\n)\n\nfunc TestSum(*testing.T) { cart.Sum() }\n"
	)
	run, locked := bash("go test ./..."), step{write("cents.go", rounds), "!was not written"}
	for title, c := range map[string]struct {
		file, content string
		steps         []step
		verdict       string
	}{
		"TestMain fails": {"main_test.go", failMain, []step{
			{write("cents_test.go", passes), "Saved"}, {run, "!may not have reached"}, locked,
		}, "may not have reached"},
		"the new test is mistyped": {"README.md", "", []step{
			{write("cents_test.go", head+"func TestCents(*testing.T) { ) }"), "Saved"}, {run, "!may not have reached"}, locked,
			{write("cents_test.go", head+"func TestCents(*testing.T) { Euros() }"), "Saved"}, {run, "!undefined: Euros"},
			{write("cents.go", rounds+"func Euros() {}"), "Saved"},
		}, ""},
		"the build is broken": {"broken.go", "package shop\n\nvar _ = missing\n", []step{
			{write("cents_test.go", redTest), "Saved"}, {run, "!may not have reached"}, locked,
			{model.Use("declare", args{"refactor": true}), "is a refactor"},
			{write("missing.go", "package shop\n\nvar missing = absent\n"), "Saved"}, {tick, "!it ends on red"},
			{write("missing.go", "package shop\n\nvar missing = 1\n"), "Saved"}, {tick, "!a cent is lost"},
			{write("cents.go", rounds), "Saved"},
		}, ""},
		"the package is new": {"README.md", "", []step{
			{write("cart/cart_test.go", outside), "Saved"}, {run, "!"}, {write("cart/cart.go", "package cart\n\nfunc Sum() {}\n"), "Saved"},
		}, ""},
	} {
		t.Run(title, func(t *testing.T) {
			r := newRig(t, nil)
			r.shareGoCache()
			r.opts.Mode = agent.Bypass
			r.opts.Env.Vars["GOFLAGS"] = "-vet=off"
			r.write("go.mod", "module shop\n\ngo 1.22\n")
			r.write("cents.go", truncates)
			r.write(c.file, c.content)
			failure := r.coded(r.open(), append([]step{{read("cents.go"), ""}}, c.steps...)...)
			if (failure == "") != (c.verdict == "") || !strings.Contains(failure, c.verdict) {
				t.Errorf("the task ended with %q, want %q", failure, c.verdict)
			}
		})
	}
}

func TestASuiteThatStopsAtAnOldFailureProvesNothing(t *testing.T) {
	system.Needs(t, "make")
	const wantsCents = `[ "$(sh cents.sh)" = 1999 ]`
	declare := func(command string) model.Reply { return model.Use("declare", args{"test_command": command}) }
	r := newRig(t, nil)
	r.opts.Mode = agent.Bypass
	r.write("Makefile", "test:\n\t@for t in tests/*; do sh $$t || { echo not ok $$t $$$$ms; exit 1; }; done\n")
	r.write("tests/db.sh", "false")
	f := r.open()
	contains(t, "ended: "+r.coded(f,
		step{write("tests/rounding.sh", wantsCents), "Saved"},
		step{declare("sh tests/rounding.sh"), "!cannot be changed"},
		step{bash("make test"), "!may not have reached"},
		step{tick, "!may not have reached"},
		step{declare("sh tests/db.sh"), "!names no test that you changed"},
		step{declare("sh tests/rounding.sh"), "`sh tests/rounding.sh`"},
		step{bash("sh tests/rounding.sh"), "!code 1"},
		step{write("cents.sh", "echo 2000"), "Saved"},
		step{tick, "!it ends on red"},
		step{write("cents.sh", "echo 1999"), "Saved"},
	)+".", "ended: .")
	contains(t, r.coded(f, step{write("tests/sums.sh", "false"), "Saved"}), "`make test`", "may not have reached")
}

func TestTheChangedTestsOfEveryProjectMustPass(t *testing.T) {
	system.Needs(t, "make")
	r := newRig(t, nil)
	r.opts.Mode = agent.Bypass
	for _, project := range []string{"api", "web"} {
		r.write(project+"/Makefile", "test:\n\t@for t in tests/*; do sh $$t || echo not ok $$t; done; exit 1\n")
		r.write(project+"/tests/db.sh", "false")
	}
	const wantsCents = `[ "$(sh cents.sh)" = 1999 ]`
	failure := r.coded(r.open(),
		step{write("api/tests/cents.sh", wantsCents), "Saved"},
		step{bash("cd api && make test"), "!not ok tests/cents.sh"},
		step{write("api/cents.sh", "echo 1999"), "Saved"},
		step{write("web/tests/cents.sh", wantsCents), "Saved"},
		step{tick, "!it ends on red: `cd ./web && make test`"},
		step{write("web/cents.sh", "echo 1999"), "Saved"},
	)
	if failure != "" {
		t.Error(failure)
	}
}

func TestTheGateHoldsForTheConductor(t *testing.T) {
	r := newRig(t, nil)
	r.opts.Mode = agent.Bypass
	r.configure(args{"agent": args{"testCommands": args{"~/shop": "sh cents_test.sh"}}})
	r.write("cents.sh", "echo 1998")
	r.write("cents_test.sh", "true")
	steps := []step{
		{model.Use("smol_plan", args{"topic": "Rounding", "content": "- [ ] Round\n- [ ] Round more\n"}), "Saved"},
		{read("cents.sh"), ""}, {read("cents_test.sh"), ""},
		{write("cents.sh", "echo 1999"), "!first write a test"},
		{write("cents_test.sh", `[ "$(sh cents.sh)" = 1999 ]`), "Saved"},
		{bash("sh cents_test.sh"), "!code 1"},
		{tick, "!not ticked: it ends on red"},
		{write("cents.sh", "echo 1999"), "Saved"},
		{tick, ""},
		{write("cents.sh", "echo 2000"), "!first write a test"},
		{bash("echo 'echo 2000' > cents.sh"), "!through bash"},
		{tick, "!not ticked"},
	}
	r.model.Play(script(steps))
	f := r.open()
	contains(t, f.do("/smol-auto round prices"), "through bash")
	check(t, f.results(), steps)
	r.play(f, step{read("cents.sh"), ""}, step{write("cents.sh", "echo 3"), "Saved"}) // A plain prompt has no gate.
}

func TestTheConductorCannotTickWhatItsCoderLeftRed(t *testing.T) {
	r := newRig(t, func(q model.Request) model.Reply {
		if strings.HasPrefix(q.System, "You are the Coder") {
			return model.Steps(write("cents_test.sh", "false"), bash("sh cents_test.sh"), model.Say("All green."))(q)
		}
		plan := model.Use("smol_plan", args{"topic": "Rounding", "content": "- [ ] Round"})
		return model.Steps(plan, task("coder", "Round."), tick, model.Say("Done."))(q)
	})
	r.opts.Mode = agent.Bypass
	r.configure(args{"agent": args{"testCommands": args{"~/shop": "sh cents_test.sh"}}})
	f := r.open()
	contains(t, f.do("/smol-auto round prices")+f.story(), "the task was not ticked: it ends on red")
}

func TestThePlannerStaysUntilThePlanIsSaved(t *testing.T) {
	r := newRig(t, model.Steps(model.Say("Half up, or to even?")))
	r.write(".smol/smol.json", `{"agents": {"planner": "custom/careful"}}`)
	f := r.open()
	f.must("/smol-plan round prices")
	f = r.restart(f)
	r.play(f, step{write("cents.go", rounds), "!the planner may not"})
	if r.last().Model != "careful" || f.State().Role != "planner" {
		t.Errorf("on %s, with the state %+v", r.last().Model, f.State())
	}
	r.play(f, step{model.Use("smol_plan", args{"topic": "Rounding", "content": "- [ ] Round"}), "Saved"})
	r.play(f, step{write("cents.go", rounds), "Saved"})
	contains(t, r.last().Model+r.last().Text(), "m1", "no longer the planner")

	r.model.Play(model.Steps(model.Say("Which way?")))
	f.must("/smol-plan something else")
	f.send("/leave")
	r.play(f, step{write("other.go", rounds), "Saved"})
	f.refuses("/leave", "no role")
}
