package sessions

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"smol/sessions/rank"
)

// corpusHome returns a home with the sessions of testdata/corpus.txtar.
func corpusHome(t *testing.T) *home {
	h := newHome(t)
	corpus, err := txtar.ParseFile("testdata/corpus.txtar")
	h.check(err)
	for _, file := range corpus.Files {
		head := append(strings.Fields(file.Name), "/w/shop")
		age, err := strconv.Atoi(head[1])
		h.check(err)
		h.write(claude(head[0]), ago(age, in(head[2], script(string(file.Data)))))
	}
	return h
}

// script turns lines such as "user: hello" and "run: ls => a.go" into a transcript.
func script(lines string) string {
	var records strings.Builder
	for row := range strings.Lines(strings.TrimSpace(lines)) {
		kind, text, _ := strings.Cut(strings.TrimSpace(row), ": ")
		text = strings.ReplaceAll(text, `\n`, "\n")
		subject, outcome, _ := strings.Cut(text, " => ")
		switch kind {
		case "user":
			records.WriteString(user(text))
		case "assistant":
			records.WriteString(assistant(text))
		case "reasoning":
			records.WriteString(thinking(text))
		case "title":
			records.WriteString(line(object{"type": "custom-title", "customTitle": text}))
		case "edit":
			removed, added, replaces := strings.Cut(outcome, " -> ")
			if !replaces {
				removed, added = "", outcome
			}
			records.WriteString(call("Edit", object{"file_path": subject, "old_string": removed, "new_string": added}))
		case "run", "fail":
			records.WriteString(call("Bash", object{"command": subject}) + result("Bash", outcome, kind == "fail"))
		default:
			panic("no such kind of message: " + row)
		}
	}
	return records.String()
}

// ranks answers each query of a golden file, in that file's form.
func (h *home) ranks(golden string) string {
	var ranks strings.Builder
	for row := range strings.Lines(golden) {
		query, _, _ := strings.Cut(row, " =>")
		hits := h.hits(Query{Text: query, Root: "/w/here", Limit: 2})
		fmt.Fprintf(&ranks, "%s => %s\n", query, strings.Join(ids(hits), " "))
	}
	return ranks.String()
}

// The ranks are model-labelled. With UPDATE=1 the test rewrites them, for review.
func TestGoldenRanks(t *testing.T) {
	h := corpusHome(t)
	golden, err := os.ReadFile("testdata/ranks.txt")
	h.check(err)
	got := h.ranks(string(golden))
	if os.Getenv("UPDATE") != "" {
		h.check(os.WriteFile("testdata/ranks.txt", []byte(got), 0o644))
	} else if got != string(golden) {
		t.Errorf("the ranks differ from testdata/ranks.txt:\n%s", got)
	}
}

func TestEveryFeatureDecidesAGoldenRank(t *testing.T) {
	h := corpusHome(t)
	golden, err := os.ReadFile("testdata/ranks.txt")
	h.check(err)
	for i, feature := range rank.Table {
		rank.Table[i] = rank.Definition{}
		if h.ranks(string(golden)) == string(golden) {
			t.Errorf("no rank changes without %s; add a case to testdata/corpus.txtar, or drop the feature", feature.Name)
		}
		rank.Table[i] = feature
	}
}

func TestNeitherLimitNorOffsetChangesTheOrder(t *testing.T) {
	h := newHome(t)
	random := rand.New(rand.NewPCG(1, 1))
	sentence := func() string {
		vocabulary := strings.Fields("push refs failed remote branch hook rejected some other words")
		random.Shuffle(len(vocabulary), func(i, j int) { vocabulary[i], vocabulary[j] = vocabulary[j], vocabulary[i] })
		return strings.Join(vocabulary[:2+random.IntN(7)], " ")
	}
	for i := range 40 {
		h.write(claude(fmt.Sprint(i)), ago(random.IntN(9), user(sentence())+shell(sentence(), sentence())+assistant(sentence())))
	}
	for range 10 {
		query := sentence()
		all := ids(h.hits(Query{Text: query, Limit: 40}))
		offset, limit := random.IntN(len(all)), 1+random.IntN(10)
		got := ids(h.hits(Query{Text: query, Offset: offset, Limit: limit}))
		if want := all[offset:min(len(all), offset+limit)]; !slices.Equal(got, want) {
			t.Errorf("%q from %d gives %q, want %q", query, offset, got, want)
		}
	}
}
