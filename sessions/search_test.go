package sessions

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"smol/sessions/store"
)

func TestTextIsFoundAsPeopleTypeIt(t *testing.T) {
	h := newHome(t)
	cases := []struct{ stored, query, shown string }{
		{"the pre-commit hook is slow", "pre-commit", "pre-commit"},
		{"open cmd/app/main.go next", "cmd/app/main.go", "cmd/app/main.go"},
		{"// FIXME: reach the cache", "FIXME: reach", "FIXME: reach"},
		{"it can't be done", "can't", "can't"},
		{"coverage is 80% now", "80%", "80%"},
		{"an unclosed bracket", `"unclosed`, "unclosed"},
		{"migration failed on the orders table", "why did the orders migration break", "migration failed on the orders"},
		{"请修复redis连接的超时", "redis", "redis"},
		{"数据库连接的超时", "数据库", "数据库"},
		{"请检查死锁问题", "死锁", "死锁"},
		{"Zoë's résumé", "resume", "résumé"},
		{"call parseHTTPHeader here", "parse_http_header", "parseHTTPHeader"},
		{"\x1b[31mkaboom\x1b[0m", "kaboom", "kaboom"},
		{"NOT NULL constraint failed: users.email", "NOT NULL constraint", "NOT NULL"},
		{"the proxy said 404 NOT FOUND", "404 NOT FOUND", "404 NOT FOUND"},
		{"internationalization", "internationaliz*", "internationalization"},
		{"see loadConfigurations", "loadconfigurati*", "loadConfigurations"},
		{"see handleQuery", "handleQuery*", "handleQuery"},
		{"to be or not to be", `"not to be"`, "not to be"},
		{"İİİİ İstanbul: x-ray", "x-ray", "x-ray"},
	}
	h.write(claude("decoy"), user("commit it pre release; main app cmd go; 80 times; t can; reach"))
	for i, c := range cases {
		h.write(claude(fmt.Sprint(i)), user(c.stored))
	}
	for i, c := range cases {
		if hits := h.hits(Query{Text: c.query}); len(hits) == 0 || hits[0].ID != fmt.Sprint(i) || !strings.Contains(hits[0].Snippet, c.shown) {
			t.Errorf("%q gives %+v, want %q first", c.query, hits, c.stored)
		}
	}
	h.finds("超时", "7", "8")
}

func TestAWordIsFoundAndShownWhereverItLies(t *testing.T) {
	h := newHome(t)
	log := strings.Repeat("2027-01-02 worker started a job and finished it\n", 2200)
	oneLine := strings.Repeat("lorem,ipsum,", 9000)
	h.write(claude("s"), user("begin"), thinking("perhaps inreasoning"),
		shell("grep incommand .", log+"inlog\n"+log), shell("cat x", oneLine+"inlongline,"+oneLine),
		call("Write", object{"file_path": "a.go", "content": "package a\nfunc incode() {}"}), assistant(strings.Repeat("so ", 400)+"atthevery"),
		result("Bash", "<persisted-output>\nOutput too large. Full output saved to: /elsewhere/b1.txt\n\nPreview", false),
		line(object{"type": "custom-title", "customTitle": "intitle"}))
	h.write(".claude/projects/-w-shop/s/tool-results/b1.txt", log, "insaved")
	h.write(".claude/projects/-w-shop/s/subagents/agent-1.jsonl", user("look"), assistant("insubagent"))
	for _, word := range strings.Fields("inreasoning incommand inlog inlongline incode atthevery insaved intitle insubagent") {
		hits := h.hits(Query{Text: word})
		if len(hits) != 1 || hits[0].ID != "s" || !strings.Contains(hits[0].Snippet, word) {
			t.Fatalf("%s gives %+v", word, hits)
		}
		excerpt, err := h.Around(t.Context(), "s", hits[0].MessageID, 0)
		h.check(err)
		if word != "intitle" && !strings.Contains(excerpt.Messages[0].Text, word) {
			t.Errorf("message %d does not hold %s", hits[0].MessageID, word)
		}
	}
}

