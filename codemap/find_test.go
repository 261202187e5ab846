package codemap

import (
	"fmt"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func TestOwnCodeComesFirst(t *testing.T) {
	const source = "package a\n\n// retry the upload\nfunc Resend() {}\n"
	w := newTestProject(t, "a/third_party/x.go", source, "a/x.pb.go", source, "a/x_test.go", source, "z/x.go", source)
	for _, query := range []string{"retrying uploads", "Resend"} {
		equal(t, query, w.find(query), []string{"z/x.go", "a/x_test.go", "a/x.pb.go", "a/third_party/x.go"})
	}
	equal(t, "when tests are asked for", w.find("upload tests")[0], "a/x_test.go")
}

func TestADeclarationBeatsAnyNumberOfMentions(t *testing.T) {
	w := newTestProject(t, "close.md", strings.Repeat("Close it.\n", 50), "closer.txt", "Closed, close",
		"db.go", "package a\ntype DB struct{}\nfunc (DB) Close() {}\n", "file.py", "class File:\n    def close(self): pass\n")
	for query, want := range map[string]string{"Close": "db.go", "close": "file.py", "File.Close()": "file.py", "`DB::Close`": "db.go"} {
		equal(t, query, w.find(query)[0], want)
	}
	found, err := w.open().Find(t.Context(), "Close", "", nil)
	w.must(err)
	equal(t, "mentions", found.Mentions, []Mention{{Path: "close.md", Line: 1}})
}

func TestOtherTextIsFoundByPathAndContent(t *testing.T) {
	w := newTestProject(t, "deploy/ingress.yaml", "host: walrus\n", "notes.txt", "请修复redis连接的超时",
		"wide.txt", "\xFF\xFEo\x00t\x00t\x00e\x00r\x00")
	for query, want := range map[string]string{
		"ingress.yaml": "deploy/ingress.yaml", "walrus": "deploy/ingress.yaml", "超时": "notes.txt", "otter": "wide.txt",
	} {
		equal(t, query, w.find(query), []string{want})
	}
}

func TestHistoryBreaksTies(t *testing.T) {
	w := newTestProject(t, "a.go", "package cart\n", "b.go", "package cart\n", "c.go", "package cart\n")
	w.git("init", "-q")
	w.git("add", "c.go")
	w.git("commit", "-qm", "Round the totals")
	w.git("add", "b.go")
	w.git("commit", "-qm", "Start")
	w.write("b.go", "package cart\n\n")
	w.git("commit", "-qam", "Tidy")
	equal(t, "found", w.find("cart rounding"), []string{"c.go", "b.go", "a.go"})
	o, err := w.open().Outline(t.Context(), "", nil)
	w.must(err)
	equal(t, "first in the outline", o.Files[0].Path, "b.go")
}

func TestAWordCountsMoreInAPathThatFewShare(t *testing.T) {
	const source = "package a // net io\n"
	w := newTestProject(t, "io/a.go", source, "io/b.go", source, "io/c.go", source, "net/a.go", source)
	equal(t, "first", w.find("io net")[0], "net/a.go")
}

func TestNoQueryIsAFault(t *testing.T) {
	t.Setenv("PATH", "")
	w := newTestProject(t, "a.go", "package a\nfunc A() {}\nvar _ = 1\n", "b.js", "function $() {}\n")
	inName := func(r rune) bool { return unicode.In(r, unicode.L, unicode.Nd, unicode.M) || r == '_' || r == '$' }
	m := w.open()
	rapid.Check(t, func(rt *rapid.T) {
		query := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("aA_$. (\u0301é")))).Draw(rt, "query")
		if _, err := m.Find(t.Context(), query, "", nil); err != nil && strings.ContainsFunc(query, inName) {
			rt.Fatal(err)
		}
	})
}

func TestAPlainWordIsNotTakenForAStrayName(t *testing.T) {
	w := newTestProject(t, "timeout.py", "def wait(timeout): pass\n", "tests/test_shell.py", "class Shell:\n    TIMEOUT = 5\n")
	equal(t, "a word", w.find("timeout")[0], "timeout.py")
	equal(t, "a name", w.find("TIMEOUT")[0], "tests/test_shell.py")
}

func TestTheListEndsSoonerWhenAFileHoldsTheWholeSentence(t *testing.T) {
	const leading, partial = 8, 20
	files := []string{"a.go", "package a // redact the secrets of a transcript\n"}
	for i := range partial {
		files = append(files, fmt.Sprintf("b%d.go", i), "package a // parse the lines of a transcript\n")
	}
	for i := range 5 * partial {
		files = append(files, fmt.Sprintf("c%d.go", i), "package a // draw the rows of a table\n")
	}
	w := newTestProject(t, files...)
	for query, want := range map[string]int{
		"where are the secrets of a transcript redacted":                leading,
		"where are the secrets of a transcript redacted before uploads": 1 + partial,
		"transcript": 1 + partial,
	} {
		equal(t, query, len(w.find(query)), want)
	}
}
