package sessions

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// frames returns the frames of a Python traceback, which have more words than a query may.
func frames(count int) string {
	var trace strings.Builder
	trace.WriteString("Traceback (most recent call last):\n")
	for i := range count {
		name := strings.Repeat(string(rune('g'+i%20)), 3+i%7)
		fmt.Fprintf(&trace, "  File \"/usr/lib/python3/%s.py\", line %d, in step_%s\n    return next_%s(value)\n", name, i, name, name)
	}
	return trace.String()
}

func denialHome(t *testing.T) *home {
	h := newHome(t)
	h.write(claude("avif"), script(`
		user: the AVIF covers are blank
		assistant: AVIF sources break because the optimizer names its output wrongly.`))
	h.write(claude("param"), script(`
		fail: bun dev => Error: Page "/books/[slug]" is missing param in generateStaticParams
		assistant: The build needs a placeholder param.`))
	h.write(claude("decode"), user("count the rows"), shell("python count.py", "FAIL\nJSONDecodeError: Expecting value: line 1 column 1"))
	h.write(claude("frames"), user("sum the rows"), shell("python sum.py", "FAIL\n"+frames(30)+"KeyError: 'total'"))
	h.write(claude("config"), script(`fail: serve => Error: failed to load config`))
	h.write(claude("undefined"), script(`fail: node a.js => TypeError: Cannot read properties of undefined (reading 'price')`))
	h.write(claude("chinese"), user("为什么 redis 连接超时"), assistant("因为连接池太小。"))
	// Only an archive of some size takes a word that is nowhere for a sign.
	h.write(claude("filler"), strings.Repeat(user("go on")+assistant("It worked, and the build is done."), 1500))
	_, err := h.Index(t.Context(), nil)
	h.check(err)
	return h
}

func TestOnlyWhatNeverHappenedIsDenied(t *testing.T) {
	h := denialHome(t)
	const denied = ""
	for typed, want := range map[string]string{
		"Remind me, what was the rationale behind the AVIF covers?": "avif",
		"Why were the covers blank? Worked before. Thanks":          "avif",
		"AVIF?":                                 "avif",
		"warum funktionieren AVIF Bilder nicht": "avif",
		"¿por qué fallaron las imágenes AVIF?":  "avif",
		"почему не работает avif":               "avif",
		"为什么 avif 图片不能用":                        "avif",
		"why were the covers blank on Safari":   denied,
		"AVIF kubernetes helm chart":            denied,
		"warum funktioniert JPEG nicht":         denied,
		"为什么 redis 内存泄漏了":                       denied,

		"how did we fix this error: generateStaticParams missing param":   "param",
		"build failed: why does it need a placeholder param":              "param",
		`Error: Page "/notes/[id]" is missing param`:                      "param",
		"JSONDecodeError: Expecting value: line 1 column 1 github gh api": "decode",
		frames(30) + "JSONDecodeError: Expecting value: line 1 column 1":  "decode",
		frames(200) + "JSONDecodeError: Expecting value: line 1 column 1": "decode",
		frames(30) + "ZeroDivisionError: division by zero":                denied,
		"Error: failed to load config: permission denied":                 denied,
		"Cannot read properties of undefined (reading 'price')":           "undefined",
		"Cannot read properties of undefined (reading 'covers')":          denied,
	} {
		result, err := h.Search(t.Context(), Query{Text: typed, Limit: 5})
		h.check(err)
		got := denied
		if !result.Absent {
			got = result.Hits[0].ID
		}
		if got != want || result.Loose {
			t.Errorf("…%q gives %q (loosely: %v), want %q", typed[max(0, len(typed)-70):], got, result.Loose, want)
		}
	}
}

func TestAQuestionWithoutAMatterListsTheLatestSessions(t *testing.T) {
	h := newHome(t)
	h.write(claude("old"), ago(40, user("the last time we worked on it was yesterday")))
	h.write(claude("recent"), ago(1, user("add the tax")))
	for typed, want := range map[string][]string{
		"what were we working on last time": {"recent", "old"},
		"what did we do yesterday?":         {"recent"},
		`"last time"`:                       {"old"},
		"yesterday":                         {"old"},
	} {
		if got := ids(h.hits(Query{Text: typed})); !slices.Equal(got, want) {
			t.Errorf("%s gives %q, want %q", typed, got, want)
		}
	}
}

func TestAnErrorIsQuotedWithItsOwnStoryOnly(t *testing.T) {
	h := newHome(t)
	h.write(claude("s"), script(`
		user: write the notes
		assistant: I changed the notes, because the refs in them were stale, and so they mislead nobody now.
		user: publish it
		fail: git push => error: failed to push some refs
		run: git pull --rebase => done
		assistant: It is up.`))
	var quoted []int
	for _, p := range h.hits(Query{Text: "error: failed to push some refs"})[0].Passages {
		quoted = append(quoted, p.MessageID)
	}
	if slices.Contains(quoted, 2) || !slices.Contains(quoted, 6) {
		t.Errorf("messages %d are quoted, want the cure, 6, and not 2", quoted)
	}
}

func TestCommonWordsThatMeetByChanceAreNoHit(t *testing.T) {
	h := newHome(t)
	for word := range strings.FieldsSeq("user table cache data report month") {
		h.write(claude(word), strings.Repeat(user("go on")+assistant("The "+word+" is done."), 260))
	}
	h.write(claude("chance"), user("tidy up"), shell("ls", "user table cache"+strings.Repeat(" and so on", 40)+" report"))
	_, err := h.Index(t.Context(), nil)
	h.check(err)
	for typed, wantAbsent := range map[string]bool{
		"why did the user table cache the report": true,
		"why did the user table cache":            false,
	} {
		result, err := h.Search(t.Context(), Query{Text: typed, Limit: 5})
		h.check(err)
		if result.Absent != wantAbsent {
			t.Errorf("%s: absent is %v", typed, result.Absent)
		}
	}
}