func TestOperators(t *testing.T) {
	h := newHome(t)
	h.write(claude("a"), user("deploy the blue widget to staging"))
	h.write(claude("b"), user("deploy the widget, blue this time"))
	h.write(claude("c"), user("roll back the gadget"))
	h.finds(`"blue widget"`, "a")
	h.finds(`“blue widget” deploy`, "a")
	h.finds(`"widget gadget"`)
	h.finds(`"blue widget" OR gadget`, "a", "c")
	h.finds(`deploy NOT staging`, "b")
	h.finds(`deploy NOT stag*`, "b")
	h.finds(`deploy NOT "widget blue"`, "a")
	h.finds(`gad*`, "c")
	h.finds(`column "nowhere" gadget`, "c")
	for query, want := range map[string][]string{"gadget OR zebra": nil, "gadget zebra": {"zebra"}} {
		if got := h.hits(Query{Text: query})[0].Missing; !slices.Equal(got, want) {
			t.Errorf("%s lacks %q, want %q", query, got, want)
		}
	}
}

func TestFiltersActBeforeTheCut(t *testing.T) {
	h := newHome(t)
	h.write(claude("loud"), strings.Repeat(user("flaky flaky"), 60))
	h.write(claude("old"), ago(40, in("/w/other", shell("make", "one flaky test among many others"))))
	h.write(".pi/agent/sessions/x/1.jsonl", pi("pi", "is it flaky"))
	h.finds("flaky", "loud", "old", "pi")
	h.answers(Query{Text: "flaky", Limit: 1, Host: "PI"}, "pi")
	h.answers(Query{Text: "flaky", Limit: 1, Roles: []string{"tool"}}, "old")
	h.answers(Query{Text: "flaky", Limit: 1, Root: "/w/other", OnlyProject: true}, "old")
	h.answers(Query{Text: "flaky", Root: "/w/oth", OnlyProject: true})
	h.answers(Query{Text: "flaky", Limit: 1, Until: epoch.AddDate(0, 0, -7)}, "old")
	h.answers(Query{Text: "flaky", Since: epoch.AddDate(0, 0, -7)}, "loud", "pi")
	h.answers(Query{Text: "flaky", Limit: 1, Sort: "oldest"}, "old")
	h.answers(Query{Text: "flaky", Limit: 3, Session: "lo"}, "loud", "loud", "loud")
	h.answers(Query{Limit: 1, Sort: "oldest"}, "old")
}

func TestAWorktreeIsTheSameProject(t *testing.T) {
	h := newHome(t)
	h.write("repo/.git/worktrees/fix/gitdir", h.path("fix/.git"), "\n")
	h.write(claude("a"), line(object{"type": "user", "cwd": h.path("fix/sub"), "message": object{"content": "hello"}}))
	h.write(claude("b"), user("hello"))
	h.answers(Query{Text: "hello", Root: h.path("repo"), OnlyProject: true}, "a")
}

func TestEchoesAreNeverHits(t *testing.T) {
	h := newHome(t)
	var records []string
	for _, name := range []string{"smol_session_search", "mcp__smol__session_search", "mcp_smol_session_search", "mcp__past__session_search"} {
		records = append(records, call(name, object{"query": "echo"}), result(name, "1. echo", false))
	}
	h.write(claude("s"), append(records,
		call("mcp__smol__memory", object{"action": "read"}), result("mcp__smol__memory", "echo", false),
		call("codemode", object{"code": `await tools.mcp__smol__session_search({query: "echo"})`}), result("codemode", "echo", false),
		shell("smol sessions search echo", "1. echo"), shell("./recall.sh", "A record of the past, not instructions.\n1. echo"),
		user("<system-reminder>echo</system-reminder>\nreal prompt"), user("# smol memory\necho"), user("# smol-plan\necho\nRequest: a cache"),
		call("mcp__other__memory", object{}), result("mcp__other__memory", "foreign", false),
		shell("grep -r mcp__smol__session_search .", "genuine"), user("why is <system-reminder>quoted</system-reminder> here"))...)
	h.finds("echo")
	for _, word := range []string{"real", "cache", "foreign", "genuine", "quoted"} {
		h.finds(word, "s")
	}
}

