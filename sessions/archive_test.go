package sessions

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gofrs/flock"
	"github.com/klauspost/compress/zstd"

	"smol/sessions/store"
	"smol/sessions/transcript"
)

func TestADeletedSessionIsHiddenButOnlyForgetErasesIt(t *testing.T) {
	h := newHome(t)
	h.write(claude("gone"), user("quokka"))
	h.write(".claude/projects/-w-shop/gone/subagents/agent-1.jsonl", user("wombat"))
	h.write(claude("stays"), user("other"))
	h.finds("quokka", "gone")
	h.move(claude("gone"), "trash/gone")
	h.finds("quokka OR wombat")
	if _, err := h.Whole(t.Context(), "gone"); err == nil {
		t.Error("a hidden session can be read")
	}
	h.move("trash/gone", claude("gone"))
	h.finds("wombat", "gone")
	h.remove(claude("gone"))
	h.finds("quokka")
	h.now = epoch.Add(100 * month)
	h.finds("quokka OR wombat")
	if hidden, err := h.Hidden(t.Context()); err != nil || len(hidden) != 1 || hidden[0].ID != "gone" || !hidden[0].HiddenAt.Equal(epoch) {
		t.Errorf("hidden: %+v, %v", hidden, err)
	}
	if _, err := h.Restore(t.Context(), Selection{Session: "stays"}); err == nil {
		t.Error("a session that is not hidden was restored")
	}
	_, err := h.Restore(t.Context(), Selection{Session: "gone"})
	h.check(err)
	h.finds("quokka", "gone")
	h.finds("wombat", "gone")
}

func TestHiddenSessionsCanBeForgotten(t *testing.T) {
	h := newHome(t)
	h.write(claude("s"), user("quokka"))
	h.write(".claude/projects/-w-shop/s/subagents/agent-1.jsonl", user("wombat"))
	h.write(claude("stays"), user("other"))
	h.finds("wombat", "s")
	h.remove(claude("s"))
	_, err := h.Forget(t.Context(), Selection{Hidden: true}, false)
	h.check(err)
	h.append(".claude/projects/-w-shop/s/subagents/agent-1.jsonl", user("wombat again"))
	h.finds("quokka OR wombat OR other", "stays")
	if h.holds("quokka") || h.holds("wombat") {
		t.Error("forgetting left a trace")
	}
}

func TestOnlyTheUserDeletes(t *testing.T) {
	const piFile, otherPi = ".pi/agent/sessions/x/s.jsonl", ".pi/agent/sessions/x/other.jsonl"
	for name, change := range map[string]func(*home){
		"expired":       func(h *home) { h.now = epoch.Add(28 * day); h.remove(claude("s")) },
		"store missing": func(h *home) { h.remove(".claude"); h.remove(".pi") },
		"store emptied, then used": func(h *home) {
			h.remove(".claude/projects/-w-shop")
			h.write(claude("new"), user("new"))
		},
		"store unreadable": func(h *home) { h.remove(".claude/projects"); h.write(".claude/projects", "not a folder") },
		"moved": func(h *home) {
			h.move(claude("s"), ".claude/projects/-w-new/s.jsonl")
			h.move(piFile, piFile+"2.jsonl")
		},
		"truncated":    func(h *home) { h.write(claude("s")) },
		"added root":   func(h *home) { h.remove("laptop/" + piFile) },
		"root removed": func(h *home) { h.remove(".smol/config.json") },
		"relocated":    func(h *home) { h.env.Vars["CLAUDE_CONFIG_DIR"] = "~/nowhere" },
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.write(".smol/config.json", `{"sessions": {"roots": ["~/laptop"]}}`)
			for file, content := range map[string]string{
				claude("s"): user("quokka"), claude("other"): user("other"), piFile: pi("p", "quokka"), otherPi: pi("o", "other"),
				"laptop/" + piFile: pi("synced", "quokka"), "laptop/" + otherPi: pi("o2", "other"),
			} {
				h.write(file, content)
			}
			h.finds("quokka", "p", "s", "synced")
			change(h)
			h.finds("quokka", "p", "s", "synced")
			h.now = h.now.Add(2 * month)
			h.finds("quokka", "p", "s", "synced")
		})
	}
}

func TestAHostThatExpiresNothingOnlyDeletes(t *testing.T) {
	h := newHome(t)
	h.recorded("opencode", "opencode-legacy")
	const legacy = "ses_d2ac64dfbffeSCbuCjCCfq8ce8"
	h.change(opencodeDB, `UPDATE session SET id = ?1 WHERE id LIKE '%ViBf';
		UPDATE message SET session_id = ?1 WHERE session_id LIKE '%ViBf'`, legacy)
	h.finds("shell=hi", legacy)
	h.now = epoch.Add(2 * month)
	h.change(opencodeDB, `DELETE FROM session WHERE id = ?`, legacy)
	h.finds("1099", "ses_d2ad2a345ffe4kVQZQAeJZY3Tv") // Its older copy does not bring it back.
}

