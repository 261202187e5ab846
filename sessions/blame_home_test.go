package sessions

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"smol/internal/project"
)

// A shop is a home with a repository in it.
type shop struct {
	*home
	root string
}

func newShop(t *testing.T) *shop {
	h := newHome(t)
	h.env.Vars["PATH"] = os.Getenv("PATH")
	h.write("shop/README.md", "# Shop\n")
	root, err := filepath.EvalSymlinks(h.path("shop"))
	h.check(err)
	s := &shop{h, root}
	s.git(100, "init", "-q", "-b", "main")
	s.commit(100)
	return s
}

// git runs git some days before the epoch, an hour after that day's sessions.
func (s *shop) git(daysAgo int, args ...string) string {
	s.t.Helper()
	date := epoch.AddDate(0, 0, -daysAgo).Add(time.Hour).Format(time.RFC3339)
	cmd := exec.Command("git", append([]string{"-c", "user.name=dev", "-c", "user.email=dev@example.com"}, args...)...)
	cmd.Dir = s.root
	cmd.Env = []string{"HOME=" + s.dir, "PATH=" + os.Getenv("PATH"), "GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date}
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (s *shop) commit(daysAgo int) (hash string) {
	s.git(daysAgo, "add", "-A")
	s.git(daysAgo, "commit", "-q", "-m", "Work")
	return s.git(daysAgo, "rev-parse", "HEAD")
}

// session records a session that ran in a folder, for which its records say /w/shop.
func (s *shop) session(id, folder string, daysAgo int, records ...string) {
	all := user("Please do the task that is called "+id) + strings.Join(records, "") + assistant("Finished "+id)
	s.write(claude(id), ago(daysAgo, in(strings.ReplaceAll(folder, `\`, `\\`), all)))
}

func writes(file, content string) string {
	return call("Write", object{"file_path": "/w/shop/" + file, "content": content}) + result("Write", "Written.", false)
}

func replaces(file, old, with string) string {
	return call("Edit", object{"file_path": "/w/shop/" + file, "old_string": old, "new_string": with}) + result("Edit", "Edited.", false)
}

func (s *shop) blame(typed string, q Query) Blame {
	s.t.Helper()
	_, err := s.Index(s.t.Context(), nil)
	s.check(err)
	target, err := ParseTarget(s.env, project.NewFinder(s.env, ""), s.root, typed)
	s.check(err)
	b, err := s.Blame(s.t.Context(), target, q)
	s.check(err)
	return b
}

// blames checks the hits of a target, each written as "id basis".
func (s *shop) blames(typed string, want ...string) {
	s.t.Helper()
	var got []string
	for _, hit := range s.blame(typed, Query{Limit: 10}).Hits {
		basis, _ := hit.Basis.MarshalText()
		got = append(got, fmt.Sprintf("%s %s", hit.ID, basis))
		if hit.Exact != (string(basis) == "wrote") {
			s.t.Errorf("%s: %s is exact: %v", typed, got, hit.Exact)
		}
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.t.Errorf("%s gives %q, want %q", typed, got, want)
	}
}
