package outline

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// onePerLanguage holds a file name for each table.
var onePerLanguage = func() (paths []string) {
	seen := map[*language]bool{}
	for _, extension := range slices.Sorted(maps.Keys(byExtension())) {
		if lang := byExtension()[extension]; !seen[lang] {
			seen[lang] = true
			paths = append(paths, "a"+extension)
		}
	}
	return append(paths, "a.ipynb")
}()

// checkPromises scans src, and checks what holds for any input.
func checkPromises(t *testing.T, path string, src []byte) {
	src = Text(path, src)
	file := Scan(path, src)
	checkTokens(t, path, src)
	texts := []string{file.Purpose}
	line, lines := 1, 1+bytes.Count(src, []byte("\n"))
	for _, s := range file.Symbols {
		if s.Name == "" || s.Kind == "" || s.Line < line || s.Start < 1 || s.Start > s.Line || s.End < s.Line || s.End > lines {
			t.Fatalf("%s: bad symbol %+v in %.300q", path, s, src)
		}
		line, texts = s.Line, append(texts, s.Name, s.Parent, s.Signature)
	}
	for _, text := range texts {
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\r\n\x1b") || utf8.RuneCountInString(text) > maxSignature+10 {
			t.Fatalf("%s: %q is not one bounded line, in %.300q", path, text, src)
		}
	}
}

func checkTokens(t *testing.T, path string, src []byte) {
	code := Parse(path, src)
	var start int32
	for i, token := range code.Tokens {
		if token.Start < start || token.End < token.Start || int(token.End) > len(code.Text) || int(token.Up) >= i ||
			token.Pair >= 0 && int(code.Tokens[token.Pair].Pair) != i {
			t.Fatalf("%s: bad token %d, %+v, in %.300q", path, i, token, src)
		}
		start = token.Start
	}
}

func FuzzScan(f *testing.F) {
	for _, sample := range samples(f) {
		f.Add(sample.Data)
	}
	f.Add([]byte("\rA A"))
	f.Fuzz(func(t *testing.T, src []byte) {
		for _, path := range onePerLanguage {
			checkPromises(t, path, src)
		}
	})
}

func TestSplicedSamples(t *testing.T) {
	for _, f := range samples(t) {
		random := rand.New(rand.NewPCG(1, uint64(len(f.Data))))
		for range 1000 {
			var src []byte
			for range 1 + random.IntN(8) {
				piece := f.Data[random.IntN(len(f.Data)):]
				src = append(src, piece[:min(len(piece), random.IntN(60))]...)
			}
			checkPromises(t, f.Name, src)
		}
	}
}

// Each of these, repeated, invites a scanner to read the same bytes again, or to recurse.
var pathological = []string{
	"(", "{", "<", "<a>", "(<a>{", "`${", `"#{`, `"\(`, `"$(`, `$"{`, "/*", "=/[", `"\`, `r#"`, `R"(`, "#", "%w(", " ",
	"<<A\n", "<<<A ", "class A{", "a=<,", "a=(a):a,", "a,", "a=", "a(a)", "a(*a{)(", "@a ", "const unsafe ",
	"#if 0\n", "#define a(\n", "// a\n", "function a(){", "{a(", "def a():", "fn a(){", "<script>", "$a$", "[=[", "a.", "f'{", "~s(",
}

func repeated(unit string, size int) []byte {
	return []byte("<?php ;\nconst " + strings.Repeat(unit, size/len(unit)))
}

// At this size, quadratic work on these inputs would outlast the test's time limit.
func TestPathologicalInputsEnd(t *testing.T) {
	for _, unit := range pathological {
		src := repeated(unit, 100_000)
		for _, path := range onePerLanguage {
			checkPromises(t, path, src)
		}
	}
}

// BenchmarkPathological shows linear time as the same speed at both sizes.
func BenchmarkPathological(b *testing.B) {
	for _, size := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			b.SetBytes(int64(size * len(pathological) * len(onePerLanguage)))
			for b.Loop() {
				for _, unit := range pathological {
					src := repeated(unit, size)
					for _, path := range onePerLanguage {
						Scan(path, src)
					}
				}
			}
		})
	}
}
