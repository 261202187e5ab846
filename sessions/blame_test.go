package sessions

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"smol/fixtures/recorded"
	"smol/internal/project"
)

const (
	total = "func Total(items []Item) int {\n\treturn roundToCents(sumPrices(items, 'net'))\n}\n"
	tax   = "func Tax(amount int) int {\n\treturn amount * standardRate / 100\n}\n"
)

func TestALineGoesToTheEditThatWroteIt(t *testing.T) {
	s := newShop(t)
	s.session("first", s.root, 9, thinking("Floats lose cents."), writes("cart.go", total))
	s.write("shop/cart.go", total)
	s.blames("cart.go:2", "first wrote")
	s.commit(9)

	s.session("second", s.root, 8, replaces("cart.go", total, total+tax))
	s.session("whole", s.root, 7, writes("cart.go", total+tax+"// End.\n"))
	s.session("reader", s.root, 6, call("Read", object{"file_path": "/w/shop/cart.go"}), result("Read", total+tax, false))
	s.session("refused", s.root, 5, call("Write", object{"file_path": "/w/shop/cart.go", "content": tax}), result("Write", "No.", true))
	s.write("shop/cart.go", "\ufeff// By hand, and by nobody else.\r\n", strings.ReplaceAll(total+tax, "\n", "\r\n"), "// End.")
	for range 2 { // before the commit, and after
		s.blames("cart.go:3", "first wrote")
		s.blames("cart.go:4", "first wrote")
		s.blames("cart.go:6", "second wrote")
		s.blames("cart.go:2-99", "first wrote", "second wrote", "whole wrote")
		s.blames("cart.go:1", "whole edited", "second edited", "first edited")
		s.blames("cart.go", "whole edited", "second edited", "first edited")
		s.git(4, "commit", "-q", "--allow-empty", "-am", "More")
	}

	hit := s.blame("cart.go:3", Query{}).Hits[0]
	var story []string
	for _, p := range hit.Passages {
		story = append(story, p.Text[:12])
	}
	if want := "Please do th|Floats lose |+ func Total|Finished fir"; strings.Join(story, "|") != want || hit.MessageID != 3 {
		t.Errorf("story: %q at %d", story, hit.MessageID)
	}
	if b := s.blame("cart.go", Query{Offset: 2, Limit: 5}); b.Total != 3 || len(b.Hits) != 1 || !strings.HasSuffix(b.Hits[0].Prompt, "first") {
		t.Errorf("last page: %+v", b)
	}
	if first := s.blame("cart.go", Query{Sort: "oldest"}).Hits[0].ID; first != "first" {
		t.Errorf("the oldest is %s", first)
	}
	if verdict := s.blame("cart.go:1-2", Query{}).Verdict(); verdict != "No recorded session wrote line 1 of cart.go." {
		t.Error(verdict)
	}
}

func TestAPlanIsQuotedForItsReasonAndNotItsCode(t *testing.T) {
	const reason = "Customers are charged a cent less than the label says."
	plan := "Implement the following plan:\n\n# Plan: Make what is charged at checkout agree with the price list\n\n## Context\n\n" +
		"This came up in support last week. " + reason + "\n\n" + strings.Repeat("- Some other step.\n", 30) +
		"Round the sum of the prices once.\n\n```go\n" + total + "```\n"
	s := newShop(t)
	s.session("planned", s.root, 9, user(plan), writes("cart.go", total))
	s.write("shop/cart.go", total)
	prompt := s.blame("cart.go:2", Query{}).Hits[0].Prompt
	if !strings.Contains(prompt, reason) || !strings.Contains(prompt, "… Round the sum") {
		t.Errorf("the prompt is quoted as %q", prompt)
	}
}

func TestAnEditAfterTheCommitDidNotWriteIt(t *testing.T) {
	s := newShop(t)
	s.write("shop/cart.go", total)
	s.commit(9)
	s.session("later", s.root, 5, writes("cart.go", total))
	s.blames("cart.go:2")
}

