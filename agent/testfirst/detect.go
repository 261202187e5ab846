package testfirst

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"smol/internal/filekind"
	"smol/internal/text"
)

// An ecosystem is known by a file in a project's folder.
type ecosystem struct {
	marker  string // a pattern
	holds   string // text that the marker must contain
	endings string // of its test files; empty for any
	command string
	focus   focus // nil if the command cannot be told which tests to run
}

const (
	script = ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte"
	jvm    = ".java .kt .scala .groovy"
)

// ecosystems are tried in order.
var ecosystems = []ecosystem{
	{"go.mod", "", ".go", "go test ./...", focusGo},
	{"Cargo.toml", "", ".rs", "cargo test", focusCargo},
	{"pnpm-lock.yaml", "", script, "pnpm test", nil},
	{"yarn.lock", "", script, "yarn test", nil},
	{"package.json", `"test"`, script, "npm test", nil},
	{"bun.lock*", "", script, "bun test", nil},
	{"deno.json*", "", script, "deno test", nil},
	{"uv.lock", "pytest", ".py", "uv run pytest", focusPytest},
	{"poetry.lock", "pytest", ".py", "poetry run pytest", focusPytest},
	{".venv/bin/pytest", "", ".py", ".venv/bin/pytest", focusPytest},
	{"manage.py", "", ".py", "python3 manage.py test", nil},
	{"pytest.ini", "", ".py", "python3 -m pytest", focusPytest},
	{"pyproject.toml", "pytest", ".py", "python3 -m pytest", focusPytest},
	{"requirements*.txt", "pytest", ".py", "python3 -m pytest", focusPytest},
	{"gradlew", "", jvm, "./gradlew test", nil},
	{"mvnw", "", jvm, "./mvnw test", nil},
	{"pom.xml", "", jvm, "mvn test", nil},
	{"*.sln", "", ".cs .fs", "dotnet test", nil},
	{"*.csproj", "", ".cs", "dotnet test", nil},
	{"Gemfile", "rspec", ".rb", "bundle exec rspec", nil},
	{"Rakefile", "", ".rb", "bundle exec rake test", nil},
	{"phpunit.xml*", "", ".php", "vendor/bin/phpunit", nil},
	{"mix.exs", "", ".exs", "mix test", nil},
	{"Package.swift", "", ".swift", "swift test", nil},
	{"Makefile", "\ntest:", "", "make test", nil},
}

// detect finds the test command: that of the nearest project around a changed test, else the root's.
func detect(root string, tests []string) string {
	for _, test := range tests {
		if found, dir := projectOf(root, test); found != nil {
			return inFolder(dir, found.command)
		}
	}
	if slices.ContainsFunc(tests, filekind.IsCode) {
		return "" // The root's command would not run a test in another language.
	}
	if found := ecosystemIn(root, ".", ""); found != nil {
		return found.command
	}
	return ""
}

// projectOf returns the ecosystem and the folder of the nearest project around a test that would run it, or nil.
func projectOf(root, test string) (*ecosystem, string) {
	for dir := path.Dir(test); ; dir = path.Dir(dir) {
		if found := ecosystemIn(root, dir, path.Ext(test)); found != nil || dir == path.Dir(dir) {
			return found, dir
		}
	}
}

func inFolder(dir, command string) string {
	if dir == "." {
		return command
	}
	return "cd " + text.ShellWord("./"+dir) + " && " + command
}

// ecosystemIn returns the first ecosystem whose marker is in dir, and which has tests with that ending; or nil.
func ecosystemIn(root, dir, ending string) *ecosystem {
	files, err := fs.Sub(os.DirFS(root), dir)
	if err != nil {
		return nil
	}
	for i, e := range ecosystems {
		runsIt := ending == "" || e.endings == "" || slices.Contains(strings.Fields(e.endings), ending)
		if runsIt && e.isMarked(files) {
			return &ecosystems[i]
		}
	}
	return nil
}

func (e ecosystem) isMarked(files fs.FS) bool {
	markers, _ := fs.Glob(files, e.marker) // The patterns are ours.
	return slices.ContainsFunc(markers, func(marker string) bool {
		if info, err := fs.Stat(files, marker); err != nil || !info.Mode().IsRegular() {
			return false
		}
		data, _ := fs.ReadFile(files, marker)
		// The test script that npm init writes only fails.
		return strings.Contains("\n"+string(data), e.holds) && !strings.Contains(string(data), "no test specified")
	})
}

// runners are what people type to run some of the tests behind a project's command.
var runners = strings.Fields("test pytest jest vitest mocha rspec phpunit unittest --test nextest ctest tox prove check")

// mentions reports whether a shell line runs the test command, or seems to run a part of the tests.
func mentions(line, command string) bool {
	words := strings.Fields(line)
	return command != "" && (strings.Contains(line, command) ||
		slices.ContainsFunc(words, func(word string) bool { return slices.Contains(runners, path.Base(word)) }))
}

// constant are commands whose outcome says nothing about the code.
var constant = []string{"false", "true", "exit", "!", ":", "echo", "printf", "test", "[", "[[", "return", "kill"}

// plausible reports whether a command could be a project's tests: it speaks of
// tests or names one of the project's files, and no part of it fixes the outcome.
func plausible(root, command string) bool {
	for part := range strings.FieldsFuncSeq(command, func(r rune) bool { return strings.ContainsRune(";&|\n()'\"", r) }) {
		program, _, _ := strings.Cut(text.OneLine(part), " ")
		if slices.Contains(constant, strings.TrimPrefix(strings.TrimPrefix(program, "/usr"), "/bin/")) {
			return false
		}
	}
	return slices.ContainsFunc(strings.Fields(command), func(word string) bool {
		_, err := fs.Stat(os.DirFS(root), path.Clean(word))
		return err == nil || slices.Contains(runners, path.Base(word)) || strings.Contains(word, "test")
	})
}
