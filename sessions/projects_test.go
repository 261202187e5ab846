package sessions

import (
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"smol/fixtures/system"
)

func (h *home) git(dir string, args ...string) {
	h.t.Helper()
	h.check(os.MkdirAll(h.path(dir), 0o700))
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = h.path(dir), []string{"HOME=" + h.dir, "PATH=" + os.Getenv("PATH")}
	if out, err := cmd.CombinedOutput(); err != nil {
		h.t.Fatalf("%v: %s", err, out)
	}
}

// repository makes one, with a worktree in each of the other folders.
func (h *home) repository(dir string, worktrees ...string) {
	h.git(dir, "init", "-q")
	h.git(dir, "commit", "-q", "--allow-empty", "-m", dir)
	for _, worktree := range worktrees {
		h.git(dir, "worktree", "add", "-q", "--detach", h.path(worktree))
	}
}

// sessionIn writes a session that began now in a folder, which is in the home unless it looks absolute.
func (h *home) sessionIn(id, folder string) {
	if !strings.ContainsAny(folder[:2], `/\:`) {
		folder = h.path(folder)
	}
	h.write(claude(id), line(object{"type": "user", "cwd": folder, "timestamp": h.now, "message": object{"content": "quokka of " + id}}))
}

func (h *home) exclude(patterns ...string) {
	list, _ := json.Marshal(patterns)
	h.write(".smol/config.json", `{"sessions": {"excludeProjects": `+string(list)+`}}`)
}

func (h *home) forgets(folder string, want ...string) {
	h.t.Helper()
	chosen, err := h.Forget(h.t.Context(), Selection{Project: folder}, true)
	h.check(err)
	var got []string
	for _, s := range chosen {
		got = append(got, s.ID)
	}
	slices.Sort(got)
	if !slices.Equal(got, want) {
		h.t.Errorf("forgetting %s takes %q, want %q", folder, got, want)
	}
}

func TestAnExclusionHoldsInEverySpelling(t *testing.T) {
	h := newHome(t)
	h.repository("clients/acme", "trees/fix")
	spellings := []string{
		"~/clients/acme", "~/clients/acme/", "~/clients/acme/*", "~/clients/acme/**", "~/clients/acme/**/*", "~/clients/acme/...",
		"~/clients", "~/clients/*", "~/*/acme", "~/clients/ac*", "~/**/acme", "**/acme", "**/acme/**", "~/clients/{acme,globex}",
		"$HOME/clients/acme", "${HOME}/clients/acme", `%USERPROFILE%\clients\acme`, `~\clients\acme`, " ~/clients/acme ",
		"~/clients//acme", "~/clients/other/../acme", h.path("clients/acme"), "~/clients/acme/*.*",
	}
	if system.CanLink() {
		system.Link(t, h.path("clients"), h.path("link"))
		spellings = append(spellings, "~/link/acme", "~/link/ac*")
	}
	for id, folder := range map[string]string{"root": "clients/acme", "below": "clients/acme/api", "tree": "trees/fix", "open": "shop"} {
		h.sessionIn(id, folder)
	}
	for _, spelling := range spellings {
		h.exclude(spelling)
		h.finds("quokka", "open")
		if status, err := h.Status(t.Context()); err != nil || status.UnusedExclusions != nil || status.Ignored != 3 {
			t.Fatalf("%q: %d ignored, unused %q, %v", spelling, status.Ignored, status.UnusedExclusions, err)
		}
		h.check(os.RemoveAll(h.path(".smol/projects.json")))
	}
}

func TestAnExclusionMayHaveTheEscapedSpacesOfAShell(t *testing.T) {
	h := newHome(t)
	h.sessionIn("s", "my clients/acme")
	h.exclude(`~/my\ clients`)
	h.finds("quokka")
}

func TestForgetTakesAFolderAsAnExclusionSpellsIt(t *testing.T) {
	h := newHome(t)
	h.sessionIn("s", "acme")
	h.forgets(h.path("acme/**"), "s")
	if _, err := h.Forget(t.Context(), Selection{Project: h.path("**")}, true); err == nil {
		t.Error("everything in the home passes for a project")
	}
}

