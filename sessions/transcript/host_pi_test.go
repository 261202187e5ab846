package transcript

import "testing"

func TestOnlyTypedWordsArePiPrompts(t *testing.T) {
	user := func(text, typed string) string {
		return line(object{"type": "message", "message": object{"role": "user", "content": text, "typed": typed}})
	}
	h := newHome(t)
	h.write(".pi/agent/sessions/p/s.jsonl",
		user("<skill name=\"release\" location=\"/s/SKILL.md\">\nTag it.\n</skill>\n\nas 1.2", ""),
		user("<file name=\"/w/a.go\">\npackage a\n</file>\n<file name=\"/w/b.png\"></file>\nexplain", ""),
		user("You are a reviewer.", "/review"))
	h.only().tells(t, "user: /skill:release as 1.2", "user: @/w/a.go @/w/b.png explain", "user: /review")
}
