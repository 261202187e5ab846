package sessions

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"strings"
	"testing"

	"smol/internal/sqlite"
	"smol/sessions/store"
)

const archiveFile = ".smol/sessions.db"

// The archives in the fixtures were written by smol in their formats, and their transcripts are gone.
func TestEveryFormatOpens(t *testing.T) {
	for _, format := range []string{"1", "2"} {
		h := newHome(t)
		h.check(os.CopyFS(h.path(".smol"), os.DirFS("../fixtures/archives/"+format)))
		hits := h.hits(Query{Text: `"got 1099"`})
		if len(hits) != 2 || !strings.Contains(h.story("464749cf"), "assistant: Subagent report: cart.go truncates.") {
			t.Errorf("format %s gives %+v", format, hits)
		}
	}
}

// mixedHome has an archive of format 1 with four sessions, each named for what became of it: expired,
// deleted, forgotten and live. It holds three passwords that the rules of the time missed.
func mixedHome(t *testing.T) *home {
	h := newHome(t)
	h.check(os.CopyFS(h.path(".smol"), os.DirFS("../fixtures/archives/1-mixed")))
	h.write(claude("live"), ago(1, user("the numbat plan, with DB_PASSWORD_PROD=Spring2024!z")), user("and more"))
	h.write(claude("forgotten"), user("the wombat plan"))
	h.change(archiveFile, `UPDATE threads SET source = ?, store = ? WHERE id = 'live'`,
		store.Digest(h.path(claude("live"))), store.Digest(h.path(".claude")))
	return h
}

func (h *home) isMigratedWhole() {
	h.t.Helper()
	for _, query := range []string{"truncating", "parse_line_item", "worker 599", "branch rounding"} {
		h.finds(query, "expired")
	}
	h.finds("quokka OR wombat OR numbat", "live")
	if story := h.story("live"); story != "user: the numbat plan, with DB_PASSWORD_PROD=[redacted]\nuser: and more\n" {
		h.t.Errorf("the live session tells:\n%s", story)
	}
	if story := h.story("expired"); strings.Count(story, "started a job") != 600 || !strings.Contains(story, "=[redacted]\nlast line") {
		h.t.Errorf("the expired session tells:\n%.300s", story)
	}
	for _, secret := range []string{"Winter2026", "Autumn2025", "Spring2024"} {
		if h.holds(secret) {
			h.t.Errorf("%s is still in the file", secret)
		}
	}
	h.snapshot(func(s *store.Snapshot) {
		expired := s.Sessions[len(s.Sessions)-1].Transcripts[0]
		h.linksAre(s.Edits("shop/cart.go"))("4 written /w/shop/cart.go -> 5 false")
		h.linksAre(s.Commands(expired))("6 command go test ./... -> 7 true; 10 command git commit -am round -> 11 false")
		h.linksAre(s.Commits("26c3570a7"))("11 commit 26c3570a -> 0 false")
		if expired.Branch != "fix/rounding" || expired.Prompts != 2 || expired.LastPrompt != "thank you, all done" {
			h.t.Errorf("totals: %+v", expired.Totals)
		}
	})
	_, err := h.Restore(h.t.Context(), Selection{Session: "deleted"})
	h.check(err)
	h.finds("quokka", "deleted")
}

func TestFormat1MigratesWholeHoweverOftenItIsStopped(t *testing.T) {
	for stops := range 4 {
		h := mixedHome(t)
		if !h.holds("Winter2026") || !h.holds("Autumn2025") {
			t.Fatal("the fixture lacks its secrets")
		}
		for stop := range stops {
			ctx, kill := context.WithCancel(t.Context())
			steps := 0
			_, _ = h.Index(ctx, func(int, int) {
				steps++
				if steps > stop {
					kill()
				}
			})
			kill()
			h.restart()
		}
		h.isMigratedWhole()
	}
}

func TestAServerOfFormat1IsStoppedAndToldWhy(t *testing.T) {
	h := mixedHome(t)
	old, _ := sql.Open("sqlite", sqlite.URI(h.Path(), ""))
	defer old.Close()
	_, err := old.Exec(`SELECT * FROM clock`)
	h.check(err)
	h.finds("numbat", "live")
	// Every read and every write of that release begins with one of these.
	for _, first := range []string{`SELECT * FROM clock`, `UPDATE clock SET version = version + 1 RETURNING version`} {
		if _, err := old.Exec(first); err == nil || !strings.Contains(err.Error(), "restart this agent") {
			t.Errorf("%s gives %v", first, err)
		}
	}
	h.isMigratedWhole()
}

func TestAServerStopsWhenALaterSmolTakesOver(t *testing.T) {
	for _, later := range []string{`PRAGMA user_version = 99`, `UPDATE state SET index_version = index_version + 1`} {
		h := newHome(t)
		h.write(claude("s"), user("quokka"))
		h.finds("quokka", "s")
		h.change(archiveFile, later)
		h.append(claude("s"), user("wombat"))
		_, err := h.Search(t.Context(), Query{Text: "quokka"})
		if err == nil || !strings.Contains(err.Error(), "Upgrade smol") || h.holds("wombat") {
			t.Errorf("after %s: %v", later, err)
		}
	}
}

