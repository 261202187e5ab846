package agent_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"smol/agent"
	"smol/fixtures/model"
)

func echo(q model.Request) model.Reply { return model.Say("Heard " + q.Last().Text) }

func TestTreeForkAndResume(t *testing.T) {
	r := newRig(t, echo)
	f := r.open()
	f.must("apples")
	f.must("pears")
	first := f.State().Session

	if draft := f.send(pick(t, f.send("/tree"), "you: pears").Input).Draft; draft != "pears" {
		t.Errorf("draft %q", draft)
	}
	f.must("plums")
	contains(t, r.last().Text(), "apples", "!pears")
	var drawn string
	for _, c := range f.send("/tree").Ask.Choices {
		drawn += c.Tree + c.Label + map[bool]string{true: " *"}[c.Current] + "\n"
	}
	contains(t, drawn, "you: apples\nagent: Heard apples\n├ you: pears\n│ agent: Heard pears\n└ you: plums\n  agent: Heard plums *\n")

	f.send(pick(t, f.send("/tree"), "Heard pears").Input)
	f.send(pick(t, f.send("/fork"), "Here").Input)
	f.must("quinces")
	contains(t, r.last().Text(), "pears", "!plums")
	if f.State().Session == first {
		t.Error("the fork has its parent's id")
	}

	f.send("/new")
	contains(t, f.now(), "!apples")
	found := f.send(f.send("/resume").Ask.Search + " plums").Ask.Choices
	if len(found) != 1 || found[0].Label != "apples" || !strings.Contains(found[0].Detail, "plums") {
		t.Fatalf("found %+v", found)
	}
	f.send(found[0].Input)
	contains(t, f.now(), "user: pears\ntext: Heard pears", "!plums", "!quinces")
	f.refuses("/resume 00000000", "no session")
	f.refuses("/tree nowhere", "no message")
}

func TestTheModelInUseIsListedThoughItsServerListsNone(t *testing.T) {
	f := newRig(t, echo).open()
	if choice := pick(t, f.send("/model"), f.State().Model); !choice.Current {
		t.Errorf("it is not marked as in use: %+v", choice)
	}
}

func TestTemplatesSkillsAndTheShell(t *testing.T) {
	r := newRig(t, echo)
	r.write("~/.smol/prompts/fix.md", "\uFEFF---\r\ndescription: Fix an issue\r\nargument-hint: [number]\r\n---\r\n"+
		"Fix #$1 ($2) for $10: $ARGUMENTS\r\n")
	r.write(".smol/prompts/fix.md", "The project's does not hide the user's.")
	r.write(".smol/prompts/model.md", "Nor a built-in one.")
	r.write(".smol/prompts/tidy.md", "---\rdescription: Tidy\r---\rTidy up.\r")
	r.write("~/.agents/skills/release/SKILL.md", "---\nname: release\ndescription: Ship it\n---\nTag, then build.\n")
	f := r.open()
	for input, want := range map[string]string{
		`/fix 12 "the $1 cart"`: `Fix #12 (the $1 cart) for $10: 12 "the $1 cart"`,
		"/tidy the cart":        "Tidy up.\n\nthe cart",
		"/skill:release v2":     "Tag, then build.\n\n</skill>\n\nv2",
		"/etc/hosts is odd":     "/etc/hosts is odd",
	} {
		f.must(input)
		contains(t, r.last().Last().Text, want, "!description: Tidy")
		contains(t, f.now(), "user: "+input)
	}
	f.must("!echo from the shell; exit 4")
	f.must("So?")
	contains(t, r.last().Last().Text, "(exit code 4):\nfrom the shell")
	f.refuses("/nope", "no command /nope")
	f.send("/help")
	contains(t, f.until(agent.Output).Text, "`/fix [number]` Fix an issue", "/skill:release", "/smol-auto", "/share", "!Nor a built-in")
}

