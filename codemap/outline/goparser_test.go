package outline

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	gotoken "go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// goSources lists the files of Go's own source tree, but for its deliberately odd test data.
func goSources(tb testing.TB) []string {
	src := filepath.Join(build.Default.GOROOT, "src")
	var paths []string
	err := fs.WalkDir(os.DirFS(src), ".", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".go") && !strings.Contains(path, "testdata") {
			paths = append(paths, filepath.Join(src, path))
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		tb.Fatalf("no Go sources: %v", err)
	}
	return paths
}

func read(tb testing.TB, path string) []byte {
	src, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return src
}

// parsedNames lists the lines, name and visibility of each declaration that go/parser finds.
func parsedNames(t *testing.T, src []byte) []string {
	set := gotoken.NewFileSet()
	file, err := parser.ParseFile(set, "", src, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	line := func(at gotoken.Pos) int { return set.PositionFor(at, false).Line }
	add := func(whole ast.Node, ids ...*ast.Ident) {
		for _, id := range ids {
			if id.Name != "_" && len(id.Name) <= maxName {
				names = append(names, fmt.Sprint(line(id.Pos()), line(whole.End()), id.Name, id.IsExported()))
			}
		}
	}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			add(n, n.Name)
		case *ast.ValueSpec:
			add(n, n.Names...)
		case *ast.TypeSpec:
			add(n, n.Name)
			members := new(ast.FieldList)
			switch typ := n.Type.(type) {
			case *ast.StructType:
				members = typ.Fields
			case *ast.InterfaceType:
				members = typ.Methods
			}
			for _, member := range members.List {
				add(member, member.Names...)
			}
		default:
			return true
		}
		return false
	})
	return names
}

func TestAgreesWithGoParser(t *testing.T) {
	const every = 10
	total := 0
	for i, path := range goSources(t) {
		if i%every != 0 {
			continue
		}
		src := read(t, path)
		var got []string
		for _, s := range Scan(path, src).Symbols {
			got = append(got, fmt.Sprint(s.Line, s.End, s.Name, s.Exported))
		}
		want := parsedNames(t, src)
		total += len(want)
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %d symbols, want %d:\n%.500v\n%.500v", path, len(got), len(want), fmt.Sprint(got), fmt.Sprint(want))
		}
	}
	t.Logf("compared %d symbols", total)
}

func BenchmarkGoSourceTree(b *testing.B) {
	var sources [][]byte
	size := 0
	for _, path := range goSources(b) {
		src := read(b, path)
		sources, size = append(sources, src), size+len(src)
	}
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		for _, src := range sources {
			Scan("a.go", src)
		}
	}
}