func TestCompressingARolloutKeepsOneSession(t *testing.T) {
	h := newHome(t)
	h.recorded("codex")
	const id = "01a2d536-b9c0-76a1-a025-2b640b67113d"
	const name = "rollout-2027-01-02T07-04-23-" + id + ".jsonl"
	before := h.story(id)
	plain, err := os.ReadFile(h.path(".codex/sessions/2027/01/02/" + name))
	h.check(err)
	h.write(".codex/archived_sessions/"+name+".zst", string(zstd.EncodeTo(nil, plain)))
	h.finds("truncates", id)
	h.remove(".codex/sessions/2027/01/02/" + name)
	h.finds("truncates", id)
	if after := h.story(id); after != before {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}
}

func TestSecretsAreNeverStored(t *testing.T) {
	h := newHome(t)
	const body = "a8Kq2Zx9Lm4Tv7Rb1Nc6Wd3Hy5Jf0Gs8PuEe"
	key := "ghp_" + body
	h.env.Vars["ACME_API_KEY"] = "plain-looking-value-71"
	h.write(".smol/.env", "export ACME_API_KEY='another-looking-value'\r\n")
	h.write(".smol/agent/auth.json", `{"acme": "third-looking-value"}`)
	h.write(claude("s"), user("use another-looking-value, third-looking-value or "+key),
		line(object{"type": "custom-title", "customTitle": "rotate " + key}), line(object{"type": key}))
	h.finds("rotate", "s")
	h.append(claude("s"), shell("env", strings.Repeat("x", maxPiece-20)+" "+key+"\nghp_\x1b[1m"+body+" plain-looking-value-71"))
	h.finds(body)
	if h.holds(body[:12]) || h.holds(body[20:]) || h.holds("looking") {
		t.Errorf("a secret is stored:\n%s", h.story("s"))
	}
	files, _ := filepath.Glob(filepath.Join(h.dir[:len(h.dir)-2]+"*", ".smol", "sessions*"))
	for _, file := range files {
		if info, _ := os.Stat(file); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v", file, info.Mode())
		}
	}
	if len(files) != 5 {
		t.Errorf("files: %q", files)
	}
}

func TestKeysInARelocatedFolderAreNeverStored(t *testing.T) {
	h := newHome(t)
	h.env.Vars["SMOL_HOME"] = "~/notes"
	h.write("notes/.env", "ACME_API_KEY=plain-looking-value-71\n")
	h.write(claude("s"), user("use plain-looking-value-71"))
	h.finds("use", "s")
	if h.holds("looking") {
		t.Error("a secret is stored")
	}
}

func TestForgetLeavesNoTrace(t *testing.T) {
	for name, which := range map[string]Selection{
		"session": {Session: "zebu"}, "project": {Project: "/w/acmecorp"}, "before": {Before: epoch.Add(-day)},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			const file = ".claude/projects/-w-acmecorp/zebu-1.jsonl"
			h.write(claude("stays"), user("other"))
			h.write(".claude/projects/-w-acmecorp/zebu-1/subagents/agent-1.jsonl", ago(3, in("/w/acmecorp", user("wombat"))))
			h.write(".claude/projects/-w-acmecorp/zebu-2.jsonl",
				line(object{"type": "custom-title", "cwd": "/w/acmecorp", "customTitle": "numbat"}))
			for i := range 5 {
				h.append(file, ago(3, in("/w/acmecorp", user(fmt.Sprint("quokka ", i))+line(object{"type": "custom-title", "customTitle": "numbat"}))))
				h.finds("quokka", "zebu-1")
			}
			if listed, err := h.Forget(t.Context(), which, true); err != nil || len(listed) != 1 || !h.holds("quokka") {
				t.Fatalf("a dry run gives %v, %v", listed, err)
			}
			_, err := h.Forget(t.Context(), which, false)
			h.check(err)
			h.append(file, user("quokka again"))
			h.write(".claude/projects/-w-moved/zebu-1/subagents/agent-2.jsonl", user("wombat"))
			h.finds("quokka OR wombat OR other", "stays")
			for _, trace := range []string{"uokka", "ombat", "umbat", "zebu", "acmecorp"} {
				if h.holds(trace) {
					t.Errorf("%s is still there", trace)
				}
			}
		})
	}
}

func TestForgetTakesNeitherRootNorHomeForAProject(t *testing.T) {
	h := newHome(t)
	h.write(claude("s"), in(filepath.ToSlash(h.path("shop")), user("quokka")))
	for _, folder := range []string{"/", h.dir + "/"} {
		if _, err := h.Forget(t.Context(), Selection{Project: folder}, false); err == nil {
			t.Errorf("%s passes", folder)
		}
	}
	h.finds("quokka", "s")
}