func TestOneWindowsFolderHasManySpellings(t *testing.T) {
	h := newHome(t)
	spellings := []string{`C:\work\acme`, `c:\Work\Acme`, `C:/work/acme`, `\\?\C:\work\acme`}
	ids := []string{"a", "b", "c", "d"}
	for i, folder := range spellings {
		h.sessionIn(ids[i], folder)
	}
	for _, spelling := range spellings {
		h.exclude()
		h.forgets(spelling, ids...)
		h.exclude(spelling + `\**`)
		h.finds("quokka")
	}
	h.env.Home = `C:\Users\Ann`
	for _, folder := range []string{`c:\users\ann`, `C:/Users`, `D:\`} {
		if _, err := h.Forget(t.Context(), Selection{Project: folder}, true); err == nil {
			t.Errorf("%s passes for a project", folder)
		}
	}
}

func TestAFolderIsNeverTakenForAKey(t *testing.T) {
	h := newHome(t)
	h.sessionIn("s", "sk-telecom-billing-2026q1-v2")
	h.sessionIn("t", "ghp_a8Kq2Zx9Lm4Tv7Rb1Nc6Wd3Hy5Jf0Gs8PuEe")
	h.finds("quokka", "s", "t")
	h.exclude("~/sk-telecom-billing-2026q1-v2", "~/ghp_a8Kq2Zx9Lm4Tv7Rb1Nc6Wd3Hy5Jf0Gs8PuEe")
	h.finds("quokka")
}

func TestAnExclusionReachesAFolderThatWasOnceRedacted(t *testing.T) {
	h := newHome(t)
	h.sessionIn("s", "sk-telecom-billing-2026q1-v2")
	h.finds("quokka", "s")
	h.change(archiveFile, `UPDATE transcripts SET project = '/home/[redacted]'`)
	h.exclude("~/sk-telecom-billing-2026q1-v2")
	h.ageBy("secrets_version")
	h.finds("quokka")
	h.exclude()
	h.finds("quokka", "s")
}

func TestExclusionsAreNeverDroppedSilently(t *testing.T) {
	for config, cause := range map[string]string{
		`{"sessions": {"excludeProjects": ["/w/shop"]}, "sessions": {}}`: "a second time",
		"{\"sessions\": {\"excludeProjects\": [\"/w/caf\xe9\"]}}":        "UTF-8",
	} {
		h := newHome(t)
		h.write(".smol/config.json", config)
		h.write(claude("s"), user("quokka"))
		if _, err := h.Search(t.Context(), Query{Text: "quokka"}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gives %v", config, err)
		}
	}
}

func TestAnExclusionThatMatchesNothingIsReported(t *testing.T) {
	h := newHome(t)
	h.write("clients/new/README", "")
	h.sessionIn("s", "/on/another/machine")
	h.exclude("~/clients/new", "/on/another", "~/clients/acne", "~/*-nda", "~/clients/new/README", "~/clients/new/R*")
	h.hits(Query{})
	status, err := h.Status(t.Context())
	want := []string{"~/clients/acne", "~/*-nda", "~/clients/new/README", "~/clients/new/R*"}
	if err != nil || !slices.Equal(status.UnusedExclusions, want) {
		t.Errorf("unused: %q, %v", status.UnusedExclusions, err)
	}
}

func TestAFolderOfWorktreesDoesNotStandForTheirProjects(t *testing.T) {
	h := newHome(t)
	h.repository("acme", "trees/fix")
	h.sessionIn("main", "acme")
	h.sessionIn("tree", "trees/fix")
	h.forgets(h.path("trees"), "tree")
	h.forgets(h.path("trees/fix"), "tree")
	h.exclude("~/trees")
	h.finds("quokka", "main")
}

func TestAProjectsPastFollowsIt(t *testing.T) { pastFollowsItsProject(newHome(t)) }

func TestAProjectsPastFollowsItBehindALink(t *testing.T) {
	h := newHome(t)
	system.Link(t, t.TempDir(), h.dir)
	pastFollowsItsProject(h)
}

func pastFollowsItsProject(h *home) {
	h.now = time.Now().Add(-time.Hour) // It is compared with the times at which folders are made.
	h.repository("backend", "trees/fix")
	h.sessionIn("early", "backend")
	h.sessionIn("tree", "trees/fix")
	h.hits(Query{})
	h.git("backend", "worktree", "remove", h.path("trees/fix"))
	h.forgets(h.path("backend"), "early", "tree")

	h.now = h.now.Add(day)
	h.move("backend", "old")
	h.forgets(h.path("old"), "early", "tree")
	h.repository("backend")
	h.sessionIn("stranger", "backend")
	h.sessionIn("late", "old")
	h.hits(Query{})
	for root, want := range map[string][]string{"old": {"early", "late", "tree"}, "backend": {"stranger"}} {
		h.forgets(h.path(root), want...)
		h.answers(Query{Text: "quokka", Root: h.path(root), OnlyProject: true}, want...)
	}
	h.exclude("~/old")
	h.finds("quokka", "stranger")
}
