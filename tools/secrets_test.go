package tools

import (
	"maps"
	"strings"
	"testing"
)

func TestASecretInAFileStaysThereAndIsNotTold(t *testing.T) {
	const secret, ownKey = "Winter2026!", "lab7" + "Kq2xV9mw"
	const entry = "Staging: mysql -u app -p" + secret + " shop"
	d := newDesk(t, map[string]string{
		".smol/.env":                         "LAB_API_KEY=" + ownKey,
		".smol/memories/USER.md":             entry + "\n§\nThe lab takes " + ownKey,
		deskProject + ".smol/wiki/memory.md": "# memory\n## Lab " + ownKey + "\n- " + entry + "\n",
	})
	before := d.files()
	told := func(want, reply string) {
		t.Helper()
		if strings.Contains(reply, secret) || strings.Contains(reply, ownKey) || !strings.Contains(reply, want) {
			t.Errorf("want %q and no secret in:\n%s", want, reply)
		}
	}
	refusal := func(pairs ...string) string {
		reply, _ := d.call("memory", append(pairs, "target", "user")...)
		return reply
	}
	const shown = "Staging: mysql -u app -p[redacted] shop"
	told(shown, d.Snapshot(0))
	told(shown, d.must("memory", "action", "read"))
	told(shown, d.must("smol_wiki", "action", "read"))
	told(shown, refusal("action", "remove", "old_text", "staging db"))
	told(shown, refusal("action", "replace", "old_text", "STAGING", "new_text", "x"))
	told(shown, refusal("action", "add", "content", strings.Repeat("long ", 400)))
	told("would erase it", refusal("action", "replace", "old_text", "Staging", "content", shown+" (slow)"))
	told("would erase it", refusal("operations",
		`[{"action":"remove","old_text":"Staging"},{"action":"replace","old_text":"The lab","content":"`+shown+`"}]`))
	told("would uncover", refusal("action", "replace", "old_text", "mysql", "new_text", "db"))
	told("would uncover", refusal("action", "replace", "old_text", "-p[red", "new_text", "-p"))
	if !maps.Equal(before, d.files()) {
		t.Error("a file has changed")
	}

	told("-p[redacted]", d.must("memory", "content", "Staging: mysql -u app shop"))
	d.must("memory", "action", "replace", "target", "user", "old_text", "Staging", "new_text", "Test")
	if file := d.files()[".smol/memories/USER.md"]; !strings.Contains(file, "Test: mysql -u app -p"+secret) {
		t.Errorf("the edit left %q", file)
	}
	told("Dropped: Test", d.must("memory", "action", "remove", "target", "user", "old_text", "-p[redacted] shop"))
	told(shown, d.must("smol_wiki", "action", "remove", "entry", shown))
	d.must("memory", "action", "replace", "target", "user", "old_text", "takes [redacted]", "new_text", "has a key")
	if file := d.files()[".smol/memories/USER.md"]; !strings.HasSuffix(file, "The lab has a key") {
		t.Errorf("taking the secret out left %q", file)
	}
}