func TestAFileThatWasDeletedBeginsAnew(t *testing.T) {
	s := newShop(t)
	s.session("abandoned", s.root, 9, writes("cart.go", total), shell("rm cart.go", ""))
	s.session("kept", s.root, 8, writes("cart.go", total))
	s.session("rewrites", s.root, 7, shell("rm cart.go", ""), writes("cart.go", total+tax))
	s.write("shop/cart.go", total, tax)
	s.blames("cart.go:2", "kept wrote")
}

func TestALineMustBeHeldWhole(t *testing.T) {
	s := newShop(t)
	s.session("near", s.root, 9, writes("limits.go", "const maximumRetries = 100\n// disconnectAfterTimeout()\n"))
	s.session("piece", s.root, 8, replaces("limits.go", "oldName", "betterName"))
	s.write("shop/limits.go", "const maximumRetries = 10\ndisconnectAfterTimeout()\nvar betterName = 1\n")
	s.blames("limits.go:1", "near similar", "piece edited")
	s.blames("limits.go:2", "near similar", "piece edited")
	s.blames("limits.go:3", "piece similar", "near edited")
}

func TestALineOutlivesFormattersRenamesAndSquashes(t *testing.T) {
	s := newShop(t)
	s.git(20, "checkout", "-q", "-b", "work")
	s.session("first", s.root, 20, writes("cart.go", total))
	s.write("shop/cart.go", total)
	s.commit(20)
	s.session("second", s.root, 19, shell("cat >> cart.go <<'EOF'\n"+tax+"EOF", ""))
	s.write("shop/cart.go", total, tax)
	s.commit(19)
	s.git(10, "checkout", "-q", "main")
	s.git(10, "merge", "-q", "--squash", "work")
	s.commit(10)
	s.blames("cart.go:1-6", "first wrote", "second wrote")

	s.move("shop/cart.go", "shop/pay/bäsket.go")
	s.blames("pay/bäsket.go:2", "first wrote")
	s.blames("pay/bäsket.go", "second edited", "first edited")
	s.commit(8)
	s.write("shop/pay/bäsket.go", strings.Replace(total, "(sumPrices(items, 'net'))", "(\n    sumPrices(items, \"net\"),\n  );", 1), tax)
	s.commit(7)
	s.blames("pay/bäsket.go:2-4", "first wrote")
	s.blames("pay/bäsket.go:7", "second wrote")
	s.blames("pay/bäsket.go", "second edited", "first edited")
	s.blames("cart.go", "second edited", "first edited")
}

func TestALineThatAScriptWrote(t *testing.T) {
	s := newShop(t)
	s.session("script", s.root, 9, shell("python3 - <<'EOF'\nopen('tax.go', 'w').write('''"+tax+"''')\nEOF", ""))
	s.session("looks", s.root, 8, shell("grep 'return amount * standardRate / 100' tax.go", "found"))
	s.write("shop/tax.go", tax)
	s.blames("tax.go:2", "script wrote")
}

func TestAScriptWroteOnlyWhatItPutInThisFile(t *testing.T) {
	const byHand, byAgent = "const reducedRate = lookUp(books)\n", "const standardRate = lookUp(rest)\n"
	hand, agent := strings.TrimSpace(byHand), strings.TrimSpace(byAgent)
	python := func(program string) string { return "python3 - <<'EOF'\n" + program + "\nEOF" }
	write := func(path string) string { return python("open('" + path + "', 'w').write('''" + byAgent + "''')") }
	patch := " <<'EOF'\n--- a/pay/tax.go\n+++ b/pay/tax.go\n@@ -1 +1,2 @@\n " + byHand + "+" + byAgent + "EOF"
	for name, c := range map[string]struct{ command, first, second string }{
		"a program":       {write("pay/tax.go"), "", "wrote"},
		"in its folder":   {"cd pay && " + write("tax.go"), "", "wrote"},
		"another project": {"cd ../other && " + write("pay/tax.go"), "", ""},
		"its full path":   {write("~/other/pay/tax.go"), "", ""},
		"a longer name":   {write("pay/old_tax.go"), "", ""},
		"a replacement": {
			python("s = s.replace('''\n" + byHand + "''', '''\n" + byHand + byAgent + "''')\nopen('pay/tax.go', 'w').write(s)"), "scripted", "wrote",
		},
		"an address":     {"sed -i '/" + hand + "/a " + agent + "' pay/tax.go", "scripted", "scripted"},
		"a substitution": {"sed -i 's/TODO/" + agent + "/' pay/tax.go && grep '" + hand + "' pay/tax.go", "scripted", "wrote"},
		"a patch":        {"git apply" + patch, "scripted", "wrote"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			s.write("other/.git/HEAD", "ref: refs/heads/main\n")
			s.write("other/pay/tax.go", byAgent)
			s.write("shop/pay/tax.go", byHand, byAgent)
			s.session("it", s.root, 9, shell(c.command, ""))
			for target, basis := range map[string]string{"pay/tax.go:1": c.first, "pay/tax.go:2": c.second} {
				if basis == "" {
					s.blames(target)
				} else {
					s.blames(target, "it "+basis)
				}
			}
		})
	}
}

