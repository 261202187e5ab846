package project

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"smol/internal/textfile"
)

// maxIgnore is the size of the largest ignore file, in bytes.
const maxIgnore = 8 << 20

// usuallyIgnored stands in for the ignore rules that a folder without a repository rarely has.
// A .gitignore can take any of them back with "!".
var usuallyIgnored = []string{
	"node_modules/", "bower_components/", "vendor/", "Pods/", ".venv/", "venv/", "site-packages/", "__pycache__/",
	"dist/", "/build/", "target/", "/out/", "obj/", ".build/", ".next/", ".nuxt/", ".gradle/", ".terraform/",
	".tox/", ".cache/", ".mypy_cache/", ".pytest_cache/", ".ruff_cache/", ".hg/", ".svn/", ".DS_Store",
}

// startRules returns the rules that hold in dir before any .gitignore.
func (l *lister) startRules(dir string) ignoreRules {
	if !l.isRepository(dir) {
		return parseIgnore("", usuallyIgnored)
	}
	return l.readIgnore(dir, ".git/info/exclude")
}

// walk appends to paths what git would list under dir. As in git's answer, a nested repository is one entry.
func (l *lister) walk(ctx context.Context, dir string, rules ignoreRules, paths []string) ([]string, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(l.abs(dir))
	if err != nil && dir == "." {
		return nil, err
	}
	if slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == ".gitignore" }) {
		rules = slices.Concat(rules, l.readIgnore(dir, ".gitignore"))
	}
	for _, e := range entries {
		p := join(dir, e.Name())
		switch {
		case e.Name() == ".git" || rules.match(p, e.IsDir()):
		case e.IsDir() && !l.isRepository(p):
			if l.folder(p).open {
				if paths, err = l.walk(ctx, p, rules, paths); err != nil {
					return nil, err
				}
			}
		case l.wanted(p):
			l.room--
			if l.room < 0 {
				return nil, ErrTooManyFiles
			}
			paths = append(paths, p)
		}
	}
	return paths, nil
}

// readIgnore, like git, takes no rules from a link, or from a file that is huge or cannot be read.
func (l *lister) readIgnore(dir, name string) ignoreRules {
	file := l.abs(join(dir, name))
	if f, err := Lstat(file); err != nil || f.Type != 0 {
		return nil
	}
	content, _ := textfile.Read(file, maxIgnore)
	return parseIgnore(strings.TrimSuffix(join(dir, "."), "."), strings.Split(content, "\n"))
}

// ignoreRules are gitignore patterns, weakest first.
type ignoreRules []ignoreRule

type ignoreRule struct {
	base     string // the folder that the rule came from: "" or a path that ends in a slash
	glob     string
	negated  bool
	dirOnly  bool
	anchored bool // matched against the path below base, not against the name
	literal  bool
}

// globSyntax turns git's dialect into doublestar's: braces are plain, and a/** needs something below a.
var globSyntax = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`, "/**\n", "/**/*", "\n", "")

func parseIgnore(base string, lines []string) ignoreRules {
	var rules ignoreRules
	for _, line := range lines {
		line = strings.TrimSuffix(line, "\r")
		for strings.HasSuffix(line, " ") && !strings.HasSuffix(line, `\ `) {
			line = line[:len(line)-1]
		}
		if strings.HasPrefix(line, "#") {
			continue
		}
		r := ignoreRule{base: base}
		line, r.negated = strings.CutPrefix(line, "!")
		line, r.dirOnly = strings.CutSuffix(line, "/")
		r.anchored = strings.Contains(line, "/")
		r.glob = strings.TrimPrefix(globSyntax.Replace(line+"\n"), "/")
		r.literal = !strings.ContainsAny(r.glob, `*?[\`)
		if r.glob != "" && doublestar.ValidatePattern(r.glob) {
			rules = append(rules, r)
		}
	}
	return rules
}

// match judges p alone; the caller has already judged its folders.
func (rules ignoreRules) match(p string, isDir bool) bool {
	for _, r := range slices.Backward(rules) {
		if r.dirOnly && !isDir {
			continue
		}
		subject := p[strings.LastIndexByte(p, '/')+1:]
		if r.anchored {
			subject = p[len(r.base):]
		}
		if r.literal && r.glob == subject || !r.literal && doublestar.MatchUnvalidated(r.glob, subject) {
			return !r.negated
		}
	}
	return false
}
