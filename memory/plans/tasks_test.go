package plans

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"smol/internal/text"
	"smol/memory/internal/page"
)

func TestTasksCopiedFromAWebPage(t *testing.T) {
	s := strings.ReplaceAll("- [x] a\n  - [ ] b\n", " ", "\u00a0")
	tasks := parseTasks(s)
	if len(tasks) != 2 || tasks[1].Text != "b" || tasks[1].Done || !parseTasks(tick(s, tasks[1]))[1].Done {
		t.Errorf("the tasks are %+v", tasks)
	}
}

// FuzzTasks checks that ticking any task changes that box and nothing else.
func FuzzTasks(f *testing.F) {
	for _, seed := range []string{
		"- [ ] a\n- [x] b", "1. [X] a\r\n\t* [ ] b\r\n", "- [ ] a\r+ [ ] b\r", "```\n- [ ] no\n````\n2) [ ]",
		"<!--\n- [ ] no -->\n-\u00a0[\u00a0] na\xefve\n# h\n- [", "~~~\n```\n~~~\n- [ ](url)\n- [ ] a",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		var p Plan
		p.setText(s)
		for i, task := range p.Tasks[:min(p.Total, 20)] {
			ticked := tick(s, task)
			head, tail := ticked[:task.box], ticked[task.box+1:]
			if !strings.HasPrefix(s, head) || !strings.HasSuffix(s, tail) || text.Len(ticked) != text.Len(s) {
				t.Fatalf("ticking task %d changed more than its box: %q", task.Number, ticked)
			}
			want := slices.Clone(p.Tasks)
			want[i].Done = true
			same := func(a, b Task) bool { return a.Number == b.Number && a.Text == b.Text && a.Done == b.Done }
			if got := parseTasks(ticked); !slices.EqualFunc(got, want, same) {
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