func TestAHereDocumentCountsThoughItsCommandThenFailed(t *testing.T) {
	s := newShop(t)
	document := func(content string) string { return "cat > tax.go <<'EOF'\n" + content + "EOF\ngo test ./..." }
	s.session("red", s.root, 9, fails(document(tax), "FAIL"))
	s.session("unreached", s.root, 8, fails("make && "+document(total), "make: no rule"))
	s.session("refused", s.root, 7,
		call("Bash", object{"command": document(tax)}), result("Bash", "The user doesn't want to proceed with this tool use.", true))
	s.write("shop/tax.go", tax)
	s.blames("tax.go:2", "red wrote")
	s.blames("tax.go", "red edited")
}

func TestACallThatWasRunningAtTheCommit(t *testing.T) {
	s := newShop(t)
	s.write("shop/tax.go", tax)
	s.commit(9)
	during := func(id, tool string, arguments object) {
		output := strings.ReplaceAll(ago(9, result(tool, "Done.", false)), "T12:00", "T14:00")
		s.write(claude(id), ago(9, in(filepath.ToSlash(s.root), user("Go on")+call(tool, arguments))), output)
	}
	during("delegates", "Agent", object{"prompt": "Write tax.go"})
	during("unrelated", "Agent", object{"prompt": "Write cart.go"})
	during("watches", "Bash", object{"command": "tail -f tax.go"})
	s.blames("tax.go:2", "delegates running")
	s.blames("tax.go")
}

func TestOnlyThisProjectsFileIsAHit(t *testing.T) {
	s := newShop(t)
	s.write("shop/cart.go", "package main\n", total, tax)
	s.write("shop/old/cart.go", total)
	s.write("other/cart.go", total)
	s.write("other/.git/HEAD", "ref: refs/heads/main\n")
	s.session("worktree", filepath.Join(s.root, ".worktrees", "gone"), 9, writes("cart.go", total))
	s.session("windows", `D:\src\store`, 8, replaces("cart.go", total, total+tax))
	s.session("neighbour", s.path("other"), 7, writes("cart.go", total))
	s.session("subfolder", s.root, 6, writes("old/cart.go", total))
	s.session("stranger", "/far/away", 5, writes("cart.go", "package main\nfunc Wheels() int { return numberOfWheels }\n"))
	s.session("copycat", "/far/off", 4, writes("cart.go", total), writes("horse.go", "package main"), writes("hay.go", "package main"))
	s.blames("cart.go", "windows edited", "worktree edited")
	s.blames("cart.go:3", "worktree wrote")
	s.blames("cart.go:6", "windows wrote")
	s.blames("cart.go:1", "windows edited", "worktree edited")

	s.commit(3)
	s.git(3, "clone", "-q", s.root, s.path("clone"))
	s.root = s.path("clone")
	s.blames("old/cart.go:2", "subfolder wrote")
}

