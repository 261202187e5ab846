package testfirst

import (
	"context"
	"fmt"
	"hash/maphash"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"smol/internal/config"
	"smol/internal/filekind"
	"smol/internal/project"
	"smol/internal/textfile"
)

// A tree follows a project's files through a task.
type tree struct {
	env          config.Env
	root         string
	start, files map[string]file
}

// A file is hashes of the production code and of the tests in it: 0 for none.
type file struct {
	code, tests uint64
	cases       map[string]uint64 // each test by its name, in the languages whose tests can be told apart
	stamp       project.Stamp
}

func (f file) same(other file) bool { return f.code == other.code && f.tests == other.tests }

// changedCases names the tests that are new or different in a file.
func changedCases(before, after file) (names []string) {
	for name, sum := range after.cases {
		if before.cases[name] != sum {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// exempt matches code that documents or configures a project.
var exempt = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(docs?|\.[^/]+)/|` +
		`(^|/)(\.[^/]*|setup\.py|mix\.exs|Package\.swift|[^/]*\.(config|conf)\.\w+|[^/]*\.gradle\.kts)$`)
})

func classify(name string) (isTest, isCode bool) {
	if filekind.IsTest(name) {
		return path.Ext(name) != ".md" && !strings.Contains(name, "__pycache__"), false
	}
	return false, filekind.IsCode(name) && !exempt().MatchString(name)
}

var seed = maphash.MakeSeed()

func hash(s string) uint64 {
	s = strings.TrimSpace(s)
	if s == "" {
		return 0
	}
	return maphash.String(seed, s)
}

func sum(name, content string) file {
	switch isTest, isCode := classify(name); {
	case isTest && isEmptyTest(name, content):
	case isTest:
		return file{tests: hash(content), cases: testCases(name, content)}
	case isCode && path.Ext(name) == ".rs": // Rust keeps a file's tests at its end.
		code, tests, _ := strings.Cut(content, "#[cfg(test)]")
		return file{code: hash(code), tests: hash(tests), cases: testCases(name, tests)}
	case isCode:
		return file{code: hash(content)}
	}
	return file{}
}

// scan reads the files that have changed since the last scan.
func (t *tree) scan(ctx context.Context) error {
	listed, err := project.Files(ctx, t.env, t.root, project.Filter{})
	if err != nil {
		return err
	}
	files := make(map[string]file, len(listed))
	for _, f := range listed {
		if strings.HasPrefix(f.Path, ".smol/") {
			continue
		}
		known, ok := t.files[f.Path]
		if !ok || known.stamp != f.Stamp {
			known = t.read(f.Path, f.Stamp)
		}
		files[f.Path] = known
	}
	t.files = files
	return nil
}

// maxFile is the size of the largest file that is judged by its text, in bytes. A larger one is judged by its stamp.
const maxFile = 4 << 20

func (t *tree) read(name string, stamp project.Stamp) file {
	if isTest, isCode := classify(name); !isTest && !isCode {
		return file{stamp: stamp}
	}
	content, err := textfile.Read(filepath.Join(t.root, name), maxFile)
	if err != nil {
		content = fmt.Sprint(stamp)
	}
	read := sum(name, content)
	read.stamp = stamp
	return read
}

// changed names the tests and the production files that differ from the task's start. A deleted test is no new one.
func (t *tree) changed() (tests, code []string) {
	for name, now := range t.files {
		if now.tests != t.start[name].tests && now.tests != 0 {
			tests = append(tests, name)
		}
		if now.code != t.start[name].code {
			code = append(code, name)
		}
	}
	for name, was := range t.start {
		if _, ok := t.files[name]; !ok && was.code != 0 {
			code = append(code, name)
		}
	}
	slices.Sort(tests)
	slices.Sort(code)
	return tests, code
}

// state is the same for as long as no file changes.
func (t *tree) state() string {
	var h maphash.Hash
	h.SetSeed(seed)
	for _, name := range slices.Sorted(maps.Keys(t.files)) {
		f := t.files[name]
		h.WriteString(name)
		maphash.WriteComparable(&h, f.stamp)
		maphash.WriteComparable(&h, [2]uint64{f.code, f.tests})
	}
	return fmt.Sprint(h.Sum64())
}