func TestTheIndexIsMadeAgainFromTheText(t *testing.T) {
	for name, rebuild := range map[string]func(*home){
		"on request": func(h *home) {
			_, err := h.Rebuild(t.Context(), nil)
			h.check(err)
		},
		"when it was stopped": func(h *home) {
			ctx, kill := context.WithCancel(t.Context())
			defer kill()
			if _, err := h.Rebuild(ctx, func(int, int) { kill() }); err == nil {
				t.Error("it did not stop")
			}
		},
		"for other rules of words": func(h *home) {
			h.change(archiveFile, `UPDATE state SET index_version = index_version - 1`)
			h.restart()
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.recorded("claude", "codex")
			h.hits(Query{})
			h.remove(".claude")
			want := h.everything()
			h.change(archiveFile, `INSERT INTO words (words) VALUES ('delete-all'); DELETE FROM refs; DELETE FROM outlines`)
			rebuild(h)
			if got := h.everything(); got != want {
				t.Errorf("before:\n%.600s\nafter:\n%.600s", want, got)
			}
		})
	}
}

// ageBy makes every transcript look as if an earlier version had written it.
func (h *home) ageBy(column string) {
	h.change(archiveFile, fmt.Sprintf(`UPDATE transcripts SET %[1]s = %[1]s - 1`, column))
	h.restart()
}

func TestAServerRedactsKeptTextAgainInTheBackground(t *testing.T) {
	h := newHome(t)
	const key = "plain-looking-value-71"
	h.write(claude("live"), user("use "+key))
	h.write(claude("kept"), ago(40, user("use "+key)+shell("env", strings.Repeat("x", maxPiece-10)+key)+
		call("Write", object{"file_path": "a.txt", "content": key})))
	h.finds("use", "kept", "live")
	h.remove(claude("kept"))
	h.finds("use", "kept", "live")
	h.env.Vars["ACME_API_KEY"] = key
	h.ageBy("secrets_version")
	h.Start(t.Context())
	if h.holds("looking") || h.holds("value-71") {
		t.Errorf("a secret is stored:\n%.200s", h.story("kept"))
	}
	h.finds("use", "kept", "live")
}

func TestABetterReaderReadsAgain(t *testing.T) {
	h := newHome(t)
	h.write(claude("s"), user("quokka"), assistant("an answer"))
	h.finds("quokka", "s")
	// The same size and time, so that only another reader has cause to look.
	info, _ := os.Stat(h.path(claude("s")))
	h.write(claude("s"), strings.Repeat("\n", len(user("quokka"))), assistant("an oracle"))
	h.check(os.Chtimes(h.path(claude("s")), info.ModTime(), info.ModTime()))
	h.finds("oracle")
	h.ageBy("reader_version")
	h.finds("oracle", "s")
	if story := h.story("s"); story != "assistant: an oracle\n" {
		t.Errorf("story:\n%s", story)
	}
}

func TestReadingAgainLosesNothing(t *testing.T) {
	const saved = ".claude/projects/-w-shop/s/tool-results/b1.txt"
	start := days(9, "one", "two") +
		ago(8, result("Bash", "<persisted-output>\nOutput too large. Full output saved to: b1.txt\n\nPreview", false))
	for name, damage := range map[string]func(*home){
		"cut short":            func(h *home) { h.write(claude("s"), start) },
		"emptied":              func(h *home) { h.write(claude("s")) },
		"saved output is gone": func(h *home) { h.remove(saved) },
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.write(saved, strings.Repeat("log line\n", 2000), "wombat")
			h.write(claude("s"), start, days(5, "quokka"))
			h.finds("quokka", "s")
			want := h.story("s")
			damage(h)
			h.finds("quokka", "s")
			for _, column := range []string{"reader_version", "secrets_version"} {
				h.ageBy(column)
				h.finds("wombat", "s")
				if status, err := h.Status(t.Context()); err != nil || status.Outdated > 0 || h.story("s") != want {
					t.Errorf("with another %s: %d outdated, %v:\n%.200s", column, status.Outdated, err, h.story("s"))
				}
			}
		})
	}
}

func TestOneDamagedSessionDoesNotStopTheOthers(t *testing.T) {
	for _, format := range []int{1, 2} {
		h := mixedHome(t)
		if format == 2 {
			h.finds("numbat", "live")
		}
		h.change(archiveFile, `UPDATE chunks SET data = 'junk' WHERE key >> 20 = 1`)
		h.write(claude("new"), user("numbat"))
		report, err := h.Rebuild(t.Context(), nil)
		if err != nil || len(report.Problems) != 1 || !strings.Contains(report.Problems[0].Cause, "session expired: its copy") {
			t.Errorf("format %d: %+v, %v", format, report, err)
		}
		h.finds("numbat", "live", "new")
		_, err = h.Forget(t.Context(), Selection{Session: "expired"}, false)
		h.check(err)
		if report, err := h.Index(t.Context(), nil); err != nil || report.Problems != nil {
			t.Errorf("format %d, after forgetting: %+v, %v", format, report, err)
		}
	}
}