func TestAHashFindsTheSessionsBehindItsCommit(t *testing.T) {
	s := newShop(t)
	s.session("author", s.root, 9, writes("cart.go", total))
	s.session("helper", s.root, 9, shell("echo 'const standardRate = 21 // percent' > rate.go", ""))
	s.write("shop/cart.go", total)
	s.write("shop/rate.go", "const standardRate = 21 // percent\n")
	hash := s.commit(9)
	s.session("committer", s.root, 9, shell("git commit -m Work", "[main "+hash[:8]+"] Work"))
	s.session("later", s.root, 5, writes("cart.go", total+tax))
	s.remove("shop/cart.go")
	for _, query := range []string{hash, hash[:7], "commit " + strings.ToUpper(hash[:11])} {
		if got := fmt.Sprint(ids(s.hits(Query{Text: query, Root: s.root}))); got != "[author helper committer]" {
			t.Errorf("%s gives %s", query, got)
		}
	}
	s.answers(Query{Text: hash, Root: s.root, Host: "codex"})
}

func TestAHitSaysWhatHasChangedSince(t *testing.T) {
	s := newShop(t)
	work := writes("cart.go", total) + writes("tax.go", tax) + writes("gone.go", tax) + writes("same.go", tax) + writes("scratch.go", tax)
	s.session("here", s.root, 900, work, shell("rm scratch.go", ""))
	s.session("afar", "/far/shop", 900, work, shell("rm scratch.go", ""))
	s.write("shop/cart.go", strings.Replace(total, "roundToCents", "floor", 1))
	s.write("shop/tax.go", tax, total)
	s.write("shop/same.go", strings.ReplaceAll(tax, "\t", "  "))
	for _, name := range []string{"cart.go", "tax.go", "same.go"} {
		s.check(os.Chtimes(filepath.Join(s.root, name), epoch, epoch))
	}
	hits := s.hits(Query{Text: "standardRate", Root: s.root})
	for _, hit := range hits {
		if note := hit.Note(); note != "Changed since: cart.go, tax.go. Gone since: gone.go." {
			t.Errorf("%s: %s", hit.ID, note)
		}
	}
	if len(hits) != 2 {
		t.Errorf("hits: %v", ids(hits))
	}
}

func TestTargetsAsPeopleTypeThem(t *testing.T) {
	s := newShop(t)
	s.write("shop/pay/cart.go", total)
	for typed, want := range map[string]string{
		"pay/cart.go": "pay/cart.go", " ./pay/cart.go:2 ": "pay/cart.go:2", "pay/cart.go:2:14:": "pay/cart.go:2",
		"pay/cart.go#L1-L2": "pay/cart.go:1-2", "pay/cart.go:2,9": "pay/cart.go:2-3", s.path("shop/pay/cart.go") + ":1": "pay/cart.go:1",
		"pay/cart.go:4": "has 3 lines", "pay/cart.go:0": "count from 1", "pay/cart.go:3-1": "count from 1",
		"pay": "is a folder", "none.go:1": "there is no file", "": "name a file", "pay/cart.go:two": "names no lines",
	} {
		target, err := ParseTarget(s.env, project.NewFinder(s.env, ""), s.root, typed)
		if err == nil && target.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, %v; want %s", typed, target, err, want)
		}
	}
}

func TestEveryRecordedHostsEditIsLinked(t *testing.T) {
	names, err := recorded.Names()
	if err != nil {
		t.Fatal(err)
	}
	written := [][2]string{
		{"NOTES.md", "Round half up in Total."}, {"NOTES.md", "Round half up."},
		{"price.py", "round(cents * 1.1)"}, {"price.py", "round(amount * 100)"}, {"price.py", "return round(x)"},
	}
	for _, name := range names {
		if name == "gemini-compressed" || name == "pi-codemode" { // These sessions edit nothing.
			continue
		}
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.check(recorded.Copy(name, s.dir))
			for _, file := range written {
				s.write("shop/"+file[0], file[1])
				if hits := s.blame(file[0]+":1", Query{}).Hits; len(hits) > 0 && hits[0].Exact && hits[0].Prompt != "" {
					return
				}
			}
			t.Error("no line leads to an edit and its prompt")
		})
	}
}
