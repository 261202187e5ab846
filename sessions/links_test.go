package sessions

import (
	"fmt"
	"strings"
	"testing"

	"smol/sessions/store"
)

// snapshot indexes, and runs read on what is stored.
func (h *home) snapshot(read func(*store.Snapshot)) {
	h.t.Helper()
	_, err := h.Index(h.t.Context(), nil)
	h.check(err)
	h.check(h.store.Read(h.t.Context(), func(s *store.Snapshot) error {
		read(s)
		return nil
	}))
}

func (h *home) linksAre(links []store.Link, err error) func(want string) {
	return func(want string) {
		h.t.Helper()
		h.check(err)
		var got []string
		for _, l := range links {
			got = append(got, fmt.Sprintf("%d %s %s -> %d %v", l.Number, l.Kind, l.Value, l.Output, l.Failed))
		}
		if strings.Join(got, "; ") != want {
			h.t.Errorf("links: %s\nwant:  %s", strings.Join(got, "; "), want)
		}
	}
}

func TestReferencesAreKeptAsData(t *testing.T) {
	h := newHome(t)
	onBranch := strings.NewReplacer(`"cwd"`, `"gitBranch":"fix/quokka","cwd"`).Replace
	h.write(claude("s"), onBranch(user("round the total")),
		call("Edit", object{"file_path": "/w/shop/pay/Cart.go", "old_string": "floor", "new_string": "DB_PASSWORD=Winter2026!"}),
		call("Bash", object{"command": "go test"}))
	h.finds("quokka", "s")
	h.append(claude("s"), result("Bash", "FAIL", true), result("Edit", "Updated.", false), user("now commit it"),
		shell("git commit -m x", "[fix/quokka 26c3570a] x\n 1 file changed"))
	h.snapshot(func(s *store.Snapshot) {
		main := s.Sessions[0].Transcripts[0]
		h.linksAre(s.Edits(`pay\cart.go`))("2 written /w/shop/pay/Cart.go -> 5 false")
		h.linksAre(s.Edits("ay/cart.go"))("")
		h.linksAre(s.Commands(main))("3 command go test -> 4 true; 7 command git commit -m x -> 8 false")
		h.linksAre(s.Commits("26c3570"))("8 commit 26c3570a -> 0 false")
		h.linksAre(s.Commits("26C3570A7f"))("8 commit 26c3570a -> 0 false")
		h.linksAre(s.Commits("26c3570b"))("")
		if main.Branch != "fix/quokka" || main.Prompts != 2 || main.LastPrompt != "now commit it" {
			t.Errorf("totals: %+v", main.Totals)
		}
		edit, err := s.Message(main, 2)
		if err != nil || len(edit.Refs) != 1 || edit.Refs[0].Added != "DB_PASSWORD=[redacted]" || edit.Refs[0].Removed != "floor" {
			t.Errorf("edit: %+v, %v", edit, err)
		}
		outline, err := s.Outline(main)
		if err != nil || len(outline) != 8 || outline[1].Kind() != edit.Kind || !outline[3].Failed() || outline[4].Failed() {
			t.Errorf("outline: %v, %v", outline, err)
		}
		if word, err := s.Commonest([]string{"totl", "total"}); err != nil || word != "total" {
			t.Errorf("commonest word: %q, %v", word, err)
		}
	})
	h.write(claude("stays"), user("other"))
	_, err := h.Forget(t.Context(), Selection{Session: "s"}, false)
	h.check(err)
	if h.holds("cart.go") || h.holds("26c3570") || h.holds("quokka") {
		t.Error("forgetting left a reference")
	}
}

func TestLineNumbersAreNotWords(t *testing.T) {
	h := newHome(t)
	h.write(claude("listing"), shell("cat -n a.go", "a.go\n   403→package a\n   404→\n   405\tfunc quokka()"))
	h.write(claude("table"), shell("cat codes.tsv", "403\tForbidden\n404\tNot Found\n   405 times"))
	h.finds("403 OR 404 OR 405", "table")
	h.finds("405", "table")
	h.finds("quokka", "listing")
}
