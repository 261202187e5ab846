package tools

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// later returns another server in the same home, some days on.
func (d desk) later(days int) desk {
	env, now := d.env, d.env.Now().AddDate(0, 0, days)
	env.Now = func() time.Time { return now }
	return desk{New(env, ""), d.t}
}

func TestPlansNeverCrossBetweenSessions(t *testing.T) {
	first := newDesk(t, nil)
	second := first.later(0)
	first.must("smol_plan", "topic", "Login", "content", "- [ ] Form\n- [ ] Check")
	second.must("smol_plan", "topic", "Billing", "content", "- [ ] Invoice")
	for _, want := range []string{"Ticked task 1: Form", "Ticked task 2: Check", "no open task"} {
		if reply, _ := first.call("smol_plan", "action", "done"); !strings.Contains(reply, want) {
			t.Errorf("want %q, got %s", want, reply)
		}
	}
	if reply := second.must("smol_plan", "action", "next"); !strings.Contains(reply, "Next is task 1: Invoice") {
		t.Errorf("the second session got %s", reply)
	}
}

func TestSessionsThatShareAServerAreAskedWhichPlan(t *testing.T) {
	shared := newDesk(t, nil)
	shared.must("smol_plan", "topic", "Login", "content", "- [ ] Form")
	shared.must("smol_plan", "topic", "Billing", "content", "- [ ] Invoice")
	for _, action := range []string{"next", "done", "close"} {
		reply, failed := shared.call("smol_plan", "action", action)
		if !failed || !strings.Contains(reply, "login.md") || !strings.Contains(reply, "billing.md") {
			t.Errorf("%s gave %s", action, reply)
		}
	}
}

func TestEntriesShowTheirAge(t *testing.T) {
	d := newDesk(t, map[string]string{".smol/memories/USER.md": "By hand"})
	if err := os.Chtimes(d.env.Data("memories", "USER.md"), time.Time{}, d.env.Now().AddDate(0, 0, -10)); err != nil {
		t.Fatal(err)
	}
	d.must("memory", "target", "user", "content", "First")
	d.later(95).must("memory", "target", "user", "content", "Second")
	d = d.later(100)
	read := d.must("memory", "action", "read", "target", "user")
	full, _ := d.call("memory", "target", "user", "content", strings.Repeat("x", 1400))
	for _, want := range []string{"By hand [saved over 3 months ago]", "First [saved 3 months ago]", "Second [saved 5 days ago]"} {
		if !strings.Contains(read, want) || !strings.Contains(full, want) {
			t.Errorf("want %q in\n%s\nand\n%s", want, read, full)
		}
	}
	// Release 0.1 kept no ages, but its history has them.
	files, _ := filepath.Glob(d.env.Data("history", "ages-*"))
	if len(files) != 1 || os.Remove(files[0]) != nil {
		t.Fatalf("the files of ages are %v", files)
	}
	if again := d.must("memory", "action", "read", "target", "user"); again != read {
		t.Errorf("from the history alone:\n%s", again)
	}
}

func TestBytesThatAreNotUTF8AreNamedAndKept(t *testing.T) {
	for _, f := range editedFiles[:4] {
		const latin1 = "\xef"
		d := newDesk(t, map[string]string{f.path: strings.ReplaceAll(f.before, "ï", latin1)})
		if reply := d.must(f.tool, f.read...); !strings.Contains(reply, "na\ufffdve") || !strings.Contains(reply, "not UTF-8") {
			t.Errorf("%s read %s", f.tool, reply)
		}
		d.must(f.tool, f.write...)
		if got, _ := os.ReadFile(filepath.Join(d.env.Home, f.path)); string(got) != strings.ReplaceAll(f.after, "ï", latin1) {
			t.Errorf("%s left %q", f.tool, got)
		}
	}
}

func TestAnEditThatCouldDamageAnotherEncodingIsRefused(t *testing.T) {
	const skill = "---\nname: x\ndescription: na\xefve\nmetadata: {created-by: smol}\n---\nGo.\n"
	for _, c := range []struct {
		path, content string
		call          []string
	}{
		{".smol/memories/USER.md", "One\n\xa7\nTwo", []string{"memory", "action", "remove", "target", "user", "old_text", "Two"}},
		{deskProject + ".smol/wiki/memory.md", "- na\xefve\n", []string{"smol_wiki", "entry", "café"}},
		{".agents/skills/x/SKILL.md", skill, []string{"skill_manage", "action", "edit", "name", "x", "content", "Stop."}},
	} {
		d := newDesk(t, map[string]string{c.path: c.content})
		reply, failed := d.call(c.call[0], c.call[1:]...)
		got, _ := os.ReadFile(filepath.Join(d.env.Home, c.path))
		if !failed || !strings.Contains(reply, "as UTF-8") || string(got) != c.content {
			t.Errorf("%s said %s and left %q", c.call[0], reply, got)
		}
	}
}
