package sessions

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func fails(command, output string) string {
	return call("Bash", object{"command": command}) + result("Bash", "Exit code 1\n"+output, true)
}

func works(command, output string) string {
	return call("Bash", object{"command": command}) + result("Bash", output, false)
}

func edits(path, old, with string) string {
	return call("Edit", object{"file_path": "/w/shop/" + path, "old_string": old, "new_string": with}) + result("Edit", "Updated.", false)
}

func (h *home) indexed() {
	h.t.Helper()
	_, err := h.Index(h.t.Context(), nil)
	h.check(err)
}

func (h *home) cureOf(session, command, output string) string {
	h.t.Helper()
	hint, err := h.Hint(h.t.Context(), Failure{Root: "/w/shop", Session: session, Command: command, Text: output})
	h.check(err)
	return hint.Cure
}

const (
	noDatabase = "error: SHOP_DB is required"
	withPrefix = "putting `SHOP_DB=memory` before the command"
)

var curedByPrefix = user("Check the cart") + fails("make check", noDatabase) + works("SHOP_DB=memory make check", "fine")

func TestOnlyAProvenCureIsAHint(t *testing.T) {
	const (
		flag    = "unknown flag: --stat"
		module  = "Error: Cannot find module 'left-pad'"
		refused = "dial tcp 127.0.0.1:5432: connect: connection refused"
		hooked  = ".git/hooks/pre-commit: line 3: lintall: command not found"
		unused  = "cart/cart.go:9:2: undefined: roundCents"
	)
	between := func(command string) string {
		return fails("npm start", module) + works(command, "ok") + works("npm start", "up")
	}
	for name, c := range map[string]struct{ past, command, output, want string }{
		"a quoted deletion":    {between("sh -c 'rm -rf node_modules'"), "npm start", module, ""},
		"a script that drops":  {between("npm run db:drop"), "npm start", module, ""},
		"volumes removed":      {between("docker compose down -v"), "npm start", module, ""},
		"certificates ignored": {between("git config http.sslVerify false"), "npm start", module, ""},
		"two lines":            {between("cd web\nnpm ci"), "npm start", module, ""},
		"a continued line":     {between("npm ci \\\n  --omit=dev"), "npm start", module, "running `npm ci --omit=dev` first"},
		"a look and a change":  {between("ls && npm ci"), "npm start", module, "running `ls && npm ci` first"},
		"only looked up":       {fails("shop", module) + works("which shop", "/bin/shop"), "shop", module, ""},
		"a trial made real": {
			fails("shop sync --dry-run", "unknown flag: --dry-run") + works("shop sync", "ok"), "shop wipe --dry-run", "unknown flag: --dry-run", "",
		},
		"a prefix":               {curedByPrefix, "make test", "12:01 [test] " + noDatabase, withPrefix},
		"a prefix that is there": {curedByPrefix, "SHOP_DB=memory make test", noDatabase, ""},
		"another variable":       {curedByPrefix, "make check", "error: SHOP_KEY is required", ""},
		"another flag in its place": {
			fails("gh pr diff 8 --stat", flag) + works("gh pr diff 8 --name-only", "a.go"),
			"gh pr diff 104 --stat", flag, "running the command with `--name-only` in place of `--stat`",
		},
		"another command in its place": {
			fails("bun run test", "error: cannot load cart.test.ts") + works("bun run lint", "ok"),
			"bun run test", "error: cannot load cart.test.ts", "",
		},
		"a wrapper dropped": {
			fails("rtk bun test 2>&1", "error: unrecognized subcommand 'bun'") + works("bun test 2>&1 | tail -5", "3 pass"),
			"rtk bun run lint", "error: unrecognized subcommand 'bun'", "running the command without `rtk`",
		},
		"a command between": {
			fails("npm start", module) + works("ls", "a") + works("npm ci", "added") + works("npm start", "up"),
			"node app.js", module, "running `npm ci` first",
		},
		"two commands between": {
			fails("npm start", module) + works("npm ci", "added") + works("make gen", "ok") + works("npm start", "up"), "npm start", module, "",
		},
		"the same port": {
			fails("make e2e", refused) + works("docker compose up -d db", "up") + works("make e2e", "ok"),
			"make e2e", refused, "running `docker compose up -d db` first",
		},
		"another port": {
			fails("make e2e", refused) + works("docker compose up -d db", "up") + works("make e2e", "ok"),
			"make e2e", strings.Replace(refused, "5432", "6379", 1), "",
		},
		"a small edit": {
			fails("go build ./...", unused) + edits("cart/cart.go", "roundCents(x)", "money.Round(x)") + works("go build ./...", "ok"),
			"go vet ./...", strings.Replace(unused, ":9:", ":31:", 1), "an edit to `cart.go`: `- roundCents(x) + money.Round(x)`",
		},
		"an edit to a file of credentials": {
			fails("make check", noDatabase) + edits(".env", "#", "SHOP_DB=plum-otter") + works("make check", "ok"),
			"make check", noDatabase, "an edit to `.env`",
		},
		"edits of two files": {
			fails("go build ./...", unused) + edits("a.go", "a", "b") + edits("b.go", "a", "b") + works("go build ./...", "ok"),
			"go build ./...", unused, "",
		},
		"never cured":      {fails("make check", noDatabase) + works("make docs", "ok"), "make check", noDatabase, ""},
		"passed by luck":   {fails("make check", noDatabase) + works("make check", "ok"), "make check", noDatabase, ""},
		"hidden by a pipe": {fails("make check", noDatabase) + works("A=1 make check | tail", noDatabase), "make check", noDatabase, ""},
		"fewer tests":      {fails("go test .", noDatabase) + works("go test . -run Cart", "ok"), "go test .", noDatabase, ""},
		"a safeguard skipped": {
			fails("git commit -m x", hooked) + works("git commit --no-verify -m x", "done"), "git commit -m y", hooked, "",
		},
		"hooks switched off": {fails("git commit -m x", hooked) + works("HUSKY=0 git commit -m x", "done"), "git commit -m y", hooked, ""},
		"a generic line": {
			fails("mise run lint", "[lint] ERROR task failed") + works("mise run fmt", "ok") + works("mise run lint", "ok"),
			"mise run lint", "[lint] ERROR task failed", "",
		},
		"a line that passing runs print too": {curedByPrefix + works("make all", noDatabase+"\nall passed"), "make check", noDatabase, ""},
		"another project":                    {in("/w/other", curedByPrefix), "make check", noDatabase, ""},
		"pasted":                             {curedByPrefix, "", "CI says:\n  " + noDatabase + "\nAny idea?", withPrefix},
		"pasted in a sentence":               {curedByPrefix, "", "I get " + noDatabase + " when I run the tests", withPrefix},
		"pasted in quotes":                   {curedByPrefix, "", "what does `" + noDatabase + "` mean", withPrefix},
		"only talked about":                  {curedByPrefix, "", "Document that SHOP_DB is required", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHome(t)
			h.write(claude("past"), c.past)
			h.write(claude("idle"), user("Hello"))
			h.indexed()
			if got := h.cureOf("now", c.command, c.output); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestASessionGetsOneHintForAnErrorAndNoneFromItself(t *testing.T) {
	h := newHome(t)
	h.write(claude("past"), curedByPrefix)
	h.write(claude("idle"), user("Hello"))
	h.indexed()
	for i, c := range []struct{ session, want string }{{"a", withPrefix}, {"a", ""}, {"b", withPrefix}, {"past", ""}} {
		if got := h.cureOf(c.session, "make check", noDatabase); got != c.want {
			t.Errorf("failure %d, in session %s: got %q, want %q", i, c.session, got, c.want)
		}
	}
}

func TestWhatIsOutOfSightIsInNoHintNorSummaryNorPattern(t *testing.T) {
	for name, conceal := range map[string]func(*home){
		"an excluded project": func(h *home) { h.write(".smol/config.json", `{"sessions": {"excludeProjects": ["/w/shop/secret"]}}`) },
		"hidden": func(h *home) {
			h.remove(claude("past"))
			h.indexed()
		},
		"forgotten": func(h *home) {
			_, err := h.Forget(h.t.Context(), Selection{Session: "past"}, false)
			h.check(err)
			if h.holds("Check the cart") {
				h.t.Error("its prompt is still on disk")
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.write(claude("past"), in("/w/shop/secret", curedByPrefix))
			h.write(claude("older"), ago(2, user("Hello")+fails("make check", noDatabase)))
			h.write(claude("elsewhere"), in("/w/other", user("Goodbye")))
			h.indexed()
			see := func(session string) string {
				summary, cure := h.Summary("/w/shop", ""), h.cureOf(session, "make check", noDatabase)
				patterns, err := h.Patterns(t.Context(), Query{Root: "/w/shop", OnlyProject: true})
				h.check(err)
				return fmt.Sprint(summary.Sessions, " ", summary.Latest.ID, " ", len(patterns.Errors), " ", cure)
			}
			if got := see("a"); got != "2 past 1 "+withPrefix {
				t.Errorf("before: %s", got)
			}
			conceal(h)
			if got := see("b"); got != "1 older 0 " {
				t.Errorf("after: %s", got)
			}
		})
	}
}

func TestHintsAndTheSummaryWaitForNoIndex(t *testing.T) {
	h := newHome(t)
	h.write(claude("past"), curedByPrefix)
	h.cureOf("a", "make check", noDatabase)
	if _, err := os.Stat(h.Path()); err == nil {
		t.Error("a hint made the archive")
	}
	h.indexed()
	writer, err := h.store.Write(t.Context())
	h.check(err)
	writer.ResetIndex() // Its transaction stays open.
	if got := h.cureOf("a", "make check", noDatabase); got != withPrefix {
		t.Errorf("while another writes, got %q", got)
	}
	writer.Close()

	h.restart()
	h.write(".smol/sessions.db", "no database")
	if got := h.Summary("/w/shop", ""); got.Sessions != 1 || got.Latest.Asked != "Check the cart" {
		t.Errorf("got %+v", got)
	}
	if got := h.Summary("/w/shop", "past"); got.Sessions != 0 {
		t.Errorf("the session that asks is its own past: %+v", got)
	}
}

func TestPatternsCountSessions(t *testing.T) {
	h := newHome(t)
	for i, said := range []string{
		"Fix the cart. Never mock the database in tests.", "no, don't mock the database here", "Rename the basket. Yes please do.",
	} {
		h.write(claude(fmt.Sprint("s", i)), ago(i, user(said)+curedByPrefix+curedByPrefix+works("git status", "clean")+user("Yes please do.")))
	}
	p, err := h.Patterns(t.Context(), Query{Root: "/w/shop", OnlyProject: true})
	h.check(err)
	if len(p.Errors) != 1 || p.Errors[0].Sessions != 3 || p.Errors[0].Cure != withPrefix {
		t.Errorf("errors: %+v", p.Errors)
	}
	if len(p.Sayings) != 2 || p.Sayings[0].Text != "Never mock the database in tests." || p.Sayings[0].Sessions != 2 {
		t.Errorf("sayings: %+v", p.Sayings)
	}
	if len(p.Commands) != 1 || p.Commands[0].Line != "SHOP_DB=memory make check" || p.Commands[0].Worked != 6 {
		t.Errorf("commands: %+v", p.Commands)
	}
}
