package testfirst

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// An ecosystem is known by a file in a project's folder.
type ecosystem struct {
	marker  string // a pattern
	holds   string // text that the marker must contain
	endings string // of its test files; empty for any
	command string
}

const (
	script = ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte"
	jvm    = ".java .kt .scala .groovy"
)

// ecosystems are tried in order.
var ecosystems = []ecosystem{
	{"go.mod", "", ".go", "go test ./..."},
	{"Cargo.toml", "", ".rs", "cargo test"},
	{"pnpm-lock.yaml", "", script, "pnpm test"},
	{"yarn.lock", "", script, "yarn test"},
	{"package.json", `"test"`, script, "npm test"},
	{"bun.lock*", "", script, "bun test"},
	{"deno.json*", "", script, "deno test"},
	{"uv.lock", "pytest", ".py", "uv run pytest"},
	{"poetry.lock", "pytest", ".py", "poetry run pytest"},
	{".venv/bin/pytest", "", ".py", ".venv/bin/pytest"},
	{"manage.py", "", ".py", "python3 manage.py test"},
	{"pytest.ini", "", ".py", "python3 -m pytest"},
	{"pyproject.toml", "pytest", ".py", "python3 -m pytest"},
	{"requirements*.txt", "pytest", ".py", "python3 -m pytest"},
	{"gradlew", "", jvm, "./gradlew test"},
	{"mvnw", "", jvm, "./mvnw test"},
	{"pom.xml", "", jvm, "mvn test"},
	{"*.sln", "", ".cs .fs", "dotnet test"},
	{"*.csproj", "", ".cs", "dotnet test"},
	{"Gemfile", "rspec", ".rb", "bundle exec rspec"},
	{"Rakefile", "", ".rb", "bundle exec rake test"},
	{"phpunit.xml*", "", ".php", "vendor/bin/phpunit"},
	{"mix.exs", "", ".exs", "mix test"},
	{"Package.swift", "", ".swift", "swift test"},
	{"Makefile", "\ntest:", "", "make test"},
}

// detect finds the test command: that of the nearest project around a changed test, else the root's.
func detect(root string, tests []string) string {
	files := os.DirFS(root)
	for _, test := range tests {
		for dir, top := path.Dir(test), false; !top; dir, top = path.Dir(dir), dir == "." {
			command := commandIn(files, dir, path.Ext(test))
			if command != "" && dir != "." {
				return "cd './" + strings.ReplaceAll(dir, "'", `'\''`) + "' && " + command
			} else if command != "" {
				return command
			}
		}
	}
	if slices.ContainsFunc(tests, func(test string) bool { return slices.Contains(sources, path.Ext(test)) }) {
		return "" // the root's command would not run a test in another language
	}
	return commandIn(files, ".", "")
}

func commandIn(files fs.FS, dir, ending string) string {
	files, err := fs.Sub(files, dir)
	if err != nil {
		return ""
	}
	for _, e := range ecosystems {
		if ending != "" && e.endings != "" && !slices.Contains(strings.Fields(e.endings), ending) {
			continue
		}
		markers, _ := fs.Glob(files, e.marker) // the patterns are ours
		for _, marker := range markers {
			if info, err := fs.Stat(files, marker); err != nil || !info.Mode().IsRegular() {
				continue
			}
			// The test script that npm init writes only fails.
			if data, _ := fs.ReadFile(files, marker); strings.Contains("\n"+string(data), e.holds) && !strings.Contains(string(data), "no test specified") {
				return e.command
			}
		}
	}
	return ""
}

// runners are what people type to run some of the tests behind a project's command.
var runners = []string{"test", "pytest", "jest", "vitest", "mocha", "rspec", "phpunit", "unittest", "--test", "nextest", "ctest", "tox", "prove", "check"}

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
		if words := strings.Fields(part); len(words) > 0 && slices.Contains(constant, strings.TrimPrefix(strings.TrimPrefix(words[0], "/usr"), "/bin/")) {
			return false
		}
	}
	return slices.ContainsFunc(strings.Fields(command), func(word string) bool {
		_, err := fs.Stat(os.DirFS(root), path.Clean(word))
		return err == nil || slices.Contains(runners, path.Base(word)) || strings.Contains(word, "test")
	})
}