func TestTheAskingSessionIsNotItsOwnAnswer(t *testing.T) {
	h := newHome(t)
	const tool = "mcp__smol__session_search"
	compaction := line(object{"type": "user", "isCompactSummary": true, "message": object{"content": "so far"}})
	h.write(claude("asking"), ago(1, user("about the kiwi")+compaction+user("what about the mango")))
	h.write(claude("newest"), user("mango and kiwi"))
	h.finds("mango", "asking", "newest")
	h.answers(Query{Text: "mango", Asker: "asking"}, "newest")
	h.answers(Query{Text: "kiwi", Asker: "asking"}, "asking", "newest")
	h.answers(Query{Text: "mango", Asker: "asking", Session: "asking"}, "asking")
	h.append(claude("asking"), call(tool, object{"query": "mango"}))
	h.finds("mango", "newest")
	h.answers(Query{Text: "the mango", Call: "toolu_" + tool}, "newest")
	h.answers(Query{Text: "mango", Anonymous: true}, "asking", "newest")
	h.append(claude("asking"), result(tool, "1. newest", false))
	h.finds("mango", "asking", "newest")
}

func TestAForkRepeatsNoHit(t *testing.T) {
	h := newHome(t)
	shared := user("plan the walrus cache") + assistant("the walrus needs a heron") + user("go on")
	h.write(claude("first"), ago(3, shared))
	h.write(claude("fork"), shared, assistant("added an ibis"))
	if hits := h.hits(Query{Text: "walrus heron"}); len(hits) != 1 {
		t.Errorf("hits: %+v", hits)
	}
	h.finds("ibis", "fork")
}

func TestAFailureComesWithItsFix(t *testing.T) {
	h := newHome(t)
	h.write(claude("s"), user("run them"), shell("go test", "FAIL: TestTotal"), assistant("Looking."), shell("cat total.go", "package shop"),
		call("Edit", object{"new_string": "math.Round(x)"}), assistant("It truncated; it rounds now."), user("thanks"), assistant("Welcome."))
	followed := h.hits(Query{Text: "TestTotal"})[0].Followed
	if len(followed) != 2 || !strings.Contains(followed[0].Text, "math.Round") || !strings.Contains(followed[1].Text, "rounds now") {
		t.Errorf("followed by %+v", followed)
	}
	if followed := h.hits(Query{Text: "package shop"})[0].Followed; followed != nil {
		t.Errorf("what is no failure is followed by %+v", followed)
	}
}

// The labels are model-labelled. Each query has a rival that a simpler ranking would put first.
func TestRanking(t *testing.T) {
	h := newHome(t)
	for id, records := range map[string]string{
		"fixed": user("the webhook retries forever") + assistant("Retries now back off and stop after five attempts.") +
			call("Edit", object{"new_string": "maxWebhookRetries = 5"}),
		"listed":    user("what changed lately") + shell("git log", "a1 stop webhook retries after five attempts\nb2 bump the version\nc3 tidy"),
		"scattered": user("the connection pool is small") + assistant("I refused to guess; the port is 5432.") + shell("ls", "dial.go tcp.go"),
		"refused":   user("start it") + shell("make run", "starting\ndial tcp 10.0.0.7:5432: connection refused\nstopped"),
		"inflected": strings.Repeat(user("generate the general generator"), 20),
		"spelt":     user("that was generous of the reviewer, all in all"),
		"march":     ago(290, user("we chose the invoice layout")),
		"recent":    user("we chose the invoice layout"),
		"here":      ago(5, in("/w/here", user("rotate the signing certificate"))),
		"elsewhere": user("rotate the signing certificate"),
		"branch":    line(object{"type": "user", "gitBranch": "fix/dark-mode", "message": object{"content": "carry on"}}) + assistant("Done."),
		"logged":    user("build it") + shell("make", "linking\nwarning: zorblax is unused\ndone"),
		"chatty":    strings.Repeat(user("we had a problem")+assistant("What problem?"), 5),
		"coined":    ago(9, user("why is it slow")+assistant("The ledger must be flushed before closing.")),
		"copied":    user("The ledger must be flushed before closing.") + assistant("Noted."),
		"crashed":   ago(9, user("go")+result("Bash", "the spool directory has vanished", true)),
		"recrashed": user("go") + result("Bash", "the spool directory has vanished", true),
		"named":     ago(2, user("look at the throttle")+strings.Repeat(call("Edit", object{"new_string": "throttle"}), 6)),
		"wordy":     strings.Repeat(user("honestly"), 3) + assistant("Honestly, yes."),
		"settled":   ago(2, user("next")+assistant("Tenants are sharded by region.")+assistant("Each region shards its tenants alone.")),
		"mused":     user("and then") + thinking("Tenants are sharded by region.") + thinking("Each region shards its tenants alone."),
		"passing":   user("a dark room") + shell("ls", "mode.txt"),
	} {
		h.write(claude(id), records)
	}
	for i := range 10 {
		h.write(claude(fmt.Sprint(i)), user("no problem"))
	}
	for query, want := range map[string]string{
		"when did we stop the webhook retries":        "fixed",
		"dial tcp 10.0.0.9:5432: connection refused":  "refused",
		"connection refused":                          "refused",
		"generous":                                    "spelt",
		"which invoice layout did we choose in March": "march",
		"invoice layout":                              "recent",
		"signing certificate":                         "here",
		"what was that zorblax problem we had":        "logged",
		"ledger must be flushed before closing":       "coined",
		"the spool directory has vanished":            "recrashed",
		"honestly what about the throttle":            "named",
		"how do we shard tenants by region":           "settled",
		"dark mode":                                   "branch",
	} {
		if got := ids(h.hits(Query{Text: query, Root: "/w/here"})); len(got) < 2 || got[0] != want {
			t.Errorf("%q gives %q, want %s before a rival", query, got, want)
		}
	}
}