func TestSettingsKeepTheUsersFile(t *testing.T) {
	for before, after := range map[string]string{
		"":                                    "{\n  \"agent\": {\n    \"theme\": \"dark\"\n  }\n}\n",
		"// mine":                             "// mine\n{\n  \"agent\": {\n    \"theme\": \"dark\"\n  }\n}\n",
		`{"agent": {"theme": "light"}} // ok`: `{"agent": {"theme": "dark"}} // ok`,
		"{\r\n  // why\r\n  \"memory\": {},\r\n}\r\n": "{\r\n  // why\r\n  \"memory\": {},\r\n" +
			"  \"agent\": {\r\n    \"theme\": \"dark\"\r\n  },\r\n}\r\n",
	} {
		t.Run("", func(t *testing.T) {
			r := newRig(t, echo)
			r.write("~/.smol/config.json", before)
			f := r.open()
			f.send(pick(t, f.send(pick(t, f.send("/settings"), "Theme").Input), "dark").Input)
			if got := r.read("~/.smol/config.json"); got != after || r.open().State().Theme != "dark" {
				t.Errorf("got %q, want %q", got, after)
			}
			f.refuses("/settings mode yolo", "use ro, edit, bypass")
		})
	}
}

func TestExportAndShare(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3dE6gH9", 4)
	r := newRig(t, model.Steps(
		model.Use("read", args{"path": "page.html"}),
		model.Say("**Found** <img src=x onerror=alert(1)> and [a link](javascript:alert(2))\n\n<script>alert(3)</script>\n\n"+token)))
	r.opts.Env.Vars["OPENAI_API_KEY"] = "our-own-made-up-key"
	r.write("page.html", "</pre><script>alert(4)</script> "+token)
	r.write("~/.smol/memories/USER.md", "A private preference.")
	r.write("~/bin/gh", "#!/bin/sh\necho \"$@\" > ~/gist; cat >> ~/gist; echo https://gist.example/1\n")
	r.opts.Env.Vars["PATH"] = r.opts.Env.Expand("~/bin") + string(os.PathListSeparator) + os.Getenv("PATH")
	f := r.open()
	f.refuses("/export", "nothing has been said")
	f.must("</title><b>Look</b> with our-own-made-up-key")

	f.send("/export out.html")
	f.send("/export out.jsonl")
	contains(t, r.read("out.html"), "<strong>Found</strong> &lt;img", "&lt;script&gt;alert(3)", "&lt;script&gt;alert(4)",
		"&lt;b&gt;Look", "default-src 'none'",
		"!<script", "!<img", "!<b>", "!javascript:")
	if f.send("/export out.html").Ask == nil {
		t.Error("a file was overwritten unasked")
	}
	if runtime.GOOS == "windows" {
		return
	}
	upload := pick(t, f.send("/share"), "Upload")
	if r.read("~/gist") != "" {
		t.Error("shared before the confirmation")
	}
	f.must(upload.Input)
	contains(t, f.story(), "https://gist.example/1")
	contains(t, r.read("~/gist"), "gist create --filename smol-session.md -\n", "### Agent")
	for _, name := range []string{"out.html", "out.jsonl", "~/gist"} {
		contains(t, r.read(name), "Found", "[redacted]", "!"+token, "!our-own-made-up-key", "!private preference")
	}
}

func TestASessionSurvivesACrash(t *testing.T) {
	r := newRig(t, model.Steps(model.Use("read", args{"path": "README.md"}), model.Say("Done.")))
	r.open().must("One.")
	files, _ := filepath.Glob(r.opts.Env.Data("agent", "sessions", "--*shop--", "*.jsonl"))
	if len(files) != 1 {
		t.Fatalf("files: %v", files)
	}
	whole := r.read(files[0])
	r.write(files[0], whole[:strings.Index(whole, "A shop.")])

	r.opts.Continue = true
	r.model.Play(echo)
	f := r.open()
	f.must("Two.")
	contains(t, f.story(), "1 damaged line")
	contains(t, r.last().Text(), "One.", "Interrupted: this call has no result")
	contains(t, r.open().now(), "user: One.", "text: Heard Two.")
}
