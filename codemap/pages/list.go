package pages

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"smol/codemap/index"
	"smol/internal/markdown"
	"smol/internal/project"
	"smol/internal/text"
)

// A page stays short enough to read whole. Past these bounds it says how many it left out.
const (
	maxPageFiles   = 100
	maxPageFolders = 100
	maxPurpose     = 120
)

// A tree is the mapped files by folder.
type tree map[string][]*index.File

func newTree(files []*index.File) tree {
	t := tree{".": nil}
	for _, file := range files {
		dir := project.Parent(file.Path)
		t[dir] = append(t[dir], file)
	}
	return t
}

// hasPage reports whether a folder earns a page.
func (t tree) hasPage(dir string) bool {
	return dir == "." || slices.ContainsFunc(t[dir], func(file *index.File) bool { return index.IsSource(file.Path) })
}

// list returns the generated part of a folder's page. It holds no line
// numbers, sizes or dates, so that most edits leave the page as it is.
func (t tree) list(dir string) string {
	var list strings.Builder
	files := t[dir]
	if len(files) > maxPageFiles {
		byRole := func(a, b *index.File) int { return cmp.Compare(a.Role, b.Role) }
		files = slices.SortedStableFunc(slices.Values(files), byRole)[:maxPageFiles]
		slices.SortFunc(files, func(a, b *index.File) int { return strings.Compare(a.Path, b.Path) })
	}
	for _, file := range files {
		list.WriteString(item(path.Base(file.Path), file.Purpose))
		if file.Main != "" && file.Role != index.Test {
			list.WriteString(" (" + escape(file.Main) + ")")
		}
		list.WriteByte('\n')
	}
	list.WriteString(moreItem(len(t[dir])-len(files), "more file"))
	if dir == "." {
		t.listFolders(&list)
	}
	return list.String()
}

// listFolders lists the folders that have pages: all of them, or else the project's own code nearest the top.
func (t tree) listFolders(list *strings.Builder) {
	folders := slices.Sorted(maps.Keys(t))
	folders = slices.DeleteFunc(folders, func(dir string) bool { return dir == "." || !t.hasPage(dir) })
	total := len(folders)
	if total == 0 {
		return
	}
	if total > maxPageFolders {
		distance := map[string]int{}
		for _, dir := range folders {
			distance[dir] = strings.Count(dir, "/") + int(index.FolderRole(dir))
		}
		slices.SortStableFunc(folders, func(a, b string) int { return cmp.Compare(distance[a], distance[b]) })
		folders = folders[:maxPageFolders]
		slices.Sort(folders)
	}
	list.WriteString("\n" + foldersHeading + "\n")
	for _, dir := range folders {
		list.WriteString(item(dir+"/", t.purpose(dir)) + "\n")
	}
	list.WriteString(moreItem(total-len(folders), "more folder"))
}

// entryPoints are the files that by custom describe their folder, without their extensions.
var entryPoints = text.Set("doc __init__ mod lib index main package-info readme")

func (t tree) purpose(dir string) string {
	for _, file := range t[dir] {
		name, _, _ := strings.Cut(strings.ToLower(path.Base(file.Path)), ".")
		describesFolder := entryPoints[name] || name == path.Base(dir) || strings.HasPrefix(file.Purpose, "Package ")
		if describesFolder && file.Purpose != "" && file.Role != index.Test {
			return file.Purpose
		}
	}
	return ""
}

// item starts a line of the list.
func item(name, purpose string) string {
	line := "- " + markdown.CodeSpan(name)
	if purpose != "" {
		line += ": " + escape(text.Clip(purpose, maxPurpose))
	}
	return line
}

// moreItem is the line that counts what a list leaves out, if it leaves out anything.
func moreItem(left int, noun string) string {
	if left == 0 {
		return ""
	}
	return "- … and " + text.Count(left, noun) + "\n"
}

// escape keeps text from a source file from becoming a tag, a link or an image in a page.
var escape = strings.NewReplacer(`\`, `\\`, "<", `\<`, "[", `\[`).Replace
