package codemap

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"
)

// Each archive in testdata/refs begins with its targets, each after a letter. In its files, a comment
// has the letter with ! on a sure use, with ? on a possible one and with = on an implementation.
func refsArchives(t testing.TB) map[string]*txtar.Archive {
	paths, _ := filepath.Glob("testdata/refs/*.txtar")
	archives := map[string]*txtar.Archive{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		archives[filepath.Base(path)] = archive
	}
	if len(archives) == 0 {
		t.Fatal("no archives")
	}
	return archives
}

func markedLines(archive *txtar.Archive, letter string) (marked []string) {
	for _, file := range archive.Files {
		for i, line := range strings.Split(string(file.Data), "\n") {
			for _, mark := range "!?=" {
				if strings.Contains(line, " "+letter+string(mark)) {
					marked = append(marked, fmt.Sprintf("%s:%d%c", file.Name, i+1, mark))
				}
			}
		}
	}
	slices.Sort(marked)
	return marked
}

func TestUses(t *testing.T) {
	for name, archive := range refsArchives(t) {
		w := newTestProject(t)
		for _, file := range archive.Files {
			w.write(file.Name, string(file.Data))
		}
		m := w.open()
		for line := range strings.Lines(string(archive.Comment)) {
			letter, target, _ := strings.Cut(strings.TrimSpace(line), " ")
			references, err := m.Refs(t.Context(), target, "", nil)
			w.must(err)
			var got []string
			for _, use := range references.Uses {
				got = append(got, fmt.Sprint(use.Path, ":", use.Line, map[bool]string{true: "!", false: "?"}[use.Sure]))
			}
			for _, implementation := range references.Implementations {
				got = append(got, fmt.Sprint(implementation.Path, ":", implementation.Line, "="))
			}
			slices.Sort(got)
			equal(t, name+", "+target, got, markedLines(archive, letter))
		}
	}
}

func TestBrokenCodeIsNoFault(t *testing.T) {
	t.Setenv("PATH", "")
	rounds := 40
	if testing.Short() {
		rounds = 2
	}
	for _, archive := range refsArchives(t) {
		random := rand.New(rand.NewPCG(1, uint64(len(archive.Comment))))
		w := newTestProject(t)
		for range rounds {
			for _, file := range archive.Files {
				pieces := strings.SplitAfter(string(file.Data), " ")
				for range 1 + random.IntN(6) {
					pieces[random.IntN(len(pieces))] = pieces[random.IntN(len(pieces))]
				}
				whole := strings.Join(pieces, "")
				w.write(file.Name, whole[:len(whole)-random.IntN(len(whole)/4+1)])
			}
			m := w.open()
			for _, name := range strings.Fields("Total total Cart clear save cart c spend Base round empty? region") {
				_, err := m.Refs(t.Context(), name, "", nil)
				w.must(err)
			}
		}
	}
}

// FuzzUses puts any text in a file of any sample's language, and looks for the uses of one of its words.
func FuzzUses(f *testing.F) {
	f.Setenv("PATH", "")
	ofOutlines, _ := filepath.Glob("outline/testdata/*.txtar")
	ofRefs, _ := filepath.Glob("testdata/refs/*.txtar")
	var names []string
	for _, path := range append(ofOutlines, ofRefs...) {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			f.Add(uint(len(names)), uint(len(file.Data)), string(file.Data))
			names = append(names, "a"+filepath.Ext(file.Name))
		}
	}
	wordPattern := regexp.MustCompile(`[A-Za-z]\w*`)
	f.Fuzz(func(t *testing.T, name, word uint, source string) {
		w := newTestProject(t, names[name%uint(len(names))], source)
		words := append(wordPattern.FindAllString(source, -1), "a")
		references, err := w.open().Refs(t.Context(), words[word%uint(len(words))], "", nil)
		if err != nil && strings.Contains(err.Error(), "a fault in smol") {
			t.Fatal(err)
		}
		for _, use := range references.Uses {
			if use.Line < 1 || use.Line > 1+strings.Count(source, "\n")+strings.Count(source, "\r") || !utf8.ValidString(use.In+use.Code) {
				t.Errorf("bad use %+v", use)
			}
		}
	})
}

// At this size, work that grows with the square of the uses would outlast the test's time limit.
func TestManyUsesInOneTypeEnd(t *testing.T) {
	const uses = 200_000
	w := newTestProject(t, "a.proto", "message total {}\nmessage B {\n"+strings.Repeat("total(\n", uses))
	references, err := w.open().Refs(t.Context(), "total", "", nil)
	w.must(err)
	if len(references.Uses) != uses {
		t.Errorf("%d uses", len(references.Uses))
	}
}

func TestCyclesEnd(t *testing.T) {
	w := newTestProject(t,
		"a.ts", "export * from './b'\nexport class A extends B {}\nconst x = y, y = x\nx.go(); new A().go()\nexport { p as q } from './b'",
		"b.ts", "export * from './a'\nexport class B extends A {}\nclass C { go() {} }\nexport { q as p } from './a'\nimport {go} from './a'",
		"a.go", "package a\ntype I interface{ J; Go() }\ntype J interface{ I }\ntype L []L\nfunc f(l L) { l[0][0].Go() }\n")
	for _, target := range []string{"go", "A", "p", "I", "I.Go"} {
		_, err := w.open().Refs(t.Context(), target, "", nil)
		w.must(err)
	}
}

func TestAUseInTheDeclaringFileIsFoundAndACommentIsNot(t *testing.T) {
	w := newTestProject(t, "a.go", "package a\nfunc addUp() {}\nfunc Run() { addUp() }\n", "b.go", "package a\n// See addUp.\n")
	found, err := w.open().Find(t.Context(), "addUp", "", nil)
	w.must(err)
	equal(t, "uses", found.Uses, []Use{{Path: "a.go", Line: 3, In: "Run", Sure: true, Code: "func Run() { addUp() }"}})
	equal(t, "mentions", found.Mentions, []Mention(nil))
}

func TestASkippedFileThatMayHoldTheAnswerIsNamed(t *testing.T) {
	w := newTestProject(t, "a.js", "function addUp() {}\n",
		"lib.min.js", "function walrusCount(){addUp()}", "other.min.js", "1", ".env", "walrusCount=1")
	want := []SkippedFile{{Path: "lib.min.js", Reason: "minified"}}
	for query, want := range map[string][]SkippedFile{
		"walrusCount": want, "where is walrusCount set": want, "lib.min.js": want, "addUp": nil,
	} {
		found, err := w.open().Find(t.Context(), query, "", nil)
		w.must(err)
		equal(t, query, found.Unsearched, want)
	}
	references, err := w.open().Refs(t.Context(), "addUp", "", nil)
	w.must(err)
	equal(t, "for refs", references.Unsearched, want)
}
