package pages

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"smol/internal/secrets"
)

// listLine matches the form of a generated item. Its groups are the name, and what is said of it.
var listLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("^- (?:… and \\d+ more \\w+|(?:`([^`]+)`|``+ (.+?) ``+)(: .+| \\(.+\\))?)$")
})

// onceListed reports whether an item of the generated form can have been generated for dir. People write their
// notes in the same form, and into our lines. But all that we say of a file is quoted from it, so a word that
// an unchanged file does not hold is theirs, whichever version of smol wrote the page.
func (s *survey) onceListed(dir, line string) bool {
	parts := listLine().FindStringSubmatch(line)
	name, said := parts[1]+parts[2], parts[3]
	p := path.Join(dir, name)
	var sources []*entry
	var changed bool
	if strings.HasSuffix(name, "/") {
		_, changed = s.before[p]
		sources, changed = s.tree[p], changed || !s.tree.hasPage(p) && s.pageAt[p] != ""
	} else if i := slices.IndexFunc(s.tree[dir], func(e *entry) bool { return e.Path == p }); i >= 0 {
		sources, changed = s.tree[dir][i:i+1], s.tree[dir][i].Sum != s.state.sums[p]
	} else {
		_, changed = s.state.sums[p]
	}
	if changed || s.First {
		return true
	}
	missing := strings.FieldsFunc(strings.ReplaceAll(strings.ReplaceAll(said, `\`, ""), secrets.Mark, " "), func(r rune) bool { return !unicode.IsLetter(r) })
	r := reader{root: s.root}
	for _, e := range sources {
		_, src, _ := r.read(e.Path, e.Size) // if that fails, the line is kept
		missing = slices.DeleteFunc(missing, func(word string) bool { return bytes.Contains(src, []byte(word)) })
	}
	return len(missing) == 0
}
