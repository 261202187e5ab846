package pages

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"smol/internal/project"
	"smol/internal/text"
)

// A page stays short enough to read whole. Past these bounds it says how many it left out.
const (
	maxPageFiles   = 100
	maxPageFolders = 100
)

// A tree is the mapped files by folder.
type tree map[string][]*entry

func newTree(entries []*entry) tree {
	t := tree{".": nil}
	for _, e := range entries {
		dir := project.Parent(e.Path)
		t[dir] = append(t[dir], e)
	}
	return t
}

// hasPage reports whether a folder earns a page.
func (t tree) hasPage(dir string) bool {
	return dir == "." || slices.ContainsFunc(t[dir], func(e *entry) bool { return isSource(e.Path) })
}

// section returns the generated part of a folder's page. It holds no line
// numbers, sizes or dates, so that most edits leave the page as it is.
func (t tree) section(dir string) string {
	var b strings.Builder
	files := t[dir]
	if len(files) > maxPageFiles {
		files = slices.SortedStableFunc(slices.Values(files), func(a, b *entry) int { return cmp.Compare(a.Role, b.Role) })[:maxPageFiles]
		slices.SortFunc(files, func(a, b *entry) int { return strings.Compare(a.Path, b.Path) })
	}
	for _, e := range files {
		b.WriteString(item(base(e.Path), e.Purpose))
		if e.Main != "" && e.Role != test {
			b.WriteString(" (" + plain(e.Main) + ")")
		}
		b.WriteByte('\n')
	}
	if left := len(t[dir]) - len(files); left > 0 {
		fmt.Fprintf(&b, "- … and %s\n", text.Count(left, "more file"))
	}
	if dir == "." {
		t.listFolders(&b)
	}
	return b.String()
}

// listFolders lists the folders that have pages: all of them, or else the project's own code nearest the top.
func (t tree) listFolders(b *strings.Builder) {
	folders := slices.DeleteFunc(slices.Sorted(maps.Keys(t)), func(dir string) bool { return dir == "." || !t.hasPage(dir) })
	if len(folders) == 0 {
		return
	}
	left := max(len(folders)-maxPageFolders, 0)
	if left > 0 {
		distance := map[string]int{}
		for _, dir := range folders {
			distance[dir] = strings.Count(dir, "/") + int(roleOf(dir+"/x.go", nil))
		}
		slices.SortStableFunc(folders, func(a, b string) int { return cmp.Compare(distance[a], distance[b]) })
		folders = folders[:maxPageFolders]
		slices.Sort(folders)
	}
	b.WriteString("\n" + foldersHeading + "\n")
	for _, dir := range folders {
		b.WriteString(item(dir+"/", t.purpose(dir)) + "\n")
	}
	if left > 0 {
		fmt.Fprintf(b, "- … and %s\n", text.Count(left, "more folder"))
	}
}

// frontFiles are the files that speak for their folder, by custom, without their extensions.
var frontFiles = set("doc __init__ mod lib index main package-info readme")

func (t tree) purpose(dir string) string {
	for _, e := range t[dir] {
		name, _, _ := strings.Cut(strings.ToLower(base(e.Path)), ".")
		if e.Purpose != "" && e.Role != test && (frontFiles[name] || name == base(dir) || strings.HasPrefix(e.Purpose, "Package ")) {
			return e.Purpose
		}
	}
	return ""
}

// item starts a line of the list.
func item(name, purpose string) string {
	fence, pad := "`", ""
	for strings.Contains(name, fence) {
		fence, pad = fence+"`", " "
	}
	line := "- " + fence + pad + name + pad + fence
	if purpose != "" {
		line += ": " + plain(text.Clip(purpose, 120))
	}
	return line
}

// plain keeps text from a source file from becoming a tag, a link or an image in a page.
var plain = strings.NewReplacer(`\`, `\\`, "<", `\<`, "[", `\[`).Replace
