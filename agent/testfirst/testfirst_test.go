package testfirst

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestWhatCountsAsProductionCode(t *testing.T) {
	for kind, names := range map[string]string{
		"test":   "a_test.go test_a.py pkg/tests/a.py src/a.test.ts src/a.spec.tsx spec/a_spec.rb src/CartTest.java testdata/in.json conftest.py",
		"code":   "a.go latest.go contest.py src/Attest.java cmd/config.go internal/docs/a.go run.sh",
		"exempt": "README.md go.mod package.json vite.config.ts .eslintrc.js .github/x.sh docs/conf.py setup.py tests/README.md",
	} {
		for name := range strings.FieldsSeq(names) {
			if isTest, isCode := classify(name); isTest != (kind == "test") || isCode != (kind == "code") {
				t.Errorf("%s should be %s", name, kind)
			}
		}
	}
	before, after := sum("lib.rs", "fn a() {}\n"), sum("lib.rs", "fn a() {}\n\n#[cfg(test)]\nmod tests {}\n")
	if before.code != after.code || before.tests == after.tests {
		t.Error("a test inside a Rust file should count as a test")
	}
}

func TestTheTestCommandIsThatOfTheChangedTest(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{
		"go.mod":              {},
		"web/package.json":    {Data: []byte(`{"scripts": {"test": "vitest run"}}`)},
		"blank/package.json":  {Data: []byte(`{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`)},
		"it's/pyproject.toml": {Data: []byte("[tool.pytest.ini_options]")},
		"c/Makefile":          {Data: []byte("test: all\n")},
	}); err != nil {
		t.Fatal(err)
	}
	for tests, want := range map[string]string{
		"":                     "go test ./...",
		"web/embed_test.go":    "go test ./...",
		"testdata/story.txtar": "go test ./...",
		"web/src/a.test.ts":    "cd ./web && npm test",
		"it's/tests/test_a.py": `cd './it'\''s' && python3 -m pytest`,
		"c/test_a.c":           "cd ./c && make test",
		"blank/a.test.js":      "",
	} {
		if got := detect(root, strings.Fields(tests)); got != want {
			t.Errorf("for %q: got %q, want %q", tests, got, want)
		}
	}
}

func TestOnlyTheChangedCasesAreRun(t *testing.T) {
	const (
		goTest = "package a\n\nfunc TestMain(m *testing.M) {}\n\nfunc TestOld(t *testing.T) {\n\told()\n}\n"
		pyTest = "def test_old():\n    old()\n\nclass TestCart:\n    @mark.parametrize(\"n\", [1])\n    def test_sum(self, n):\n        pass\n"
		rust   = "fn a() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn old() {\n        a();\n    }\n"
	)
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{"go.mod": {}, "py/pytest.ini": {}, "Cargo.toml": {}}); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ name, before, after, want string }{
		{"a/a_test.go", goTest, goTest + "\n// TestNew is new.\nfunc TestNew(t *testing.T) {}\n", "go test -run '^(TestNew)$' ./a"},
		{"a_test.go", goTest, strings.Replace(goTest, "old()", "changed()", 1), "go test -run '^(TestOld)$' ."},
		{"a_test.go", goTest, goTest + "\nfunc helper() {}\n", ""},
		{"py/test_a.py", pyTest, pyTest + "\ndef test_new():\n    pass\n", "cd ./py && python3 -m pytest ./test_a.py::test_new"},
		{"py/test_a.py", pyTest, strings.Replace(pyTest, "[1]", "[1, 2]", 1), "cd ./py && python3 -m pytest ./test_a.py::TestCart::test_sum"},
		{"src/lib.rs", rust + "}\n", rust + "\n    #[tokio::test]\n    async fn new() {}\n}\n", "cargo test -- new"},
	} {
		changed := tree{root: root, start: map[string]file{c.name: sum(c.name, c.before)}, files: map[string]file{c.name: sum(c.name, c.after)}}
		if got := changed.focusedCommand(); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestABaselineExplainsOnlyItsOwnFailures(t *testing.T) {
	for runner, c := range map[string]struct{ before, same, more string }{
		"node": {"✖ db (1.2ms)\nℹ fail 1", "✔ throws an error (0.3ms)\n✖ db (9.87ms)\nℹ fail 1", "✖ cents (1ms)\n✖ db (2ms)\nℹ fail 2"},
		"jest": {
			"FAIL a.test.js\n  ● db › connects\nTests: 1 failed, 1 total",
			"FAIL a.test.js (5.1 s)\n  ● db › connects\nTests: 1 failed, 1 passed, 2 total",
			"FAIL a.test.js\n  ● db › connects\n  ● cents\nTests: 2 failed, 2 total",
		},
		"go":    {"--- FAIL: TestDB (0.00s)\nFAIL\tshop/db\t0.1s", "--- FAIL: TestDB (1.50s)\nFAIL\tshop/db\t2s", "FAIL\tshop [build failed]"},
		"cargo": {"test db ... FAILED", "test cents ... ok\ntest db ... FAILED", "error[E0425]: cannot find function `cents`"},
		"twins": {"not ok 1 case 1", "not ok 3 case 1", "not ok 1 case 1\nnot ok 2 case 2"},
		"other": {"not ok 1 db", "not ok 2 db", "Segmentation fault"},
	} {
		known := newBaseline(Run{Output: c.before})
		if !known.explains(Run{Output: c.same}) || known.explains(Run{Output: c.more}) {
			t.Errorf("%s: with the failures %v", runner, known.failures)
		}
	}
}