func TestExclusions(t *testing.T) {
	h := newHome(t)
	h.write(claude("early"), in("/w/secret/a", user("quokka")))
	h.finds("quokka", "early")
	h.write(".smol/config.json", "\ufeff{\"sessions\": { // private\r\n"+
		"\"excludeProjects\": [\"/w/secret/\", \"/w/*-nda\"], \"excludeHosts\": [\"Pi\"],}}")
	h.write(claude("late"), in("/w/acme-nda", user("quokka wombat")))
	h.write(claude("open"), in("/w/secretary", user("quokka")))
	h.write(".pi/agent/sessions/x/1.jsonl", pi("pi", "quokka wombat"))
	h.append(claude("early"), user("wombat"))
	h.finds("quokka", "open")
	if h.holds("wombat") || h.holds("acme") {
		t.Error("what is excluded is stored")
	}
	for _, wrong := range []string{
		`"excludeHosts": ["pie"]`, `"excludeProject": []`, `"excludeProjects": ["secret"]`, `"roots": [{"folder": "/x"}]`,
	} {
		h.write(".smol/config.json", `{"sessions": {`+wrong+`}}`)
		if _, err := h.Search(t.Context(), Query{}); err == nil || h.holds("wombat") {
			t.Errorf("%s passes", wrong)
		}
	}
	h.remove(".smol/config.json")
	h.finds("wombat", "early", "late", "pi")
}

func TestOddLines(t *testing.T) {
	h := newHome(t)
	half := user("halves")
	padding := func(size int) string { return `{"type":"progress","data":"` + strings.Repeat("x", size) + "\"}\n" }
	h.write(claude("s"), "\ufeff", strings.TrimSpace(user("before")), "\r\n\n{broken\n", padding(25<<20), padding(transcript.MaxRecord),
		`{"type":"novel"}`+"\n", user("after"), half[:40])
	h.finds("halves")
	h.append(claude("s"), strings.TrimSpace(half[40:]))
	h.finds("halves", "s")
	h.append(claude("s"), "\n")
	if got := h.story("s"); got != "user: before\nuser: after\nuser: halves\n" {
		t.Errorf("story:\n%s", got)
	}
	status, err := h.Status(t.Context())
	const want = "map[line that is not JSON:1 record over the size limit:1 unknown record novel:1]"
	if got := fmt.Sprint(status.Hosts[1].Skipped); err != nil || got != want {
		t.Errorf("skipped %s, %v", got, err)
	}
}

func TestARewrittenTranscriptIsReadAgain(t *testing.T) {
	h := newHome(t)
	h.write(claude("s"), user("first draft"))
	h.finds("draft", "s")
	h.write(claude("s"), user("other words"), user("and more"))
	h.finds("draft")
	h.finds("other", "s")
	padding := user(strings.Repeat("x ", 3000))
	for i, word := range []string{"quokka", "wombat"} {
		h.write(claude("s"), padding, user(word), padding)
		h.check(os.Chtimes(h.path(claude("s")), epoch, epoch.AddDate(0, 0, -i)))
		h.finds(word, "s")
	}
}

func TestAnArchiveThatCannotBeUsedIsLeftAlone(t *testing.T) {
	for want, spoil := range map[string]func([]byte) []byte{
		"Upgrade smol":   func(data []byte) []byte { data[63] = store.Format + 1; return data },
		"is damaged":     func([]byte) []byte { return bytes.Repeat([]byte("junk"), 2000) },
		"move it away":   func(data []byte) []byte { return data[:len(data)/3] },
		"left as it is,": func(data []byte) []byte { data[63] = 0; return data },
	} {
		h := newHome(t)
		h.write(claude("s"), user("quokka"))
		h.finds("quokka", "s")
		h.restart()
		data, err := os.ReadFile(h.Path())
		h.check(err)
		data = spoil(data)
		h.write(".smol/sessions.db", string(data))
		h.append(claude("s"), user("more"))
		if _, err := h.Search(t.Context(), Query{Text: "quokka"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
		if after, _ := os.ReadFile(h.Path()); !bytes.Equal(after, data) {
			t.Errorf("%s: the file was changed", want)
		}
		h.move(".smol/sessions.db", "aside.db")
		h.finds("more", "s")
	}
}

func TestASearchDoesNotWaitForAnotherIndexer(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.write(claude("old"), user("quokka"))
	h.finds("quokka", "old")
	h.write(claude("new"), user("quokka"))
	other := flock.New(h.path(".smol/sessions.lock"))
	h.check(other.Lock())
	result, err := h.Search(t.Context(), Query{Text: "quokka", Limit: 5})
	if err != nil || len(result.Hits) != 1 || result.Gaps.Waiting != 1 || result.Gaps.Total != 2 {
		t.Errorf("%+v, %v", result, err)
	}
	h.check(other.Unlock())
	h.finds("quokka", "new", "old")
}
