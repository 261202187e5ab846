package plans

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"smol/internal/text"
	"smol/memory/internal/page"
)

// FuzzTasks checks that ticking any task changes that box and nothing else.
func FuzzTasks(f *testing.F) {
	for _, seed := range []string{
		"- [ ] a\n- [x] b", "1. [X] a\r\n\t* [ ] b\r\n", "- [ ] a\r+ [ ] b\r", "```\n- [ ] no\n````\n2) [ ]",
		"<!--\n- [ ] no -->\n-\u00a0[ ] na\xefve\n# h\n- [", "~~~\n```\n~~~\n- [ ](url)\n- [ ] a",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		var p Plan
		p.setText(s)
		for i, task := range p.Tasks[:min(p.Total, 20)] {
			if box := strings.ToLower(s[task.box-1 : task.box+2]); task.Number != i+1 || box != map[bool]string{true: "[x]", false: "[ ]"}[task.Done] {
				t.Fatalf("task %d is %+v, with the box %q", i+1, task, box)
			}
			want := slices.Clone(p.Tasks)
			want[i].Done = true
			if got := parseTasks(tick(s, task)); !slices.Equal(got, want) {
				t.Fatalf("ticking task %d gave %+v, want %+v", task.Number, got, want)
			}
			if detail := p.Detail(task); strings.Contains(detail, "\r") {
				t.Fatalf("the detail is not plain: %q", detail)
			}
		}
		slug := page.Slug(s, maxSlug, "plan")
		if !fs.ValidPath(slug) || text.Len(slug) > maxSlug || strings.ContainsAny(slug, "/\\:*?\"<>|. \x00") {
			t.Fatalf("the slug is %q", slug)
		}
	})
}
