package sessions

import (
	"context"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"smol/sessions/store"
)

// everything describes all that the archive shows, but for the numbering of subagents.
func (h *home) everything() string {
	var all strings.Builder
	for _, hit := range h.hits(Query{Limit: 100}) {
		fmt.Fprintln(&all, hit.Session, h.story(hit.ID))
	}
	for _, query := range []string{"checkout test", "truncates", `"round half up"`, "w7 w300", "w12*", "Mock NOT reasoning"} {
		fmt.Fprintln(&all, h.hits(Query{Text: query}))
	}
	h.snapshot(func(s *store.Snapshot) {
		for _, session := range s.Sessions {
			main := session.Transcripts[0]
			outline, err := s.Outline(main)
			h.check(err)
			fmt.Fprintf(&all, "%v %d\n", main.Totals, outline)
			links, err := s.Links(main)
			h.check(err)
			for _, link := range links {
				link.Transcript = 0
				fmt.Fprintln(&all, link)
			}
		}
	})
	return all.String()
}

func TestIndexingInPiecesEqualsIndexingAtOnce(t *testing.T) {
	whole := newHome(t)
	whole.recorded("claude", "codex", "gemini", "pi")
	whole.check(os.CopyFS(whole.path(".gemini/tmp/more"), os.DirFS("../fixtures/stores/gemini-compressed/.gemini/tmp/shop")))
	random := rand.New(rand.NewPCG(1, 1))
	var long []string
	for range 60 {
		var text strings.Builder
		for range random.IntN(3000) {
			fmt.Fprintf(&text, "w%d ", random.IntN(2000))
		}
		long = append(long, shell("make", text.String()), assistant(text.String()[:text.Len()/20]))
	}
	whole.write(claude("long"), long...)
	want := whole.everything()

	for seed := range uint64(4) {
		random, h := rand.New(rand.NewPCG(seed, 2)), newHome(t)
		written := map[string]int{}
		const rounds = 8
		for round := range rounds + 1 {
			for path := range whole.hostFiles() {
				data, err := fs.ReadFile(os.DirFS(whole.dir), path)
				if err != nil {
					continue // a folder
				}
				written[path] += random.IntN(len(data)/4 + 1)
				if round == rounds || !strings.HasSuffix(path, ".jsonl") {
					written[path] = len(data)
				}
				h.write(path, string(data[:min(written[path], len(data))]))
			}
			ctx, kill := context.WithCancel(t.Context())
			after := random.IntN(20)
			_, err := h.Index(ctx, func(done, _ int) {
				if done > after {
					kill()
				}
			})
			if ctx.Err() == nil {
				h.check(err)
			}
			kill()
			if random.IntN(2) == 0 {
				h.restart()
			}
		}
		if got := h.everything(); got != want {
			at := 0
			for at < min(len(got), len(want)) && got[at] == want[at] {
				at++
			}
			t.Fatalf("seed %d differs:\n%.300s\nwant:\n%.300s", seed, got[max(0, at-100):], want[max(0, at-100):])
		}
	}
}

func FuzzNoQueryIsAnError(f *testing.F) {
	h := newHome(f)
	h.recorded("claude")
	h.write(claude("odd"), user("İ ǅ ﬃ 超时 e\u0301 a_b __ -- NEAR( \x00 "+strings.Repeat("é", 400)+" OR 80%"))
	atoms := []string{
		`"`, "*", "OR", "NOT", "AND", "NEAR(", ")", "^", ":", "-", "{", "'", `\`, "\x00", "\xff", " ", " ", " ",
		"_", "test", "é", "超", "İ", "ﬃ", "in May", "80", "ͺ", "ﷺ", "error: ", "I said", "26c3570a",
	}
	random := rand.New(rand.NewPCG(3, 3))
	for range 300 {
		var query string
		for range 1 + random.IntN(8) {
			query += atoms[random.IntN(len(atoms))]
		}
		f.Add(query)
	}
	f.Add(strings.Repeat("test 1 ", 5000))
	f.Fuzz(func(t *testing.T, query string) {
		result, err := h.Search(t.Context(), Query{Text: query, Limit: 5})
		if err != nil {
			t.Fatalf("%q: %v", query, err)
		}
		for _, hit := range result.Hits {
			if !utf8.ValidString(hit.Snippet) || hit.Snippet == "" {
				t.Errorf("%q gives the snippet %q", query, hit.Snippet)
			}
		}
	})
}

func TestOddTextInMessagesAndQueriesGivesWholePassages(t *testing.T) {
	atoms := []string{
		"İ", "ǅ", "ﬃ", "Ⱥ", "ẞ", "K", "超时", "。", "e\u0301", "😀", "\u202e", "\x1b[31m", "\x00", "\r", "\n", "\n```", ". ", " ", " ", " ",
		"error: ", "this error: ", "cart", "Cart_total", "a/b.go", `"`, "why", "NOT", "warum", "26c3570a", strings.Repeat("é", 170),
	}
	random := rand.New(rand.NewPCG(4, 4))
	odd := func(most int) string {
		var text strings.Builder
		for range 1 + random.IntN(most) {
			text.WriteString(atoms[random.IntN(len(atoms))])
		}
		return text.String()
	}
	h := newHome(t)
	for i := range 12 {
		edit := call("Edit", object{"file_path": odd(2), "old_string": odd(9), "new_string": odd(30)})
		title := line(object{"type": "custom-title", "customTitle": odd(5)})
		h.write(claude(fmt.Sprint("s", i)), user(odd(20)), shell(odd(5), odd(200)+"FAIL"), edit, assistant(odd(60)), title)
	}
	_, err := h.Index(t.Context(), nil)
	h.check(err)
	for range 100 {
		q := Query{Text: odd(6), Limit: 5, Session: []string{"", "", "s3"}[random.IntN(3)]}
		result, err := h.Search(t.Context(), q)
		h.check(err)
		for _, hit := range result.Hits {
			for _, p := range hit.Passages {
				isOutside := func(match [2]int) bool { return match[0] > match[1] || match[1] > len(p.Text) }
				if !utf8.ValidString(p.Text) || strings.ContainsAny(p.Text, "\x1b\n") || slices.ContainsFunc(p.Matches, isOutside) {
					t.Errorf("%q gives %+v", q.Text, p)
				}
			}
		}
	}
}

func TestOnlyReadingInVainIsBounded(t *testing.T) {
	const matches = 4200
	h := newHome(t)
	h.write(claude("long"), strings.Repeat(user("the cart"), matches))
	if hits := h.hits(Query{Text: "cart", Session: "long", Offset: matches - 1}); len(hits) != 1 {
		t.Errorf("the last page has %d hits, want 1", len(hits))
	}
	result, err := h.Search(t.Context(), Query{Text: `"cart the"`})
	if err != nil || len(result.Hits) > 0 || !result.UpperBound {
		t.Errorf("a search that gave up gives %+v, %v; want no hits, and a sign that some were not read", result, err)
	}
}