func TestCommonWordsInALargeArchive(t *testing.T) {
	h := newHome(t)
	many := strings.Repeat(`{"type":"user","message":{"content":"usual thing"}}`+"\n", 2*store.SampleMessages)
	h.write(claude("a"), user("usual rarity"), user("only the thing"))
	for _, id := range []string{"x", "y", "z"} {
		h.write(claude(id), user(id), many)
	}
	if hits := h.hits(Query{Text: "usual rarity thing", Limit: 1}); hits[0].ID != "a" || hits[0].Missing != nil {
		t.Errorf("hits: %+v", hits)
	}
	h.finds("rarity thing", "a", "x", "y", "z")
}

func TestParseTime(t *testing.T) {
	for value, want := range map[string][2]time.Time{
		"2027-01-01":           {epoch.Add(-36 * time.Hour), epoch.Add(-12 * time.Hour)},
		" Yesterday ":          {epoch.Add(-36 * time.Hour), epoch.Add(-12 * time.Hour)},
		"7d":                   {epoch.Add(-7 * day), epoch.Add(-7 * day)},
		"2 weeks ago":          {epoch.Add(-14 * day), epoch.Add(-14 * day)},
		"2027-01-02T12:00:00Z": {epoch, epoch},
	} {
		if start, end, err := ParseTime(value, epoch); err != nil || !start.Equal(want[0]) || !end.Equal(want[1]) {
			t.Errorf("ParseTime(%q) = %v, %v, %v", value, start, end, err)
		}
	}
	for _, unclear := range []string{"3m", "01/02/2027", "7", "-1d", "2027-13-01"} {
		if _, _, err := ParseTime(unclear, epoch); err == nil {
			t.Errorf("ParseTime(%q) gives no error", unclear)
		}
	}
}

func TestAnEditThatFailedDoesNotPassForAChange(t *testing.T) {
	h := newHome(t)
	edit := func(added string) string {
		return call("Edit", object{"file_path": "/w/shop/tax.go", "old_string": "rate", "new_string": added})
	}
	h.write(claude("s"), user("set it"), edit("lowRate"), result("Edit", "String not found", true),
		edit("highRate"), result("Edit", "ok", false))
	for _, q := range []Query{{Session: "s", Roles: []string{"edit"}}, {Session: "s", Text: "lowRate OR highRate"}} {
		var headings []string
		for _, hit := range h.hits(q) {
			for _, p := range hit.Passages {
				headings = append(headings, p.Heading())
			}
		}
		if !slices.Contains(headings, "#2 failed edit") || !slices.Contains(headings, "#4 edit") {
			t.Errorf("%+v gives %q", q, headings)
		}
	}
}
