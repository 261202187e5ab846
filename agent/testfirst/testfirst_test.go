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
		"web/src/a.test.ts":    "cd './web' && npm test",
		"it's/tests/test_a.py": `cd './it'\''s' && python3 -m pytest`,
		"c/test_a.c":           "cd './c' && make test",
		"blank/a.test.js":      "",
	} {
		if got := detect(root, strings.Fields(tests)); got != want {
			t.Errorf("for %q: got %q, want %q", tests, got, want)
		}
	}
}
