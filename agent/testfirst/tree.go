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
	"smol/internal/project"
	"smol/internal/textfile"
)

// A tree follows a project's files through a task.
type tree struct {
	env          config.Env
	root         string
	start, files map[string]file
}

// A file is sums of the production code and of the tests in it: 0 for none.
type file struct {
	code, tests uint64
	stamp       project.Stamp
}

// sources are the endings of code. Everything else is docs, configuration or data.
var sources = strings.Fields(`.go .py .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .rs .java .kt .scala .groovy .c .h .cc .cpp .cxx .hpp
	.m .mm .cs .fs .rb .php .swift .dart .ex .exs .erl .hs .ml .clj .lua .pl .pm .r .jl .zig .nim .sh .bash .ps1 .sql .sol`)

var patterns = sync.OnceValues(func() (test, exempt *regexp.Regexp) {
	return regexp.MustCompile(`(^|/)(tests?|spec|__tests__|testdata|e2e|[^/]+\.Tests)/|(^|/)(tests?|conftest)[._][^/]*$|([._-](test|spec)s?|[a-z0-9]Tests?)\.\w+$`),
		regexp.MustCompile(`^(docs?|\.[^/]+)/|(^|/)(\.[^/]*|setup\.py|mix\.exs|Package\.swift|[^/]*\.(config|conf)\.\w+)$`)
})

func classify(name string) (isTest, isCode bool) {
	test, exempt := patterns()
	if isTest = test.MatchString(name) && !strings.Contains(name, "__pycache__"); isTest {
		return path.Ext(name) != ".md", false
	}
	return false, slices.Contains(sources, strings.ToLower(path.Ext(name))) && !exempt.MatchString(name)
}

var seed = maphash.MakeSeed()

func sum(name, content string) file {
	hash := func(s string) uint64 {
		if s = strings.TrimSpace(s); s == "" {
			return 0
		}
		return maphash.String(seed, s)
	}
	switch isTest, isCode := classify(name); {
	case isTest:
		return file{tests: hash(content)}
	case isCode && path.Ext(name) == ".rs": // Rust keeps a file's tests at its end
		code, tests, _ := strings.Cut(content, "#[cfg(test)]")
		return file{code: hash(code), tests: hash(tests)}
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
		known, ok := t.files[f.Path]
		if !ok || known.stamp != f.Stamp {
			var content string
			if isTest, isCode := classify(f.Path); isTest || isCode {
				if content, err = textfile.Read(filepath.Join(t.root, f.Path), 4<<20); err != nil {
					content = fmt.Sprint(f.Stamp)
				}
			}
			known = sum(f.Path, content)
			known.stamp = f.Stamp
		}
		if !strings.HasPrefix(f.Path, ".smol/") {
			files[f.Path] = known
		}
	}
	t.files = files
	return nil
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
	var hash maphash.Hash
	hash.SetSeed(seed)
	for _, name := range slices.Sorted(maps.Keys(t.files)) {
		hash.WriteString(name)
		maphash.WriteComparable(&hash, t.files[name])
	}
	return fmt.Sprint(hash.Sum64())
}
